"""Cases for the benchmark in which the work grows in two ways at once, so that a square would show."""

import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

from devtools import samples
from devtools.timing import TOOL, Case, tool, written

Arguments = list[str | Path]
_MOST_TIMES_AS_LONG = 11


def scaling_cases(scratch: Path) -> Iterator[Case]:
    """Each runs on ten times the input of its yardstick."""
    for number, (label, size, prepare) in enumerate(_WORK):
        small, large = (scratch / f"scaling-{number}-{count}" for count in (size, 10 * size))
        yardstick = tool("a tenth of it", *prepare(small, size))
        ours = tool(label.format(f"{10 * size:,}"), *prepare(large, 10 * size))
        megabytes = sum(path.stat().st_size for path in large.iterdir()) / 10**6
        yield Case(ours, yardstick, _MOST_TIMES_AS_LONG, 50 + 12 * megabytes)
    yield from _set_cases(scratch / "set")


def _set_cases(folder: Path) -> Iterator[Case]:
    path = written(folder / "in.yaml", "".join(samples.objects(3_000)))
    items = json.loads(subprocess.check_output([TOOL, "convert", path, "--to", "json"]))["items"]
    names = [item["metadata"]["name"] for item in items if item["kind"] == "Deployment"][:100]
    flags = [f"--set=Deployment/{name}:spec.replicas=${{var.replicas_{index}}}" for index, name in enumerate(names)]
    plain = tool("convert", "convert", path)
    yield Case(tool("convert --set with 100 paths, 3,000 objects", "convert", path, *flags), plain, 1.5)
    everything = ["--force-namespace=${var.namespace}", "--roll-on-change"]
    yield Case(tool("convert --force-namespace --roll-on-change, 3,000 objects", "convert", path, *everything), plain)


def _object(kind: str, index: int, metadata: dict | None = None, **body: object) -> dict:
    header = {"name": f"item-{index}", "namespace": "shop"} | (metadata or {})
    return {"apiVersion": "v1", "kind": kind, "metadata": header, **body}


def _exports(kind: str, count: int, value: str = "YQ==") -> dict:
    metadata = {"uid": "a", "resourceVersion": "1", "creationTimestamp": "2020-01-01T00:00:00Z"}
    items = [_object(kind, index, metadata, data={"a": value, "b": "Yg=="}) for index in range(count)]
    return {"apiVersion": "v1", "kind": "List", "items": items}


def _stream(path: Path, objects: list[dict]) -> Path:
    return written(path, "# Objects\n" + "".join(f"---\n{json.dumps(item)}\n" for item in objects))


def _one_line_list(folder: Path, count: int) -> Arguments:
    return ["lint", "--isolated", written(folder / "in.json", json.dumps(_exports("ConfigMap", count)))]


def _rules(folder: Path, count: int) -> Arguments:
    _stream(folder / "in.yaml", [_object("ConfigMap", index) for index in range(3 * count)])
    rules = [{"select": f"ConfigMap/item-{index}", "labels": {"a": "b"}, "keep": ["data"]} for index in range(count)]
    settings = {"conversions": {"a": {"inputs": ["in.yaml"], "output": "a.tf", "rules": rules}}}
    return ["sync", "--check", "--config", written(folder / "manifest2hcl.yaml", json.dumps(settings))]


def _json_diff(folder: Path, count: int) -> Arguments:
    arguments: Arguments = ["convert", folder / "in.json", "--to", "json", "-o", folder / "out.json"]
    written(folder / "in.json", json.dumps(_exports("Secret", count), indent=2))
    subprocess.run([TOOL, *arguments], check=True, capture_output=True)
    written(folder / "in.json", json.dumps(_exports("Secret", count, "Yw=="), indent=2))
    return [*arguments, "--diff"]


def _patches(folder: Path, count: int) -> Arguments:
    objects = _stream(folder / "in.yaml", [_object("ConfigMap", index) for index in range(count)])
    patches = [_object("ConfigMap", index, {"labels": {"a": "b"}}) for index in range(count)]
    return ["convert", objects, "--patch", _stream(folder / "patches.yaml", patches)]


def _clean_diff(folder: Path, count: int) -> Arguments:
    return [
        "clean",
        "--isolated",
        "--diff",
        written(folder / "in.json", json.dumps(_exports("Secret", count), indent=2)),
    ]


def _clean_all(folder: Path, count: int) -> Arguments:
    return ["clean", "--isolated", "--all", "--check", written(folder / "in.yaml", "".join(samples.objects(count)))]


def _assignments(folder: Path, count: int) -> Arguments:
    objects = written(folder / "in.yaml", "".join(samples.objects(30 * count)))
    return ["convert", objects, *(f"--set=Deployment/press-{index}:spec.replicas=3" for index in range(count))]


def _conversions(folder: Path, count: int) -> Arguments:
    for number in range(count):
        _stream(folder / f"{number}.yaml", [_object("ConfigMap", 30 * number + index) for index in range(30)])
    conversions = {f"c{number}": {"inputs": [f"{number}.yaml"], "output": f"{number}.tf"} for number in range(count)}
    config = written(folder / "manifest2hcl.yaml", json.dumps({"conversions": conversions}))
    subprocess.run([TOOL, "sync", "--config", config], capture_output=True)
    return ["sync", "--check", "--config", config]


