"""Each object gets the first resource type that carries it exactly, or the run stops."""

import pytest

from tests.support import blocks, crd, deployment, doc, fixture, hcl, notices, pod_spec, refusal, resources

FREE = (
    "{type: object, properties: {a: {x-kubernetes-preserve-unknown-fields: true}, b: {type: object, nullable: true}}}"
)
UNCARRIED = [
    *(fixture(f"custom/{name}.yaml") for name in ("declared-plus-free", "map-of-free-form", "tekton-single-task")),
    crd(FREE) + doc("Widget", "spec: {a: {b: null}}"),
    doc("HelmRelease", "spec: {values: {a: null}}", metadata="namespace: a", api_version="helm.example/v1"),
    doc("ConfigMap", 'data: {a: "e\\u0301"}'),
    doc("Secret", "stringData: {a: b}", metadata="finalizers: [a.example/b]"),
]


def types(text, **options):
    return [
        block.labels[0] for block in blocks(hcl(text, **options), "resource") if block.labels[0] != "terraform_data"
    ]


@pytest.mark.parametrize("text", UNCARRIED)
def test_what_kubernetes_manifest_cannot_carry_stops_the_run_or_goes_to_kubectl(text):
    assert "--resource manifest,kubectl" in refusal(text)
    assert types(text, resource="manifest,kubectl")[-1] == "kubectl_manifest"


def test_kubectl_keeps_the_null_and_ignoring_the_rule_drops_it():
    text = crd(FREE) + doc("Widget", "spec: {a: {b: null, c: 1}}")
    assert "b = null" in hcl(text, resource="manifest,kubectl")
    assert resources(text, ignore=["meaningful-null"])[1]["manifest"]["spec"] == {"a": {"c": 1}}


def test_a_crash_cannot_be_ignored():
    assert "crashes" in refusal(fixture("custom/tekton-single-task.yaml"), ignore=["cannot-carry"])


def test_a_blank_key_in_a_declared_field_says_nothing():
    assert notices(doc("Widget", "spec: {a: null, b: null}"), crds=crd(FREE)) == ""


def test_with_kubectl_listed_only_instances_of_the_input_s_crds_use_it():
    text = crd() + doc("Widget") + doc("Secret") + deployment()
    expected = ["kubernetes_manifest", "kubectl_manifest", "kubernetes_secret_v1", "kubernetes_manifest"]
    assert types(text, resource="manifest,kubectl") == expected
    assert "first run" not in hcl(text, resource="manifest,kubectl")


def test_a_rule_can_choose_for_some_objects():
    rules = [{"select": "ConfigMap", "resource": "kubectl"}]
    assert types(doc("ConfigMap") + deployment(), rules=rules) == ["kubectl_manifest", "kubernetes_manifest"]


def test_an_object_that_fell_back_stays_until_another_type_is_asked_for(convert):
    convert(crd() + doc("Widget"), "--resource=manifest,kubectl")
    widget = doc("Widget", metadata="namespace: default")
    assert 'resource "kubectl_manifest"' in convert(widget, "--resource=manifest,kubectl").output
    assert 'resource "kubernetes_manifest"' in convert(widget).output


def test_an_edit_never_deletes_an_instance_without_a_schema_unannounced(convert):
    assert "warning[replaced-on-edit]" in convert(fixture("custom/schemaless-replaced.yaml")).stderr
    assert "error[replaced-on-edit]" in convert(fixture("custom/schemaless-replaced.v2.yaml")).stderr


def test_kubectl_leaves_out_what_a_controller_owns():
    for scaler in ("HorizontalPodAutoscaler", "ScaledObject"):
        version = "keda.sh/v1alpha1" if scaler == "ScaledObject" else None
        text = deployment(spec="replicas: 2") + doc(
            scaler, "spec: {scaleTargetRef: {name: a}}", "a", "namespace: default", version
        )
        assert "replicas" not in hcl(text, resource="kubectl")
        assert resources(text)[0]["computed_fields"][2:] == ["spec.replicas"]


def test_kubectl_s_waits_and_imports_are_spelled_its_way():
    wait = {"fields": {"status.ports[0].ip": "*"}}
    text = hcl(doc("ConfigMap", name="'123'"), resource="kubectl", wait=wait, import_=True)
    assert '"status.ports.[0].ip"' in text and '".*"' in text and "import" not in text


@pytest.mark.parametrize(
    ("spec", "computed"),
    [("{duration: 2160h, isCA: false}", ["spec.duration", "spec.isCA"]), ("{duration: 2160h0m0s, isCA: true}", [])],
)
def test_only_what_an_operator_would_respell_is_computed(spec, computed):
    [resource] = resources(doc("Certificate", f"spec: {spec}", api_version="cert-manager.io/v1"))
    assert resource.get("computed_fields", [])[2:] == computed


def test_a_pod_and_a_token_follow_what_admission_needs():
    pod = doc("Pod", f"spec: {pod_spec(more='priorityClassName: a')}")
    pod += doc("PriorityClass", "value: 1", api_version="scheduling.k8s.io/v1")
    assert "depends_on = [kubernetes_manifest.priorityclass_a]" in hcl(pod)
    token = doc("Secret", metadata="annotations: {kubernetes.io/service-account.name: a}") + doc("ServiceAccount")
    assert "depends_on = [kubernetes_manifest.serviceaccount_a]" in hcl(token)


def test_a_dependency_that_cannot_be_had_is_an_error():
    text = doc("Namespace", name="shop") + doc("ConfigMap", metadata="namespace: shop")
    assert "cannot depend on" in refusal(text, rules=[{"select": "Namespace", "depends_on": ["ConfigMap/a"]}])


def test_webhooks_that_block_the_same_objects_name_them_once():
    hook = "webhooks: [{rules: [{apiGroups: ['*'], resources: ['*']}]}]"
    text = "".join(doc("ValidatingWebhookConfiguration", hook, name) for name in "abc") + doc("ConfigMap")
    assert hcl(text).count("kubernetes_manifest.configmap_a") == 1


def test_an_edit_that_the_type_cannot_hold_stops_until_it_is_forced(convert):
    before = convert(doc("ConfigMap", "data: {a: b}"), "--resource=manifest,kubectl").output
    edited = doc("ConfigMap", 'data: {a: "e\\u0301"}')
    for _ in range(2):
        stopped = convert(edited, "--resource=manifest,kubectl")
        assert (stopped.returncode, stopped.output) == (2, before)
    assert 'resource "kubectl_manifest"' in convert(edited, "--resource=manifest,kubectl", "--force").output
