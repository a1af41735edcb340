"""--resource typed, without a cluster. tests/stack/test_typed_*.py show that the provider does what is assumed here."""

import pytest

from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.values import dig
from manifest2hcl.hcl.reader import read_blocks
from manifest2hcl.terraform.types import TYPED
from tests.support import UID, deployment, doc, hcl, objects, pod_spec, refusal, run, write

RBAC = "rbac.authorization.k8s.io/v1"
POD = ("spec", 0, "template", 0, "spec", 0)
CONTAINER = (*POD, "container", 0)


def blocks(text):
    return [block for block in read_blocks(text) if block.type == "resource" and block.labels[0] != "terraform_data"]


def typed(text, **options):
    return blocks(hcl(text, resource="typed", **options))


def workload(kind="Deployment", spec="", container="", more=""):
    template = f"{{metadata: {{labels: {{app: a}}}}, spec: {pod_spec(container, more)}}}"
    selector = "restartPolicy" not in more and "selector: {matchLabels: {app: a}}, "
    version = "batch/v1" if kind == "Job" else "apps/v1"
    return doc(kind, f"spec: {{{selector or ''}template: {template}, {spec}}}", api_version=version)


def role(verbs):
    return doc("Role", f"rules: [{{apiGroups: [''], resources: [pods], verbs: [{verbs}]}}]", api_version=RBAC)


def claim(spec):
    return doc("PersistentVolumeClaim", f"spec: {{accessModes: [ReadWriteOnce], {spec}}}")


def hooks(client="", metadata=""):
    config = f"{{url: 'https://a.example', {client}}}"
    hook = f"{{name: a.b.example, sideEffects: None, admissionReviewVersions: [v1], clientConfig: {config}}}"
    return doc("ValidatingWebhookConfiguration", f"webhooks: [{hook}]", metadata=metadata)


GIGABYTE = "resources: {requests: {storage: 1Gi}}"
BINDING = doc("RoleBinding", "roleRef: {kind: Role, name: a}\nsubjects: [{kind: User, name: a}]", api_version=RBAC)
QUIET_ACCOUNT = doc("ServiceAccount", "automountServiceAccountToken: false")
WRITTEN = [
    (workload(), (*CONTAINER, "image_pull_policy"), "Always"),
    (workload().replace("press", "press:1"), (*CONTAINER, "image_pull_policy"), "IfNotPresent"),
    (workload(), ("wait_for_rollout",), False),
    (workload(container="resources: {}, securityContext: {}"), (*CONTAINER, "resources"), None),
    (workload(more="serviceAccount: a") + doc("ServiceAccount"), (*POD, "service_account_name"), "a"),
    (workload(more="serviceAccountName: a") + QUIET_ACCOUNT, (*POD, "automount_service_account_token"), False),
    (workload() + QUIET_ACCOUNT, (*POD, "automount_service_account_token"), None),
    (
        workload(container="securityContext: {runAsUser: 1}", more="securityContext: {runAsNonRoot: true}"),
        (*CONTAINER, "security_context", 0, "run_as_non_root"),
        True,
    ),
    (
        workload(more="volumes: [{name: a, secret: {secretName: a, defaultMode: 0440}}]"),
        (*POD, "volume", 0, "secret", 0, "default_mode"),
        "0440",
    ),
    (workload("StatefulSet"), ("spec", 0, "revision_history_limit"), 10),
    (doc("Service", "spec: {ports: [{port: 80}]}"), ("spec", 0, "port", 0, "target_port"), 80),
    (doc("Service", "spec: {type: LoadBalancer, ports: [{port: 80}]}"), ("wait_for_load_balancer",), False),
    (doc("NetworkPolicy", "spec: {podSelector: {}, egress: [{}]}"), ("spec", 0, "policy_types"), ["Ingress", "Egress"]),
    (doc("StorageClass", "provisioner: a", api_version="storage.k8s.io/v1"), ("allow_volume_expansion",), False),
    (BINDING, ("subject", 0, "namespace"), ""),
    (role("list, watch, get"), ("rule", 0, "verbs"), ["list", "watch", "get"]),
    (hooks("caBundle: LS0tLS1CRUdJTiBYCg=="), ("webhook", 0, "client_config", 0, "ca_bundle"), "-----BEGIN X\n"),
    (hooks(), ("lifecycle", 0, "ignore_changes", 0), Expression.of("webhook[0].client_config[0].ca_bundle")),
    (
        workload(spec="replicas: 2")
        + doc("HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: Deployment, name: a}}"),
        ("lifecycle", 0, "ignore_changes", 0),
        Expression.of("spec[0].replicas"),
    ),
]


