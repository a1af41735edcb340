"""For each rule that is an error in a Terraform file, an input that breaks it. The real stack tries each of them."""

from tests.support import UID, crd, doc, pod_spec

HERE = "namespace: default"
_OPEN = "{type: object, properties: {a: {type: string}}, x-kubernetes-preserve-unknown-fields: true}"
_SIZED = f"{{type: object, required: [size], properties: {{size: {{type: integer, minimum: 1}}, open: {_OPEN}}}}}"
WIDGET_CRD = crd(_SIZED, group="lint.example")
_TWO_CONTROLLERS = ", ".join(
    f"{{apiVersion: v1, kind: ConfigMap, name: {name}, uid: {UID[:-1]}{name}, controller: true}}" for name in "ab"
)


def _pod(name, container="", more=""):
    return doc("Pod", f"spec: {pod_spec(container, more)}", name, HERE)


BROKEN = {
    "server-field": doc("ConfigMap", "", "server-field", f"{HERE}, creationTimestamp: null"),
    "null-value": _pod("null-value", "env: null"),
    "meaningful-null": crd("{type: string, nullable: true, enum: [a, null]}", group="null.example"),
    "empty-value": _pod("empty-value", more="hostNetwork: false"),
    "quantity-form": _pod("quantity-form", "resources: {limits: {cpu: 0.5}}"),
    "scalar-type": doc("ConfigMap", "data: {a: 123456789012}", "scalar-type", HERE),
    "inexact-number": crd("{type: integer, maximum: 9223372036854775807}", group="number.example"),
    "base64-form": doc("ConfigMap", 'binaryData: {a: "YQ==\\n"}', "base64-form", HERE),
    "string-data": doc("Secret", "stringData: {a: b}", "string-data", HERE),
    "missing-namespace": doc("ConfigMap", "", "missing-namespace"),
    "stray-namespace": doc("ClusterRole", "", "stray-namespace", HERE),
    "unknown-field": doc("ConfigMap", "dta: {a: b}", "unknown-field", HERE),
    "wrong-type": doc("ConfigMap", "data: [a]", "wrong-type", HERE),
    "missing-field": doc("Service", "spec: {ports: [{name: web}]}", "missing-field", HERE),
    "invalid-value": doc("Service", "spec: {type: Loadbalancer, ports: [{port: 80}]}", "invalid-value", HERE),
    "conflicting-fields": _pod("conflicting-fields", "resources: {requests: {cpu: '2'}, limits: {cpu: '1'}}"),
    "undeclared-field": doc("Widget", "spec: {size: 1, open: {b: c}}", "undeclared-field", HERE, "lint.example/v1"),
    "schema-violation": doc("Widget", "spec: {size: 0}", "schema-violation", HERE, "lint.example/v1"),
    "removed-api": doc("CronJob", "", "removed-api", HERE, "batch/v1beta1"),
    "generate-name": f"{{apiVersion: v1, kind: ConfigMap, metadata: {{generateName: a-, {HERE}}}}}",
    "duplicate-object": doc("ConfigMap", "", "doubled", HERE) + doc("ConfigMap", "data: {a: b}", "doubled", HERE),
    "repeated-object": doc("ConfigMap", "", "repeated", HERE) * 2,
    "duplicate-merge-key": _pod("duplicate-merge-key", "env: [{name: A, value: a}, {name: A, value: b}]"),
    "invalid-name": doc("ConfigMap", "", "Invalid_Name", HERE),
    "invalid-label": doc("ConfigMap", "", "invalid-label", f"{HERE}, labels: {{a: b c}}"),
    "illegal-owner": doc("ConfigMap", "", "illegal-owner", f"{HERE}, ownerReferences: [{_TWO_CONTROLLERS}]"),
    "missing-computed-field": _pod("missing-computed-field", more="tolerations: [{key: a, operator: Exists}]"),
}