def _regenerating(folder: Path, count: int) -> Arguments:
    arguments: Arguments = ["convert", written(folder / "in.yaml", "".join(samples.objects(count)))]
    subprocess.run([TOOL, *arguments, "-o", folder / "out.tf"], check=True, capture_output=True)
    return [*arguments, "-o", folder / "out.tf", "--check"]


def _new_variable(folder: Path, count: int) -> Arguments:
    return [*_regenerating(folder, count), "--force-namespace=${var.namespace}"]


def _webhooks(folder: Path, count: int) -> Arguments:
    rule = {"apiGroups": ["*"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]}
    hook = {"name": "a.shop.example", "sideEffects": "None", "admissionReviewVersions": ["v1"], "rules": [rule]}
    hook["clientConfig"] = {"url": "https://shop.example"}
    header = {"apiVersion": "admissionregistration.k8s.io/v1", "kind": "ValidatingWebhookConfiguration"}
    gates = [header | {"metadata": {"name": f"gate-{index}"}, "webhooks": [hook]} for index in range(count)]
    objects = [_object("ConfigMap", index) for index in range(30 * count)]
    return ["convert", _stream(folder / "in.yaml", gates + objects)]


def _operators(folder: Path, count: int) -> Arguments:
    """Each has an account, a role for its own group, a binding, a Deployment and 100 instances."""
    rbac = {"apiVersion": "rbac.authorization.k8s.io/v1"}
    objects = []
    for index in range(count):
        name, group = f"item-{index}", f"group-{index}.example"
        rules = [{"apiGroups": [group], "resources": ["*"], "verbs": ["*"]}]
        role = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": name}
        subjects = [{"kind": "ServiceAccount", "name": name, "namespace": "shop"}]
        pod = {"serviceAccountName": name, "containers": [{"name": "main", "image": "operator:1"}]}
        template = {"metadata": {"labels": {"app": name}}, "spec": pod}
        spec = {"selector": {"matchLabels": {"app": name}}, "template": template}
        objects += [
            _object("ServiceAccount", index),
            _object("Role", index, rules=rules) | rbac,
            _object("RoleBinding", index, roleRef=role, subjects=subjects) | rbac,
            _object("Deployment", index, spec=spec) | {"apiVersion": "apps/v1"},
            *(_object(f"Part{index}", number) | {"apiVersion": f"{group}/v1"} for number in range(100)),
        ]
    return ["convert", _stream(folder / "in.yaml", objects)]


def _lean_crds(folder: Path, count: int) -> Arguments:
    fields = {f"field{index}": {"type": "string", "description": "What it is for."} for index in range(100)}
    schema = {"openAPIV3Schema": {"type": "object", "properties": fields}}
    versions = [{"name": "v1", "served": True, "storage": True, "schema": schema}]
    definitions = [
        {
            "apiVersion": "apiextensions.k8s.io/v1",
            "kind": "CustomResourceDefinition",
            "metadata": {"name": f"parts.group-{index}.example"},
            "spec": {
                "group": f"group-{index}.example",
                "scope": "Cluster",
                "names": {"kind": "Part", "plural": "parts"},
                "versions": versions,
            },
        }
        for index in range(count)
    ]
    return ["convert", _stream(folder / "in.yaml", definitions), "--lean-crds", "--resource=kubectl"]


def _plan_gate(folder: Path, count: int) -> Arguments:
    """Every object is destroyed at one address and created at another."""
    changes = []
    for index in range(count):
        values = {"manifest": _object("ConfigMap", index)}
        for action, before, after in (("delete", values, None), ("create", None, values)):
            resource = {"mode": "managed", "type": "kubernetes_manifest", "name": f"{action}_{index}"}
            change = {"actions": [action], "before": before, "after": after, "after_unknown": {}}
            changes.append(resource | {"address": f"kubernetes_manifest.{action}_{index}", "change": change})
    plan = {"format_version": "1.2", "terraform_version": "1.9.0", "planned_values": {}, "resource_changes": changes}
    return ["lint", "--isolated", written(folder / "plan.json", json.dumps(plan))]


_WORK: list[tuple[str, int, Callable[[Path, int], Arguments]]] = [
    ("lint, a JSON List of {} exports on one line", 500, _one_line_list),
    ("sync, {} rules over three times as many objects", 100, _rules),
    ("convert --to json --diff, {} changed Secrets", 400, _json_diff),
    ("convert --patch, one for each of {} objects", 300, _patches),
    ("clean --diff, a List of {} Secrets", 500, _clean_diff),
    ("clean --all --check, {} objects", 2_000, _clean_all),
    ("convert --set, {} paths over 30 times as many objects", 50, _assignments),
    ("sync, {} conversions into one folder", 10, _conversions),
    ("convert -o over an earlier output, {} objects", 1_000, _regenerating),
    ("the same for {} objects, as their namespace becomes a variable", 200, _new_variable),
    ("convert, {} wildcard webhooks over 30 times as many objects", 10, _webhooks),
    ("convert, {} operators with 100 instances each", 10, _operators),
    ("convert --lean-crds, {} CRDs", 50, _lean_crds),
    ("lint, a plan that moves {} objects unsafely", 500, _plan_gate),
]
