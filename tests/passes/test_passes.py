import base64
import json

import pytest
from ruamel.yaml import YAML

from manifest2hcl.core.values import dig
from manifest2hcl.settings.selectors import FieldPath
from tests.support import (
    UID,
    crd,
    deployment,
    doc,
    fixture,
    hcl,
    notices,
    objects,
    only,
    pod_spec,
    refusal,
    resources,
    run,
)

EXPORT = f"uid: {UID}"
CONTAINER = "spec.containers[0]"
SCHEMA = "spec.versions[0].schema.openAPIV3Schema.properties.spec"


def at(item, path):
    return dig(item, *FieldPath.parse(path).steps)


def pod(container="", more=""):
    return doc("Pod", f"spec: {pod_spec(container, more)}")


CHANGED = [
    (doc("Pod", "status: {}", metadata=f"{EXPORT}, generation: 1, selfLink: a"), "metadata", {"name": "a"}),
    (deployment(template="creationTimestamp: null"), "spec.template.metadata", {"labels": {"app": "a"}}),
    (doc("StatefulSet", "spec: {volumeClaimTemplates: [{status: {}}]}"), "spec.volumeClaimTemplates", [{}]),
    (
        doc("Pod", metadata="annotations: {kubectl.kubernetes.io/last-applied-configuration: a}"),
        "metadata",
        {"name": "a"},
    ),
    (pod("env: null, args: [], tty: false"), CONTAINER, {"name": "main", "image": "press"}),
    (pod("env: [{name: A, value: ''}]"), f"{CONTAINER}.env", [{"name": "A"}]),
    (pod("env: [{name: A, value: 1.10}]"), f"{CONTAINER}.env[0].value", "1.10"),
    (pod("args: [123456789012, no, 0644, 0]"), f"{CONTAINER}.args", ["123456789012", "no", "0644", "0"]),
    (pod(more="hostNetwork: 'false'"), "spec.hostNetwork", None),
    (
        pod("resources: {limits: {cpu: 0.0001, memory: 17179869184}}"),
        f"{CONTAINER}.resources.limits",
        {"cpu": "1m", "memory": "17179869184"},
    ),
    (
        doc("ResourceQuota", "spec: {hard: {pods: 1000, cpu: 1, memory: 0.1Gi}}"),
        "spec.hard",
        {"pods": "1k", "cpu": "1", "memory": "107374182400m"},
    ),
    (doc("Service", "spec: {ports: [{port: 80, targetPort: 0, nodePort: 0}]}"), "spec.ports", [{"port": 80}]),
    (
        doc("NetworkPolicy", "spec: {podSelector: {matchLabels: {}}, ingress: [{from: []}]}"),
        "spec",
        {"podSelector": {}, "ingress": [{}]},
    ),
    (doc("ConfigMap", "data: {a: null}"), "data", {"a": ""}),
    (doc("ConfigMap", 'binaryData: {a: "YW\\nI=\\n"}'), "binaryData", {"a": "YWI="}),
    (doc("Secret", "data: {a: eA==, b: eA==}\nstringData: {a: 007}"), "data", {"a": "MDA3", "b": "eA=="}),
    (doc("ClusterRole", metadata="namespace: shop"), "metadata", {"name": "a"}),
    (crd("{type: object, nullable: false, description: '', required: [], properties: {}}"), SCHEMA, {"type": "object"}),
    (crd("{items: {additionalProperties: {uniqueItems: false}}}"), SCHEMA, {"items": {"additionalProperties": {}}}),
    (crd("{maximum: 9223372036854775807}"), SCHEMA, {"maximum": 9223372036854775000}),
    (doc("Widget", "spec: {a: null, b: [1, null, 2]}", metadata="labels: {}"), "spec", {"b": [1, 2]}),
    (
        doc("Service", "spec: {clusterIP: 192.0.2.1, ports: [{port: 1, nodePort: 30001}]}", metadata=EXPORT),
        "spec",
        {"ports": [{"port": 1}]},
    ),
    (
        doc("Job", "spec: {selector: {}, template: {metadata: {labels: {job-name: a}}}}", metadata=EXPORT),
        "spec",
        {"template": {"metadata": {}}},
    ),
    (doc("PersistentVolume", "spec: {claimRef: {name: c, uid: u}}", metadata=EXPORT), "spec.claimRef", {"name": "c"}),
    (
        doc(
            "PersistentVolumeClaim",
            "spec: {volumeName: v}",
            metadata=f"{EXPORT}, annotations: {{pv.kubernetes.io/bound-by-controller: 'yes'}}",
        ),
        "spec",
        {},
    ),
]

