"""What the output holds so that later edits apply. tests/stack/test_upgrades.py applies them."""

import re

import pytest

from manifest2hcl.core.values import dig
from manifest2hcl.settings.selectors import FieldPath
from tests.support import as_written, blocks, crd, deployment, doc, hcl, only, pod_spec, resources, write

CONTAINER = "spec.template.spec.containers[0]"
WEIGHTED = crd("{type: object, properties: {a: {type: object, properties: {weight: {type: integer, default: 1}}}}}")
JOB = doc("Job", f"spec: {{suspend: true, template: {{spec: {pod_spec(more='restartPolicy: Never')}}}}}")


def at(text, path, **options):
    return dig(resources(text, **options)[0]["manifest"], *FieldPath.parse(path).steps)


def image(name):
    return deployment().replace("image: press", f"image: '{name}'")


def service(spec):
    return doc("Service", f"spec: {{ports: [{{port: 80}}], {spec}}}")


def using(name):
    return deployment(container=f"envFrom: [{{configMapRef: {{name: {name}}}}}]") + doc("ConfigMap", name=name)


@pytest.mark.parametrize(
    ("text", "path", "expected"),
    [
        *[(image(name), f"{CONTAINER}.imagePullPolicy", "Always") for name in ("a", "a:latest", "h:5000/a")],
        *[
            (image(name), f"{CONTAINER}.imagePullPolicy", "IfNotPresent")
            for name in ("a:1", "a@sha256:0", "a:latest-1")
        ],
        (deployment(container="livenessProbe: {httpGet: {port: 1}}"), f"{CONTAINER}.livenessProbe.httpGet.path", "/"),
        (deployment(), "spec.strategy.rollingUpdate.maxSurge", "25%"),
        (deployment(spec="strategy: {type: Recreate}"), "spec.strategy", {"type": "Recreate"}),
        (service(""), "spec", {"ports": [{"port": 80, "targetPort": 80}]}),
        (service("type: NodePort"), "spec.ports", [{"port": 80, "targetPort": 80, "nodePort": None}]),
        (doc("NetworkPolicy", "spec: {egress: [{}]}"), "spec.policyTypes", ["Ingress", "Egress"]),
        (doc("LimitRange", "spec: {limits: [{type: Container, max: {cpu: 1}}]}"), "spec.limits[0].default.cpu", "1"),
        (doc("Widget", "spec: {a: {}}") + WEIGHTED, "spec", {"a": {"weight": 1}}),
        (doc("Widget", "spec: {}") + WEIGHTED, "spec", {}),
        # These cannot land in a wrong place.
        (deployment(), f"{CONTAINER}.terminationMessagePath", None),
        (deployment(), "spec.replicas", None),
        (JOB, f"{CONTAINER}.imagePullPolicy", None),
    ],
)
def test_defaults(text, path, expected):
    assert at(text, path) == expected


def test_clean_yaml_gets_no_defaults_and_kubectl_only_the_conditional_ones():
    text = deployment(container="livenessProbe: {tcpSocket: {port: 1}}")
    assert "strategy" not in only(text)["spec"]
    assert "imagePullPolicy" in hcl(text, resource="kubectl") and "periodSeconds" not in hcl(text, resource="kubectl")


def test_a_default_follows_its_variable():
    assert at(image("a:${tag}"), f"{CONTAINER}.imagePullPolicy", vars=["tag"]).references == {"var.tag"}
    assert at(image("${name}:1"), f"{CONTAINER}.imagePullPolicy", vars=["name"]) == "IfNotPresent"
    [resource] = resources(deployment(container="env: '${env}'"), vars=["env"])
    assert resource["computed_fields"][2:] == [f"{CONTAINER}.env"]


def test_a_daemon_set_s_null_annotation_changes_with_its_template_alone():
    def key(text):
        [(name, value)] = at(text.replace("Deployment", "DaemonSet"), "metadata.annotations").items()
        assert value is None
        return name

    assert key(image("a:1")) != key(image("a:2"))
    assert key(deployment()) == key(deployment(metadata="labels: {a: b}"))
    assert at(deployment(), "metadata.annotations") is None
    assert at(deployment(), "metadata.annotations", wait={"rollout": True})


def triggers(text, **options):
    return [block.attributes["input"] for block in blocks(hcl(text, **options), "resource", "terraform_data")]


def test_only_what_cannot_change_in_place_replaces_a_job():
    assert (
        triggers(JOB) == triggers(JOB.replace("suspend: true", "suspend: false")) != triggers(JOB.replace("press", "b"))
    )
    assert "Terraform >= 1.4" in hcl(JOB) and "Terraform >= 1.3" in hcl(deployment())


def test_an_immutable_secret_s_digest_is_hidden_and_a_retained_object_is_never_replaced():
    secret = doc("Secret", "immutable: true\nstringData: {a: b}")
    assert triggers(secret, resource="kubectl")[0].code.function == "sensitive"
    assert triggers(JOB, retain=["Job"]) == []


