"""A team converts many times between applies, lets one environment lag, and starts a new one from the last output.

MANIFEST2HCL_ROUNDS=40 makes the story longer, and MANIFEST2HCL_STORIES=5 tells more of them.
"""

import json
import os
import re
import shutil
from random import Random

import pytest

from devtools import editable_objects
from tests.support import run, write

pytestmark = pytest.mark.stack
ROUNDS = int(os.environ.get("MANIFEST2HCL_ROUNDS", "3"))
STORIES = int(os.environ.get("MANIFEST2HCL_STORIES", "1"))
_REPLACED_BY_DESIGN = ("Job", "RoleBinding")
_LEFT_OUT = ("Route", "ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "ClusterRole")
_CLAIM = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": "1Gi"}}}


class Team:
    """Its input and settings, and the objects of each output that it got."""

    def __init__(self, random, folder):
        self.random, self.folder = random, folder
        self.pick = editable_objects.Choices(random)
        self.settings = {"force_namespace": "${var.space}", "vars": ["space"]}
        self.absent = set()
        self.outputs = []

    def objects(self):
        items = [item for item in editable_objects.objects(self.pick, "app") if item["kind"] not in _LEFT_OUT]
        plain = {
            "ServiceAccount": {},
            "ConfigMap": {"data": dict.fromkeys(self.pick.some("keys", "abc", 1), "a")},
            "Secret": {"stringData": {"a": self.pick.one("password", "a", "b")}},
            "PersistentVolumeClaim": {"spec": _CLAIM},
        }
        items += [
            {"apiVersion": "v1", "kind": kind, "metadata": {"name": "app"}, **rest} for kind, rest in plain.items()
        ]
        return [item for item in items if item["kind"] not in self.absent]

    def change(self):
        """A change at which the tool stops is given up."""
        random, before = self.random, (dict(self.pick.made), dict(self.settings), set(self.absent))
        match random.randrange(7):
            case 0 | 1:
                self.pick.edit(share=0.1)
            case 2:
                self.settings["name_template"] = random.choice(["{{ default }}", "a_{{ default }}", "b_{{ default }}"])
            case 3:
                self.settings["resource"] = random.choice(["manifest", "typed", "kubectl", "typed,kubectl"])
            case 4:
                self.settings["retain"] = [random.choice(["Secret", "PersistentVolumeClaim", "ConfigMap", "Nothing"])]
            case 5:
                self.absent ^= {random.choice(["Secret", "PersistentVolumeClaim", "ConfigMap", "Service"])}
            case 6:
                self.settings["labels"] = {"team": random.choice(["a", "b"])}
        if not self.convert():
            self.pick.made, self.settings, self.absent = before

    def convert(self):
        items = self.objects()
        conversion = {"inputs": ["in.json"], "output": "main.tf"} | self.settings
        files = {"in.json": "\n".join(map(json.dumps, items))}
        files["manifest2hcl.yaml"] = json.dumps({"conversions": {"app": conversion}})
        result = run("sync", cwd=write(self.folder, files))
        print(result.returncode, self.settings, self.absent, result.stderr)
        assert "Traceback" not in result.stderr
        # sync exits 1 if it has written.
        if result.returncode < 2:
            self.outputs.append({(item["kind"], item["metadata"]["name"]) for item in items})
        return result.returncode < 2


class Environment:
    def __init__(self, module, cluster, namespace):
        self.module, self.cluster, self.namespace = module, cluster, namespace
        self.applied, self.uids = 0, {}
        module.environment["TF_VAR_space"] = namespace
        cluster.kubectl("create", "namespace", namespace)
        requirement = 'terraform {\n  required_providers {\n    kubectl = { source = "alekc/kubectl" }\n  }\n}\n'
        write(module.folder, {"kubectl_override.tf": requirement})

    def catch_up(self, team):
        shutil.copy(team.folder / "main.tf", self.module.folder)
        self.module.must("init")
        result = self.module.attempt("apply", "-auto-approve")
        # What the provider gets wrong once, or what needs `adopt`, has a way on. Nothing may be lost on that way.
        for _ in range(4):
            if result.returncode:
                print(self.namespace, "failed:", result.stdout[result.stdout.find("Error") :][:1500])
                self.module.adopt()
                self.make_refused_edits(team, re.findall(r'"([\w-]+)" is\s+invalid', result.stdout))
                if "conflict with" in result.stdout:
                    team.settings["force_conflicts"] = True
                    assert team.convert()
                    shutil.copy(team.folder / "main.tf", self.module.folder)
                result = self.module.attempt("apply", "-auto-approve")
        kinds = ",".join({kind for output in team.outputs for kind, _ in output})
        live = self.cluster.get(kinds, "-n", self.namespace)["items"]
        uids = {(item["kind"], item["metadata"]["name"]): item["metadata"]["uid"] for item in live}
        staying = set(self.uids).intersection(*team.outputs[self.applied :])
        lost = {key for key in staying if uids.get(key) != self.uids[key] and key[0] not in _REPLACED_BY_DESIGN}
        assert not lost, result.stdout
        assert result.returncode == 0 and team.outputs[-1] <= uids.keys(), result.stdout
        self.applied, self.uids = len(team.outputs) - 1, uids

    def make_refused_edits(self, team, names):
        """The way on that docs/troubleshooting.md gives, for an edit that comes along with a handover."""
        for item in (item for item in team.objects() if item["metadata"]["name"] in names):
            target = [item["kind"], item["metadata"]["name"], "-n", self.namespace]
            if item["kind"] in _REPLACED_BY_DESIGN:
                self.cluster.kubectl("delete", *target)
            else:
                patch = json.dumps([{"op": "replace", "path": "/spec", "value": item["spec"]}])
                self.cluster.kubectl("patch", *target, "--type=json", "-p", patch)


@pytest.mark.timeout(600 * ROUNDS)
@pytest.mark.parametrize("story", range(STORIES))
def test_no_object_of_the_input_loses_its_uid(new_module, cluster, tmp_path, story):
    team = Team(Random(story), tmp_path)
    dev, prod, new = (
        Environment(new_module(cluster), cluster, f"team{story}-{name}") for name in ("dev", "prod", "new")
    )
    assert team.convert()
    prod.catch_up(team)
    for _ in range(ROUNDS):
        dev.catch_up(team)
        for _ in range(team.random.randint(1, 4)):
            team.change()
        if team.random.random() < 0.2:
            prod.catch_up(team)
    for environment in (dev, prod, new):
        environment.catch_up(team)
    new.module.must("plan", "-detailed-exitcode")
    assert len(team.outputs) > ROUNDS