LEFT_ALONE = [
    pod("securityContext: {runAsUser: 0, privileged: false}", "automountServiceAccountToken: false"),
    pod("resources: {limits: {cpu: 1500m, memory: 2000Mi}}", "volumes: [{name: v, emptyDir: {}}]"),
    deployment(spec="replicas: 0"),
    doc("ClusterRole", "rules: [{apiGroups: ['']}]"),
    doc("ConfigMap", "data: {status: '', uid: ''}"),
    doc("PersistentVolumeClaim", "spec: {storageClassName: '', volumeName: chosen}"),
    doc("Service", "spec: {clusterIP: 192.0.2.1, ports: [{port: 1, nodePort: 30001}]}"),
    crd("{default: {}, minimum: 0, additionalProperties: false, properties: {status: {default: []}}}"),
    doc("Widget", "spec: {a: '', b: 0, c: false, d: [], e: {}, cpu: 1000m, status: {uid: 1}}"),
    pod("imagePullPolcy: ''"),
]


@pytest.mark.parametrize(("text", "path", "expected"), CHANGED)
def test_changes(text, path, expected):
    assert repr(at(only(text), path)) == repr(expected)


@pytest.mark.parametrize("text", LEFT_ALONE)
def test_leaves_alone(text):
    assert only(text) == YAML(typ="safe").load(text)


@pytest.mark.parametrize("text", [text for text, _, _ in CHANGED])
def test_a_second_run_changes_nothing(text):
    assert only(json.dumps(only(text))) == only(text)


def test_a_misspelled_field_stops_the_run_and_a_newer_one_warns():
    assert "Did you mean imagePullPolicy?" in refusal(pod("imagePullPolcy: Never"))
    assert "Did you mean targetPort?" in refusal(doc("Service", "spec: {ports: [{port: 80, targetport: 8080}]}"))
    assert "warning[unknown-field]" in notices(pod("imagePullPolicyHints: Never"))


@pytest.mark.parametrize(("value", "is_carried"), [('"8080"', False), ("8080", True), ("http2", True)])
def test_digits_that_would_be_sent_as_a_number_stop_the_run(value, is_carried):
    schema = crd("{type: object, properties: {port: {x-kubernetes-int-or-string: true}}}")
    result = run("convert", stdin=schema + doc("Widget", f"spec: {{port: {value}}}"))
    assert (result.returncode == 0) == is_carried


def test_a_null_that_may_carry_meaning_warns():
    assert "warning[meaningful-null]" in notices(doc("Widget", "spec: {a: null}"))
    assert "warning[meaningful-null]" in notices(crd("{enum: [a, null]}"), to="yaml")


def test_a_number_in_a_custom_text_field_keeps_its_digits():
    definition = crd("{type: object, properties: {tag: {type: string}}}")
    assert only(doc("Widget", "spec: {tag: 1.10}"), crds=definition)["spec"] == {"tag": "1.10"}


@pytest.mark.parametrize(
    ("text", "options", "namespace"),
    [
        (doc("Pod"), {}, "default"),
        (doc("Pod"), {"namespace": "shop"}, "shop"),
        (doc("Pod", metadata="namespace: own"), {"namespace": "shop"}, "own"),
        (doc("Widget"), {"crds": crd()}, "default"),
        (doc("Widget", metadata="namespace: own"), {"crds": crd(scope="Cluster")}, None),
        (doc("Widget") + crd(), {"exclude": ["CustomResourceDefinition"]}, "default"),
        (doc("Widget"), {"namespace": "shop"}, None),
    ],
)
def test_namespaces_follow_scope(text, options, namespace):
    assert resources(text, **options)[0]["manifest"]["metadata"].get("namespace") == namespace


