"""An object that is retained, protected, owned or renamed through a variable is not lost along with another change."""

import pytest

from tests.support import blocks, deployment, doc, run, write
from tests.terraform.test_regenerating import MAP, released, targets

CLAIM = doc("PersistentVolumeClaim")


def with_secret(name):
    return doc("Secret", name=name) + deployment(container=f"envFrom: [{{secretRef: {{name: {name}}}}}]")


def sync(folder, conversions, **inputs):
    files = {f"{name}.yaml": text for name, text in inputs.items()}
    entries = ", ".join(
        f"{name}: {{inputs: [{name}.yaml], output: {name}.tf, {keys}}}" for name, keys in conversions.items()
    )
    return run("sync", cwd=write(folder, files | {"manifest2hcl.yaml": f"conversions: {{{entries}}}"}))


def test_a_retained_secret_is_not_taken_for_a_renamed_one(convert):
    convert(with_secret("old"))
    output = convert(with_secret("new"), "--retain=Secret/old").output
    assert (released(output), targets(output, "moved", "from")) == (["kubernetes_secret_v1.secret_old"], [])


def test_a_protected_secret_is_not_taken_for_a_renamed_one(tmp_path):
    conversions = {"a": "rules: [{select: Secret/old, prevent_destroy: true}]"}
    sync(tmp_path, conversions, a=with_secret("old"))
    assert "has prevent_destroy" in sync(tmp_path, conversions, a=with_secret("new")).stderr


def test_a_renamed_secret_is_named_among_what_goes(convert):
    convert(with_secret("old"))
    assert "will destroy: Secret/default/old" in convert(with_secret("new")).stderr


def test_a_retained_object_keeps_its_address_until_every_state_has_let_go(convert):
    address = "kubernetes_manifest.persistentvolumeclaim_a"
    convert(CLAIM, "--force-namespace=old")
    output = convert(CLAIM, "--force-namespace=new", "--retain=PersistentVolumeClaim/old/a").output
    [other] = [".".join(block.labels) for block in blocks(output, "resource")]
    assert released(output) == [address] != [other]
    assert convert(CLAIM, "--force-namespace=new").output == output
    output = convert(CLAIM, "--force-namespace=new", "--caught-up").output
    assert (targets(output, "moved", "from"), targets(output, "moved", "to")) == ([other], [address])


def test_a_retained_object_returns_under_a_variable(convert):
    convert(MAP + CLAIM, "-n", "shop")
    convert(MAP, "-n", "shop", "--retain=PersistentVolumeClaim")
    output = convert(MAP + CLAIM, "--force-namespace=${var.ns}").output
    assert targets(output, "import", "to") == ["kubernetes_manifest.persistentvolumeclaim_a"]


def test_any_conversion_can_retain_the_objects_of_one_that_is_gone(tmp_path):
    sync(tmp_path, dict.fromkeys("abc", ""), a=MAP, b=CLAIM, c=doc("Secret"))
    assert sync(tmp_path, {"a": "", "c": ""}).returncode == 2
    sync(tmp_path, {"a": "", "c": "retain: [PersistentVolumeClaim]"})
    assert released((tmp_path / "c.tf").read_text()) == ["kubernetes_manifest.persistentvolumeclaim_a"]


def test_a_renamed_variable_keeps_its_value(convert):
    for namespace in ("shop", "${var.first}", "${var.second}"):
        output = convert(CLAIM, f"--force-namespace={namespace}").output
    assert [(block.labels, block.attributes["default"]) for block in blocks(output, "variable")] == [
        (("second",), "shop")
    ]


@pytest.mark.parametrize(("text", "literal", "code"), [(CLAIM, "shop", 0), (CLAIM, "other", 2), (MAP, "other", 0)])
def test_a_literal_that_goes_against_a_known_value_stops_for_data(convert, text, literal, code):
    convert(text, "--force-namespace=shop")
    convert(text, "--force-namespace=${var.ns}")
    assert convert(text, f"--force-namespace={literal}").returncode == code


def test_one_variable_does_not_stand_for_two_namespaces(convert):
    text = "".join(doc("PersistentVolumeClaim", name=name, metadata=f"namespace: {name}") for name in "ab")
    convert(text)
    assert "error[destroys-data]" in convert(text, "--force-namespace=${var.ns}").stderr


def test_an_object_goes_to_a_conversion_whose_namespace_is_a_variable(tmp_path):
    conversions = {"a": "", "b": "force_namespace: '${var.ns}'"}
    sync(tmp_path, conversions, a=MAP + doc("Service", metadata="namespace: shop"), b=doc("Secret"))
    sync(tmp_path, conversions, a=MAP, b=doc("Secret") + doc("Service"))
    assert targets((tmp_path / "b.tf").read_text(), "moved", "from") == ["kubernetes_manifest.service_shop_a"]


@pytest.mark.parametrize(
    ("after", "flags", "is_lost"),
    [
        (CLAIM, [], True),
        (doc("Secret"), ["--retain=PersistentVolumeClaim"], True),
        (doc("ConfigMap", "immutable: true\ndata: {a: c}") + CLAIM, ["--owner=ConfigMap/a"], True),
        (CLAIM, ["--retain=ConfigMap/a"], False),
        (doc("ConfigMap", "immutable: true") + CLAIM, [], False),
    ],
)
def test_an_owner_does_not_take_what_is_to_stay_along(convert, after, flags, is_lost):
    convert(doc("ConfigMap", "immutable: true") + CLAIM, "--owner=ConfigMap/a")
    result = convert(after, *flags)
    assert (result.returncode, "which that owns" in result.stderr) == (2 * is_lost, is_lost)


def test_an_object_outlives_one_of_two_owners(convert):
    owners = [f"{{apiVersion: v1, kind: {kind}, name: a}}" for kind in ("ConfigMap", "Secret")]
    convert(MAP + doc("Secret") + doc("Service", metadata=f"ownerReferences: [{', '.join(owners)}]"))
    assert convert(MAP + doc("Service", metadata=f"ownerReferences: [{owners[0]}]")).returncode == 0


@pytest.mark.parametrize("types", [("kubectl", "manifest"), ("manifest", "kubectl")])
def test_a_change_of_type_alone_removes_nothing(convert, types):
    text = MAP + doc("Service", "spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}")
    for resource in types:
        result = convert(text, "--import", "--owner=ConfigMap/a", f"--resource={resource}")
    assert result.returncode == 0 and "postcondition" not in result.output


def test_a_second_file_does_not_hold_the_same_object(convert, tmp_path):
    convert(MAP)
    result = run("convert", "in.yaml", "--out-dir=.", "--resource=typed", cwd=tmp_path)
    assert "kubernetes_manifest.configmap_a holds ConfigMap/default/a already" in result.stderr
    assert (
        run("convert", "in.yaml", "--out-dir=.", "--resource=typed", "-p", "kubernetes.b", cwd=tmp_path).returncode == 0
    )