@pytest.mark.parametrize(("text", "path", "value"), WRITTEN, ids=[str(path[-1]) for _, path, _ in WRITTEN])
def test_what_is_written(text, path, value):
    block = typed(text)[0]
    assert block.labels[0] != "kubernetes_manifest" and dig(block.values(), *path) == value


@pytest.mark.parametrize(
    ("text", "field"),
    [
        (workload(more="hostUsers: false"), "spec.template.spec.hostUsers"),
        (workload(spec="paused: true"), "spec.paused"),
        (workload("StatefulSet", "minReadySeconds: 5"), "spec.minReadySeconds"),
        (workload(container="ports: [{containerPort: 1, protocol: SCTP}]"), "containers[0].ports[0].protocol"),
        (workload(more="tolerations: [{key: a}]"), "tolerations[0].operator"),
        (workload(more="affinity: {}"), "spec.template.spec.affinity"),
        (workload(more="volumes: [{name: default-token-abcde, emptyDir: {}}]"), "volumes[0].name"),
        (workload(container="resources: '${size}'"), "containers[0].resources"),
        (workload("Job", "parallelism: 3", more="restartPolicy: Never"), "spec.completions"),
        (claim(f"{GIGABYTE}, storageClassName: ''"), "spec.storageClassName"),
        (doc("ServiceAccount", "secrets: [{}]"), "secrets[0]"),
        (role("get, list"), "rules[0].verbs"),
        (doc("ConfigMap", metadata="finalizers: [a.example/b]"), "metadata.finalizers"),
        (doc("ResourceQuota", "spec: {hard: {pods: '1'}}"), "waits for a controller"),
        (doc("Widget"), "no typed resource for its kind"),
    ],
)
def test_falls_back_and_names_the_field(text, field):
    result = run("convert", "--resource", "typed", "--var", "size", "-v", stdin=text)
    assert [block.labels[0] for block in blocks(result.stdout)] == ["kubernetes_manifest"]
    assert f"{field}, so it is kubernetes_manifest." in result.stderr


def test_a_difference_without_effect_can_be_accepted():
    assert typed(role("get, list"), ignore=["typed-difference"])[0].labels[0] == "kubernetes_role_v1"


def test_a_bare_pod_with_volumes_is_typed_unasked():
    [pod] = blocks(hcl(doc("Pod", f"spec: {pod_spec(more='volumes: [{name: a, emptyDir: {}}]')}")))
    assert pod.labels[0] == "kubernetes_pod_v1" and "Pending" in pod.attributes["target_state"]


def test_only_a_sidecar_asks_for_version_3():
    sidecar = workload(more="initContainers: [{name: a, image: a, restartPolicy: Always}]")
    assert [">= 3.0" in hcl(text, resource="typed") for text in (workload(), sidecar)] == [False, True]


@pytest.mark.parametrize(
    ("text", "wait", "argument", "value"),
    [
        (workload(), {"rollout": True}, "wait_for_rollout", True),
        (
            workload("Job", more="restartPolicy: Never"),
            {"conditions": [{"type": "Complete"}]},
            "wait_for_completion",
            True,
        ),
        (claim(GIGABYTE), {"fields": {"status.phase": "Bound"}}, "wait_until_bound", True),
        (workload(), {"conditions": [{"type": "Available"}]}, "wait_for_rollout", None),
    ],
)
def test_waits_as_the_settings_ask(text, wait, argument, value):
    assert typed(text, wait=wait)[0].attributes.get(argument) == value


def test_settings_and_variables():
    text = workload(
        spec="replicas: '${size}'", more="volumes: [{name: a, secret: {secretName: a, defaultMode: '${mode}'}}]"
    )
    options = {"computed_fields": ["spec.template.spec.containers[0].image"], "timeouts": {"update": "1m"}}
    output = hcl(text, resource="typed", vars=["size", "mode"], provider="kubernetes.edge", import_=True, **options)
    for line in (
        "replicas = var.size",
        'default_mode = format("0%o", var.mode)',
        "  spec[0].template[0].spec[0].container[0].image,",
        'update = "1m"',
        "provider = kubernetes.edge",
        'id = "default/a"',
    ):
        assert line in output