def test_an_object_that_was_immutable_is_replaced_to_be_mutable_again(convert):
    convert(doc("ConfigMap", "immutable: true"))
    assert "replace_triggered_by" in convert(doc("ConfigMap")).output


def claim(spec):
    return doc("PersistentVolumeClaim", f"spec: {{{spec}}}")


@pytest.mark.parametrize(
    ("before", "after", "field"),
    [
        (deployment(), deployment().replace("app: a", "app: b"), "spec.selector"),
        (service(""), service("clusterIP: None"), "spec.clusterIP"),
        (claim("storageClassName: a"), claim("storageClassName: b"), "spec.storageClassName"),
        (claim("resources: {requests: {storage: 1Gi}}"), claim("resources: {requests: {storage: 1G}}"), "storage"),
        (claim("resources: {requests: {storage: 1G}}"), claim("resources: {requests: {storage: 1Gi}}"), None),
        (claim(""), claim("volumeMode: Filesystem"), None),
        (service("clusterIP: 192.0.2.1"), service(""), None),
    ],
)
def test_an_edit_that_the_server_refuses_gets_its_command_and_is_never_automatic(convert, before, after, field):
    convert(before)
    result = convert(after)
    assert result.returncode == 0 and "replace_triggered_by" not in result.output
    assert ("terraform apply -replace=kubernetes_manifest." in result.stderr) == bool(field)
    assert not field or f"{field}\n" in result.stderr


def test_a_crd_s_own_frozen_fields_count_too(convert):
    frozen = crd("{type: object, properties: {a: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}}}")
    convert(frozen + doc("Widget", "spec: {a: b}"))
    assert "cannot change spec.a" in convert(frozen + doc("Widget", "spec: {a: c}")).stderr


def test_a_crd_that_drops_its_stored_version_gets_the_steps(convert):
    convert(crd())
    result = convert(crd().replace("name: v1", "name: v2"))
    assert result.returncode == 2 and "storedVersions" in result.stderr and "-replace" not in result.stderr


def test_without_a_crd_a_risky_edit_is_made_safe_and_stays_so(convert, tmp_path):
    def widget(rules):
        return doc("Widget", f"spec: {{host: a, rules: [{rules}]}}", metadata="namespace: shop")

    convert(widget("{a: {name: x}}"))
    assert "computed_fields" not in convert(widget("{a: {name: y}}, {b: {}}")).output
    assert "--crds" in convert(widget("{b: {}}")).stderr
    assert '"spec.rules"]' in convert(widget("{b: {name: z}}")).output
    write(tmp_path, {"crd.yaml": crd()})
    assert "computed_fields" not in convert(widget("{b: {name: z}}"), "--crds=crd.yaml").output


def test_an_edit_before_the_defaults_were_applied_is_warned_of(convert, tmp_path):
    probed = deployment(metadata="namespace: default", container="livenessProbe: {tcpSocket: {port: 1}}")
    for text, warns in ((probed, False), (deployment(), True)):
        write(tmp_path, {"out.tf": as_written(probed)})
        assert ("edit-before-defaults" in convert(text).stderr) == warns


@pytest.mark.parametrize(
    ("spec", "needed"),
    [
        (pod_spec("envFrom: [{secretRef: {name: b}}]"), "secret_b"),
        (pod_spec("env: [{name: A, valueFrom: {configMapKeyRef: {name: b, key: k}}}]"), "configmap_b"),
        (pod_spec(more="volumes: [{name: v, secret: {secretName: b}}]"), "secret_b"),
        (pod_spec(more="volumes: [{name: v, projected: {sources: [{configMap: {name: b}}]}}]"), "configmap_b"),
        (pod_spec(more="imagePullSecrets: [{name: b}]"), "secret_b"),
        (pod_spec(more="serviceAccountName: b"), "serviceaccount_b"),
    ],
)
def test_a_workload_follows_what_it_uses(spec, needed):
    others = "".join(doc(kind, name="b") for kind in ("ConfigMap", "Secret", "ServiceAccount"))
    text = hcl(doc("CronJob", f"spec: {{jobTemplate: {{spec: {{template: {{spec: {spec}}}}}}}}}") + others)
    assert re.findall(r"depends_on = \[\w+\.(\w+)\]", text) == [needed]


def test_only_a_config_map_whose_name_changes_is_created_before_it_is_destroyed(convert):
    assert "create_before_destroy" not in convert(using("old")).output
    for _ in range(2):
        output = convert(using("new")).output
        assert "create_before_destroy = true" in output and "from = kubernetes_manifest.configmap_old" in output
    assert "create_before_destroy = true" in hcl(using("conf-bcd2456fgh"))


def test_a_field_that_a_cluster_may_drop_is_computed():
    text = deployment(container="restartPolicyRules: [{action: Restart}]")
    assert resources(text)[0]["computed_fields"][2:] == [f"{CONTAINER}.restartPolicyRules"]