def test_yaml_gains_a_namespace_only_on_request():
    assert "namespace" not in only(doc("Pod"))["metadata"]
    assert only(doc("Pod"), namespace="shop")["metadata"]["namespace"] == "shop"


def test_an_unknown_scope_says_how_to_settle_it():
    assert "--crds" in notices(doc("Widget"))


def test_exported_services_lose_their_address_unless_headless_or_adopted():
    text = fixture("exports/exported-services.yaml")
    assert [item["spec"].get("clusterIP") for item in objects(text)] == [None, "None"]
    assert "note[allocated-value] Service/orchard/front: spec.clusterIP" in notices(text)
    assert resources(text, import_=True)[0]["manifest"]["spec"]["clusterIP"] == "192.0.2.40"


@pytest.mark.parametrize(
    "evidence",
    [
        "annotations: {kubectl.kubernetes.io/last-applied-configuration: "
        """'{"spec":{"ports":[{"nodePort":30001}]}}'}""",
        "managedFields: [{fieldsV1: "
        """{"f:spec": {"f:ports": {'k:{"port":1,"protocol":"TCP"}': {"f:nodePort": {}}}}}}]""",
    ],
)
def test_an_exported_node_port_stays_if_its_author_chose_it(evidence):
    text = doc("Service", "spec: {ports: [{port: 1, nodePort: 30001}]}", metadata=f"{EXPORT}, {evidence}")
    assert only(text)["spec"]["ports"][0]["nodePort"] == 30001


def test_what_controllers_and_clusters_make_is_left_out_in_one_line():
    owned = f"{EXPORT}, ownerReferences: [{{apiVersion: apps/v1, kind: ReplicaSet, name: r, uid: u, controller: true}}]"
    text = doc("Pod", metadata=owned) + doc("ServiceAccount", name="default", metadata=EXPORT) + doc("ConfigMap")
    assert only(text)["kind"] == "ConfigMap"
    assert notices(text).endswith(": Pod/a, ServiceAccount/default") and "\n" not in notices(text)


@pytest.mark.parametrize(
    "text",
    [
        doc("Secret", "type: helm.sh/release.v1", metadata=EXPORT),
        doc("ConfigMap", name="istio-ca-root-cert", metadata=EXPORT),
        doc("ConfigMap", name="openshift-service-ca.crt", metadata=EXPORT),
        doc("ServiceAccount", "imagePullSecrets: [{name: builder-dockercfg-x}]", "builder", EXPORT),
        doc("Secret", metadata=f"{EXPORT}, annotations: {{openshift.io/token-secret.name: a}}"),
        doc("ComponentStatus"),
    ],
)
def test_what_platforms_make_is_left_out(text):
    assert only(text + doc("Pod"))["kind"] == "Pod"


def test_namesakes_of_what_platforms_make_stay():
    text = doc("ConfigMap", name="istio-ca-root-cert") + doc("ServiceAccount", name="builder", metadata=EXPORT)
    assert len(objects(text)) == 2


def test_only_an_export_loses_the_keys_of_platforms():
    keys = "annotations: {meta.helm.sh/release-name: a, openshift.io/sa.scc.mcs: b, cloud.google.com/neg: c}"
    keys += ", finalizers: [group.ingress.k8s.aws/web, shop.example/own]"
    kept = {"name": "a", "annotations": {"cloud.google.com/neg": "c"}, "finalizers": ["shop.example/own"]}
    assert only(doc("Service", metadata=f"{EXPORT}, {keys}"))["metadata"] == kept
    assert len(only(doc("Service", metadata=keys))["metadata"]["annotations"]) == 3


def test_an_export_loses_its_generated_tokens():
    account = doc("ServiceAccount", "secrets: [{name: a-token-x}, {name: a-dockercfg-x}, {name: own}]", metadata=EXPORT)
    assert only(account)["secrets"] == [{"name": "own"}]
    token = "type: kubernetes.io/service-account-token\ndata: {token: YQ==, ca.crt: YQ==, namespace: YQ==, own: YQ==}"
    assert only(doc("Secret", token, metadata=EXPORT))["data"] == {"own": "YQ=="}


