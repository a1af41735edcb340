"""A module that feeds YAML to Terraform in every usual way is read, and taken over with nothing destroyed."""

import json

import pytest

from tests.support import deployment, doc, fixture, run, write

pytestmark = pytest.mark.stack


@pytest.mark.parametrize("program", ["terraform", "tofu"])
def test_a_module_is_taken_over(new_module, cluster, namespace, program):
    def config_map(name, where=namespace):
        return doc("ConfigMap", "data: {a: b}", name, f"namespace: {where}")

    def as_data(name):
        metadata = {"name": name, "namespace": namespace}
        return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"a": "b"}}

    def uids():
        return [item["metadata"]["uid"] for item in cluster.get("-f", str(module.folder / "all.yaml"))["items"]]

    def objects_in(shown):
        result = run("convert", "--to=json", stdin=shown)
        return sorted((item["kind"], item["metadata"]["name"]) for item in json.loads(result.stdout)["items"])

    module = new_module(cluster, program)
    files = {f"k8s/{name}.yaml": config_map(name) for name in ("file", "set-a", "set-b", "single")}
    files["k8s/multi.yaml"] = config_map("multi") + deployment("multi", f"namespace: {namespace}")
    whole = "".join([*files.values(), *map(config_map, ("template", "heredoc", "typed", "json", "encoded", "tf-json"))])
    files["k8s/template.yaml"] = config_map("template", '"${namespace}"')
    files["k8s/json.json"] = json.dumps(as_data("json"))
    in_json_syntax = {"tf_json": {"manifest": as_data("tf-json")}}
    files["more.tf.json"] = json.dumps({"resource": {"kubernetes_manifest": in_json_syntax}})
    write(module.folder / "old", files | {"main.tf": fixture("takeover/old.tf")})
    write(module.folder, {"all.yaml": whole})
    module.write(f'module "old" {{\n  source    = "./old"\n  namespace = "{namespace}"\n}}\n')
    linted = run("lint", module.folder / "old")
    assert linted.returncode == 0 and "could not be checked" not in linted.stdout

    module.must("plan", "-out=plan")
    planned = objects_in(module.must("show", "-json", "plan"))
    module.must("apply", "plan")
    before, state = uids(), module.must("show", "-json")
    assert len(planned) == len(before) == 12 and objects_in(state) == planned

    write(module.folder, {"state.json": state})
    (module.folder / "main.tf").unlink()
    said = module.convert(module.folder / "all.yaml", "--state", module.folder / "state.json")
    assert "module.old.kubernetes_manifest.set" in said
    assert ", 0 destroyed" in module.settle() and uids() == before