@pytest.mark.parametrize("text", [text for text, _, _ in WRITTEN if "{}" not in text and "serviceAccount:" not in text])
def test_reads_back_the_object_without_the_workarounds(text):
    block, body = typed(text)[0], objects(text, namespace="default")[0]
    if body["kind"] == "RoleBinding":
        body["roleRef"]["apiGroup"] = "rbac.authorization.k8s.io"
    assert TYPED.read_block(block) == body


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ('"kubernetes_daemonset" "a" {\n%s}', {"apiVersion": "apps/v1", "kind": "DaemonSet"}),
        ('"kubernetes_cron_job" "a" {\n%s}', {"apiVersion": "batch/v1beta1"}),
        ('"kubernetes_config_map" "a" {\n%sdata = { a = 1 }\n}', {"data": {"a": "1"}}),
        ('"kubernetes_storage_class" "a" {\n%s}', {"allowVolumeExpansion": True}),
        ('"kubernetes_secret" "a" {\n%sdata = { a = "b" }\n}', {"data": {"a": "Yg=="}}),
    ],
)
def test_reads_what_people_wrote(source, wanted):
    [block] = blocks("resource " + source % 'metadata {\n name = "a"\n}\n' + "\n")
    assert TYPED.read(block.labels[0], block.values()).items() >= wanted.items()


def regenerated(folder, *versions):
    for text in versions:
        write(folder, {"in.yaml": text})
        result = run("convert", "in.yaml", "--resource", "typed", "-o", "main.tf", cwd=folder)
        assert result.returncode == 0, result.stderr
    output = (folder / "main.tf").read_text()
    again = run("convert", "in.yaml", "--resource", "typed", "-o", "main.tf", cwd=folder)
    assert (folder / "main.tf").read_text() == output and "warning" not in again.stderr
    return blocks(output)[0], result.stderr


@pytest.mark.parametrize(
    ("old", "path", "value"),
    [
        (workload(container="resources: {limits: {cpu: 1}}"), (*CONTAINER, "resources"), [{"limits": {}}]),
        (workload(spec="replicas: 3"), ("spec", 0, "replicas"), 1),
        (workload(spec="strategy: {type: Recreate}"), ("spec", 0, "strategy"), [{"type": "RollingUpdate"}]),
        (workload(more="schedulerName: own"), (*POD, "scheduler_name"), "default-scheduler"),
    ],
)
def test_what_is_taken_out_leaves_its_default_for_good(tmp_path, old, path, value):
    block, notices = regenerated(tmp_path, old, workload())
    assert dig(block.values(), *path) == value and notices == ""


def daemon_set(strategy):
    return workload("DaemonSet", f"updateStrategy: {{type: {strategy}}}")


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        (workload(more="serviceAccountName: a") + doc("ServiceAccount"), workload(), "serviceAccountName"),
        (workload("StatefulSet"), workload("StatefulSet", "revisionHistoryLimit: 3"), "revisionHistoryLimit"),
        (daemon_set("RollingUpdate"), daemon_set("OnDelete"), "rollingUpdate"),
        (workload("DaemonSet"), daemon_set("OnDelete"), "rollingUpdate"),
    ],
)
def test_an_edit_that_the_type_gets_wrong_stops_every_run(convert, old, new, field):
    before = convert(old, "--resource=typed").output
    for result in (convert(new, "--resource=typed") for _ in range(2)):
        assert (result.returncode, result.output) == (2, before)
        assert "error[typed-edit]" in result.stderr and field in result.stderr and "-replace=" in result.stderr
    assert blocks(convert(new, "--resource=typed", "--force").output)[0].labels == blocks(before)[0].labels


@pytest.mark.parametrize(
    ("old", "new", "is_guarded"),
    [
        (claim(f"{GIGABYTE}, storageClassName: slow"), claim(f"{GIGABYTE}, storageClassName: fast"), True),
        (claim(GIGABYTE), claim(GIGABYTE.replace("1Gi", "1Mi")), True),
        (doc("Service", "spec: {clusterIP: None}"), doc("Service", "spec: {ports: [{port: 80}]}"), True),
        (deployment(), deployment().replace("app: a", "app: b"), False),
    ],
)
def test_an_edit_that_the_server_refuses_keeps_the_type_and_names_its_command(tmp_path, old, new, is_guarded):
    block, notices = regenerated(tmp_path, old, new)
    assert block.labels[0] != "kubernetes_manifest" and f"-replace={'.'.join(block.labels)}" in notices
    assert bool(dig(block.values(), "lifecycle", 0, "create_before_destroy")) == is_guarded


def test_a_disruption_budget_is_simply_replaced(tmp_path):
    budgets = [
        doc("PodDisruptionBudget", f"spec: {{selector: {{}}, minAvailable: {n}}}", api_version="policy/v1")
        for n in (1, 2)
    ]
    block, notices = regenerated(tmp_path, *budgets)
    assert (block.labels[0], notices) == ("kubernetes_pod_disruption_budget_v1", "")