def test_writing_an_exported_secret_gets_a_notice():
    assert "note[exported-secret]" in notices(doc("Secret", "data: {a: YQ==}", metadata=EXPORT))
    assert notices(doc("Secret", "data: {a: YQ==}")) == ""


@pytest.mark.parametrize(
    ("hook", "stays"),
    [("test", False), ("pre-delete, post-rollback", False), ("post-upgrade,pre-delete", True), ("pre-install", True)],
)
def test_hooks_that_no_install_runs_are_left_out(hook, stays):
    text = doc("ConfigMap") + doc("ConfigMap", name="b", metadata=f"annotations: {{helm.sh/hook: '{hook}'}}")
    assert len(objects(text)) == 1 + stays and ("skipped-hook" in notices(text)) != stays
    assert len(objects(text, include=["*", "ConfigMap/b"])) == 2


WITH_STATUS = crd(root="{type: object, properties: {status: {type: string}}}")


@pytest.mark.parametrize(
    ("definition", "metadata", "expected"),
    [
        (WITH_STATUS, "", "enabled"),
        (WITH_STATUS, "annotations: {kubectl.kubernetes.io/last-applied-configuration: '{}'}", None),
        (WITH_STATUS.replace("served:", "subresources: {status: {}}, served:"), "", None),
        (crd(), "", None),
    ],
)
def test_status_is_content_only_where_the_server_stores_it_as_sent(definition, metadata, expected):
    assert only(doc("Widget", "status: enabled", metadata=metadata), crds=definition).get("status") == expected


def test_what_set_removes_no_longer_stands_in_the_way():
    text = doc("Widget", "status: enabled", metadata="namespace: a")
    assert "status" not in hcl(text, crds=WITH_STATUS, set=["Widget:status=null"])


def test_a_placeholder_in_base64_is_live():
    def encoded(text):
        return base64.b64encode(text.encode()).decode()

    login = encoded(f'{{"auth":"{encoded("me:${word}")}"}}')
    output = hcl(
        doc("Secret", f"data: {{a: {encoded('${word}')}, b: {login}, c: {encoded('${HOME}')}}}"), vars=["word"]
    )
    assert "a = base64encode(var.word)" in output and f'c = "{encoded("${HOME}")}"' in output
    assert r"""b = base64encode("{\"auth\":\"${base64encode("me:${var.word}")}\"}")""" in output


def test_strip_and_keep_paths():
    rules = [{"select": "Pod", "strip": ["spec.containers[*].image"], "keep": ["spec.containers[0].tty"]}]
    assert only(pod("tty: false, stdin: false"), rules=rules)["spec"]["containers"] == [{"name": "main", "tty": False}]


def test_lean_crds_lose_descriptions_but_no_property_or_default_of_that_name():
    inner = "{type: object, description: b, default: {description: c}}"
    text = crd(f"{{type: object, description: a, properties: {{description: {{type: array, items: {inner}}}}}}}")
    [version] = only(text, lean_crds=True)["spec"]["versions"]
    items = {"type": "object", "default": {"description": "c"}}
    spec = {"type": "object", "properties": {"description": {"type": "array", "items": items}}}
    assert version["schema"]["openAPIV3Schema"]["properties"]["spec"] == spec
    assert "sensitive_fields" in hcl(text, lean_crds=True, resource="kubectl")


def test_a_kept_string_data_changes_the_checksum():
    def checksum(value):
        text = doc("Secret", f"stringData: {{a: {value}}}") + deployment(container="envFrom: [{secretRef: {name: a}}]")
        return objects(text, roll_on_change=True, keep=["stringData"])[1]["spec"]["template"]["metadata"]["annotations"]

    assert checksum("a") != checksum("b")


def test_a_set_value_that_looks_like_an_anchor_is_refused():
    assert "anchor" in refusal(doc("Secret"), set=["Secret/a:stringData.a=&Zq9x"])


def test_a_variable_inside_a_string_inside_a_call_is_live():
    assert 'upper("a-${var.n}")' in hcl(doc("ConfigMap", """data: {a: '${upper("a-${n}")}'}"""), vars=["n"])
