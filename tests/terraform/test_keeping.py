"""An object that is retained, protected, owned or renamed through a variable is not lost along with another change."""

import pytest

from tests.support import blocks, crd, deployment, doc, run, write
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
    assert (result.returncode, "which it owns" in result.stderr) == (2 * is_lost, is_lost)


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


def test_a_retained_object_remembers_its_owner(convert):
    convert(MAP + CLAIM + doc("Secret"), "--owner=ConfigMap/a")
    for flags in (["--retain=PersistentVolumeClaim"], []):
        assert convert(MAP + doc("Service"), *flags).returncode == 0
    assert "PersistentVolumeClaim/default/a, which it owns" in convert(doc("Service")).stderr


def test_an_owner_that_the_provider_replaces_by_itself_stops_the_run(convert):
    codes = [
        convert(doc("Secret", f"immutable: true\nstringData: {{a: {a}}}") + CLAIM, "--owner=Secret/a").returncode
        for a in "aab"
    ]
    assert codes == [0, 0, 2]


@pytest.mark.parametrize("is_same_run", [False, True])
def test_a_retained_object_is_not_taken_for_another_whose_name_is_a_variable(convert, is_same_run):
    retain = ["--retain=PersistentVolumeClaim/a"]
    convert(MAP + CLAIM)
    if not is_same_run:
        convert(MAP, retain.pop())
    output = convert(MAP + doc("PersistentVolumeClaim", name="'${claim}'"), "--var=claim", *retain).output
    assert (released(output), targets(output, "moved", "to")) == (["kubernetes_manifest.persistentvolumeclaim_a"], [])


def test_a_retained_object_is_imported_in_the_run_that_catches_up(convert):
    convert(MAP + CLAIM)
    convert(MAP, "--retain=PersistentVolumeClaim")
    assert targets(convert(MAP + CLAIM, "--caught-up").output, "import", "to") != []
    assert targets(convert(MAP + CLAIM, "--caught-up").output, "import", "to") == []


def test_a_default_in_a_file_of_the_user_counts_as_known(convert, tmp_path):
    write(tmp_path, {"variables.tf": 'variable "ns" { default = "shop" }'})
    convert(CLAIM, "--force-namespace=${var.ns}")
    assert [convert(CLAIM, f"--force-namespace={name}").returncode for name in ("other", "shop")] == [2, 0]


def test_a_guarded_service_does_not_follow_a_variable_elsewhere_unasked(convert):
    for namespace in ("shop", "${var.ns}", "other"):
        result = convert(
            doc("Service", "spec: {ports: [{port: 80}]}"), "--resource=typed", f"--force-namespace={namespace}"
        )
    assert "error[destroys-data]" in result.stderr


@pytest.mark.parametrize(
    ("scope", "written", "crd_first", "kept"),
    [("Namespaced", "", False, None), ("Namespaced", "", True, "default"), ("Cluster", "namespace: a", False, "a")],
)
def test_a_crd_that_comes_or_goes_changes_no_namespace(convert, tmp_path, scope, written, crd_first, kept):
    write(tmp_path, {"crd.yaml": crd(scope=scope)})
    for has_crd in (crd_first, not crd_first, not crd_first):
        result = convert(doc("Widget", metadata=written), "--resource=kubectl", *["--crds=crd.yaml"] * has_crd)
    [block] = blocks(result.output, "resource")
    assert (
        result.returncode == 0 and block.attributes["yaml_body"].code.arguments[0]["metadata"].get("namespace") == kept
    )


def test_a_key_does_not_leave_a_secret_as_it_becomes_typed(convert):
    convert(doc("Secret", "stringData: {a: b, c: d}"), "--resource=kubectl")
    assert "cannot take data.c out" in convert(doc("Secret", "stringData: {a: b}")).stderr


def test_a_renamed_config_map_comes_back_beside_its_successor(convert):
    for name in "ab":
        text = doc("ConfigMap", name=name) + deployment(container=f"envFrom: [{{configMapRef: {{name: {name}}}}}]")
        convert(text)
    result = convert(text + MAP)
    assert (result.returncode, targets(result.output, "moved", "from")) == (0, [])


def test_one_conversion_is_not_written_without_the_move_in_another(tmp_path):
    conversions = {"a": "", "b": "name_template: 'b_{{ default }}'"}
    sync(tmp_path, conversions, a=MAP + CLAIM, b=doc("Secret"))
    write(tmp_path, {"a.yaml": MAP, "b.yaml": doc("Secret") + CLAIM})
    assert "concerns a conversion that is not named" in run("sync", "a", cwd=tmp_path).stderr


def test_a_renamed_conversion_keeps_its_file(tmp_path):
    for name in ("old", "new"):
        settings = f"conversions: {{{name}: {{inputs: [a.yaml], output: a.tf}}}}"
        result = run("sync", cwd=write(tmp_path, {"a.yaml": MAP, "manifest2hcl.yaml": settings}))
    assert result.stderr == "wrote a.tf\n" and "sync (new)" in (tmp_path / "a.tf").read_text()


def test_the_two_providers_may_name_one_cluster_differently(tmp_path):
    keys = "resource: kubectl, provider: kubernetes.prod, kubectl_provider: kubectl.production"
    conversions = {"a": keys, "b": f"{keys}, name_template: 'b_{{{{ default }}}}'"}
    sync(tmp_path, conversions, a=MAP + CLAIM, b=doc("Secret"))
    sync(tmp_path, conversions, a=MAP, b=doc("Secret") + CLAIM)
    assert targets((tmp_path / "b.tf").read_text(), "moved", "from") == ["kubectl_manifest.persistentvolumeclaim_a"]


def test_no_file_declares_what_another_lets_go_of(convert, tmp_path):
    convert(MAP + CLAIM)
    convert(MAP, "--retain=PersistentVolumeClaim")
    assert "error[declared-twice]" in run("convert", "-o", "other.tf", stdin=CLAIM, cwd=tmp_path).stderr


def test_commands_name_an_address_as_the_root_module_does(tmp_path):
    write(tmp_path, {"main.tf": 'module "web" { source = "./web" }'})
    for text in (deployment(), deployment().replace("app: a", "app: b")):
        result = run("convert", "-o", "web/main.tf", stdin=text, cwd=tmp_path)
    assert "-replace=module.web.kubernetes_manifest.deployment_a" in result.stderr


def test_what_one_variable_takes_out_of_its_namespace_is_named(convert):
    text = "".join(doc("ConfigMap", name=name, metadata=f"namespace: {name}") for name in "abc")
    convert(text)
    result = convert(text, "--force-namespace=${var.ns}")
    assert result.returncode == 0 and "will replace: ConfigMap/b/b, ConfigMap/c/c" in result.stderr