def test_an_edit_that_the_type_cannot_hold_stops_until_it_is_forced(convert):
    convert(workload(), "--resource=typed")
    edited = workload(more="hostUsers: false")
    assert "hostUsers" in convert(edited, "--resource=typed").stderr
    assert "kubernetes_manifest" not in convert(edited, "--resource=typed").output
    assert "removed" in convert(edited, "--resource=typed", "--force").output
    assert blocks(convert(workload(), "--resource=typed").output)[0].labels[0] == "kubernetes_manifest"


@pytest.mark.parametrize(
    "options",
    [{"depends_on": ["module.cluster"]}, {"rules": [{"select": "Namespace", "resource": "kubectl"}]}],
)
def test_a_guard_never_spreads_to_what_it_would_harm(options):
    text = doc("Namespace", name="default") + claim(GIGABYTE)
    assert "create_before_destroy" in hcl(text, resource="typed")
    output = hcl(text, resource="typed", **options)
    assert "create_before_destroy =" not in output and blocks(output)[1].labels[0] == "kubernetes_manifest"


def ignored(text, **options):
    return " ".join(dig(typed(text, **options)[0].values(), "lifecycle", 0, "ignore_changes") or ())


@pytest.mark.parametrize(
    ("text", "key", "is_ignored"),
    [
        (workload(), "restartedAt", True),
        (doc("Namespace"), 'labels["field.cattle.io/projectId"]', True),
        (doc("Namespace", metadata="labels: {field.cattle.io/projectId: p}"), 'labels["field.cattle', False),
        (doc("Service", "spec: {type: LoadBalancer, ports: [{port: 80}]}"), "load_balancer_class", True),
        (doc("Service", "spec: {ports: [{port: 80}]}"), "load_balancer_class", False),
        (doc("Service", "spec: {ports: [{port: 80}]}"), "metallb", False),
        (doc("ConfigMap"), "metadata", False),
    ],
)
def test_only_what_a_platform_can_add_to_the_object_is_ignored(text, key, is_ignored):
    assert (key in ignored(text)) == is_ignored


def test_a_key_that_leaves_the_input_is_not_taken_for_a_platform_s(tmp_path):
    account = doc("ServiceAccount", "imagePullSecrets: [{name: a}]")
    block, _ = regenerated(tmp_path, account, doc("ServiceAccount"))
    assert Expression.of("image_pull_secret") not in block.values()["lifecycle"][0]["ignore_changes"]


def test_computed_fields_take_a_star_and_a_single_key():
    paths = ["spec.template.spec.containers[*].resources.limits.cpu", 'metadata.labels["a.example/b"]']
    text = workload(container="resources: {limits: {cpu: 1}}")
    assert 'container[0].resources[0].limits["cpu"]' in ignored(text, computed_fields=paths)
    assert 'metadata[0].labels["a.example/b"]' in ignored(text, computed_fields=paths)
    computed = blocks(hcl(text, computed_fields=paths))[0].attributes["computed_fields"]
    assert computed == ["metadata.annotations", "metadata.labels", "spec.template.spec.containers[0].resources.limits"]


def test_a_secret_carries_string_data_that_the_settings_keep():
    [secret] = blocks(hcl(doc("Secret", "data: {a: YQ==}\nstringData: {b: two}"), keep=["data"]))
    assert TYPED.read(secret.labels[0], secret.values())["data"] == {"a": "YQ==", "b": "dHdv"}


@pytest.mark.parametrize(("metadata", "data", "is_warned"), [(f"uid: {UID}", {}, False), ("", None, True)])
def test_importing_a_binary_secret(metadata, data, is_warned):
    result = run("convert", "--import", stdin=doc("Secret", "data: {a: MIL//oAB}", metadata=metadata))
    assert blocks(result.stdout)[0].attributes.get("data") == data
    assert ("binary-import" in result.stderr) == is_warned


@pytest.mark.parametrize(
    ("text", "is_unsure"),
    [
        (workload(more="serviceAccountName: b") + QUIET_ACCOUNT, True),
        (workload(more="serviceAccountName: a") + QUIET_ACCOUNT, False),
        (workload(more="serviceAccountName: b, automountServiceAccountToken: true"), False),
        (workload(), False),
    ],
)
def test_a_pod_that_may_override_its_account_is_not_typed(text, is_unsure):
    assert (typed(text)[0].labels[0] == "kubernetes_manifest") == is_unsure


def test_a_bare_pod_whose_account_is_unknown_stops_the_run():
    pod = doc("Pod", f"spec: {pod_spec(more='serviceAccountName: b, volumes: [{name: a, emptyDir: {}}]')}")
    assert "manifest,kubectl" in refusal(pod)
