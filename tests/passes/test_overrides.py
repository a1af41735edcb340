"""--set, --image, --force-namespace and --roll-on-change."""

import json
import re

import pytest

from manifest2hcl.hcl.reader import read_blocks
from tests.passes.test_passes import at
from tests.support import crd, deployment, doc, hcl, notices, objects, only, pod_spec, refusal, run, write

HERE = "namespace: shop"
MAIN = "spec.template.spec.containers[name=main]"
CONTAINER = "spec.template.spec.containers[0]"
WEB = deployment(metadata=HERE, spec="replicas: 2", container="resources: {limits: {cpu: 0.5}}, args: [a, b]")
SECRET = doc("Secret", "stringData: {word: hunter2}", metadata=HERE)


def variables(text, **options):
    return {
        block.labels[0]: block.attributes for block in read_blocks(hcl(text, **options)) if block.type == "variable"
    }


def addresses(text, **options):
    return re.findall(r'(?m)^resource "kubernetes\w+" "(.*)"', hcl(text, **options))


@pytest.mark.parametrize(
    ("assignment", "path", "expected"),
    [
        ("spec.replicas=3", "spec.replicas", 3),
        ("spec.replicas=null", "spec.replicas", None),
        ("spec.paused=false", "spec.paused", None),
        ("spec.strategy.type=Recreate", "spec.strategy", {"type": "Recreate"}),
        ('metadata.annotations["a.example/b"]=1.10', "metadata.annotations", {"a.example/b": "1.10"}),
        ("metadata.annotations.a=k=v:w", "metadata.annotations.a", "k=v:w"),
        ("metadata.annotations.a=$${HOME} %{ x }", "metadata.annotations.a", "${HOME} %{ x }"),
        ("metadata.annotations.a=", "metadata.annotations.a", ""),
        (f"{MAIN}.resources.limits.cpu=1.5", f"{CONTAINER}.resources", {"limits": {"cpu": "1500m"}}),
        (f"{MAIN}.resources.limits.cpu=null", f"{CONTAINER}.resources", {}),
        (f"{MAIN}.env=[{{name: A, value: no}}]", f"{CONTAINER}.env", [{"name": "A", "value": "no"}]),
        (f"{MAIN}.args[*]=c", f"{CONTAINER}.args", ["c", "c"]),
        (f"{MAIN}.args[0]=null", f"{CONTAINER}.args", ["b"]),
    ],
)
def test_set_takes_literals_and_normalises_them(assignment, path, expected):
    assert repr(at(only(WEB, set=[f"Deployment/a:{assignment}"]), path)) == repr(expected)


def test_a_later_set_sees_the_earlier_ones():
    steps = [f"*:{MAIN}.env=[{{name: A}}]", f"*:{MAIN}.env[name=A].value=b"]
    assert at(objects(WEB + SECRET, set=steps)[0], f"{CONTAINER}.env") == [{"name": "A", "value": "b"}]


def test_a_name_may_hold_colons():
    role = doc("ClusterRole", name="system:web")
    assert only(role, set=["ClusterRole/system:web:metadata.labels.a=b"])["metadata"]["labels"] == {"a": "b"}


@pytest.mark.parametrize(
    ("assignment", "said"),
    [
        ("Deployment:spec.replcas=1", "Did you mean replicas?"),
        ("Deployment:spec.template.spec.containers[name=mian].image=a", "Did you mean [name=main]?"),
        ("Deployment:spec.template.spec.containers[1].image=a", "has no [1]"),
        ("Deployment:spec.template.spec.containers.image=a", "It is a list"),
        ("Deplyoment:spec.replicas=1", "Did you mean Deployment?"),
        ("Deployment:spec.replicas=many", "should be a whole number"),
        ("Deployment:spec.strategy={typ: a}", "Did you mean type?"),
        ("Widget:spec.colur=red", "Did you mean colour?"),
        ("Deployment:kind=Pod", "cannot change"),
        ("spec.replicas=1", "is not SELECTOR:PATH=VALUE"),
        ("Secret:stringData.word=${hunter2", "not valid Terraform"),
        ("Secret:stringData.word=${hunter2}", "write $${"),
        ("Secret:stringData.word=[hunter2", "is not YAML"),
        ("Secret:stringData.word=hunter2 #1", "comment"),
    ],
)
def test_a_set_that_cannot_work_says_why_and_quotes_no_value(assignment, said):
    message = refusal(WEB + SECRET + doc("Widget", "spec: {colour: a}", metadata=HERE), set=[assignment])
    assert said in message and "hunter2" not in message


def test_a_key_in_brackets_is_never_taken_for_a_typo():
    assert only(doc("Widget", "spec: {size1: 1}"), set=['Widget:spec["size2"]=2'])["spec"] == {"size1": 1, "size2": 2}


@pytest.mark.parametrize(
    ("value", "written"),
    [
        ("${aws_iam_role.app.arn}", "aws_iam_role.app.arn"),
        ("${ var.a?local.b:module.c.d }", "var.a ? local.b : module.c.d"),
        ('x-${lookup(var.a,"}")}-$${b}', '"x-${lookup(var.a, "}")}-$${b}"'),
        ('${join(",", [for n in var.names : n])}', 'join(",", [for n in var.names : n])'),
    ],
)
def test_set_takes_live_terraform(value, written):
    assert f" a = {written}\n" in hcl(doc("ConfigMap"), set=[f"ConfigMap:data.a={value}"])


@pytest.mark.parametrize(
    "options", [{"set": ["*:spec.replicas=${var.a}"]}, {"image": ["press=${var.a}"]}, {"force_namespace": "${var.a}"}]
)
def test_yaml_takes_no_terraform(options):
    assert "only in HCL" in refusal(WEB, to="yaml", **options)


@pytest.mark.parametrize(
    ("options", "kind", "default"),
    [
        ({"set": ["*:spec.replicas=${var.a}"]}, "number", 2),
        ({"set": ["*:spec.paused=${var.a}"]}, "bool", None),
        ({"set": [f"*:{MAIN}.resources={{limits: {{cpu: ${{var.a}}}}}}"]}, "string", "500m"),
        ({"set": [f"*:{MAIN}.resources=${{var.a}}"]}, "any", {"limits": {"cpu": "500m"}}),
        ({"set": [f"*:{MAIN}.args=${{var.a}}"]}, "list(string)", ["a", "b"]),
        ({"set": [f"*:{MAIN}.args[*]=${{var.a}}"]}, "string", None),
        ({"set": ["*:spec.replicas=${var.a}", "*:spec.minReadySeconds=${var.a * 2}"]}, "number", 2),
        ({"image": ["press=${var.a}"]}, "string", "press"),
        ({"image": ["press=press:${var.a}"]}, "string", None),
        ({"force_namespace": "${var.a}"}, "string", "shop"),
    ],
)
def test_a_variable_gets_the_type_and_the_value_of_its_field(options, kind, default):
    [attributes] = variables(WEB, **options).values()
    assert (attributes["type"].code, attributes.get("default")) == (kind, default)
    assert attributes["description"] and "sensitive" not in attributes


def test_a_default_calls_no_function():
    output = hcl(doc("ConfigMap", 'data: {a: "x\\n${y}"}'), set=["ConfigMap:data.a=${var.a}"])
    assert 'default     = "x\\n$${y}"' in output


@pytest.mark.parametrize(
    ("path", "written"),
    [
        ("stringData.word", "word = base64encode(var.a)"),
        ("data.word", "word = var.a"),
        ("stringData", "= { for key, text in var.a : key => base64encode(text) }"),
    ],
)
def test_a_secret_value_is_sensitive_and_has_no_default(path, written):
    options = {"set": [f"Secret:{path}=${{var.a}}"]}
    assert variables(SECRET, **options)["a"].keys() == {"type", "description", "sensitive"}
    output = hcl(SECRET, **options)
    assert written in output and "hunter2" not in output and "aHVudGVy" not in output


def test_a_variable_that_the_folder_declares_gets_no_block(tmp_path):
    write(tmp_path, {"in.yaml": WEB, "variables.tf": 'variable "a" {}\n'})
    run("convert", "in.yaml", "-o", "main.tf", "--set", "*:spec.replicas=${var.a + var.b}", cwd=tmp_path)
    assert re.findall(r'variable "(\w)"', (tmp_path / "main.tf").read_text()) == ["b"]


@pytest.mark.parametrize("template", [None, "{{ namespace }}_{{ name }}_{{ labels }}"])
def test_resource_names_and_selectors_follow_the_input(template):
    text = doc("Namespace", name="shop") + WEB + doc("ConfigMap", name="b.c") + doc("ConfigMap", name="b-c")
    changes = {
        "force_namespace": "${var.a}",
        "set": ["Deployment/shop/a:metadata.name=${var.b}", "Deployment/shop/a:metadata.labels.a=b"],
        "rules": [{"select": "Deployment/shop/a", "prevent_destroy": True}],
    }
    assert addresses(text, name_template=template, **changes) == addresses(text, name_template=template)
    assert "prevent_destroy" in hcl(text, **changes)


@pytest.mark.parametrize(
    ("image", "change", "expected"),
    [
        ("press:1", "press=press:2", "press:2"),
        ("press:1@sha256:ab", "press=*:2", "press:2"),
        ("press:1@sha256:ab", "press=new:*", "new:1"),
        ("press:1@sha256:ab", "press=new:2@*", "new:2@sha256:ab"),
        ("press:1", "press=mirror.example:5000/press", "mirror.example:5000/press:1"),
        ("host:5000/press", "host:5000/press=press@sha256:ab", "press@sha256:ab"),
    ],
)
def test_image_references(image, change, expected):
    pod = doc("Pod", f"spec: {{containers: [{{name: a, image: '{image}'}}, {{name: b, image: pressure}}]}}")
    assert [item["image"] for item in only(pod, image=[change])["spec"]["containers"]] == [expected, "pressure"]


def test_an_image_is_replaced_in_every_workload_and_in_no_schema():
    template = f"template: {{spec: {pod_spec(more='initContainers: [{name: first, image: press}]')}}}"
    text = "".join(doc(kind, f"spec: {{{template}}}") for kind in ("Job", "StatefulSet", "Widget"))
    text += doc("CronJob", f"spec: {{jobTemplate: {{spec: {{{template}}}}}}}")
    text += crd("{default: {containers: [{image: press}]}}", group="other.example")
    images = re.findall(r'"image": "(.*?)"', json.dumps(objects(text, image=["press=new"])))
    assert images == [*["new"] * 8, "press"]
    assert "Did you mean press?" in refusal(text, image=["pres=new"])


SERVICE = f"service: {{name: hook, {HERE}}}"
POINTING = {
    "Namespace": doc("Namespace", name="shop", metadata="labels: {kubernetes.io/metadata.name: shop}"),
    "binding": doc(
        "ClusterRoleBinding",
        f"subjects: [{{kind: ServiceAccount, name: a, {HERE}}}, {{kind: Group, name: 'system:serviceaccounts:shop'}}]",
        api_version="rbac.authorization.k8s.io/v1",
    ),
    "webhook": doc(
        "ValidatingWebhookConfiguration",
        f"webhooks: [{{clientConfig: {{{SERVICE}}}}}]",
        metadata="annotations: {cert-manager.io/inject-ca-from: shop/cert}",
    ),
    "APIService": doc("APIService", f"spec: {{{SERVICE}}}", api_version="apiregistration.k8s.io/v1"),
    "CRD": crd(group="a.example").replace(
        "scope:", f"conversion: {{webhook: {{clientConfig: {{{SERVICE}}}}}}}, scope:"
    ),
    "volume": doc("PersistentVolume", f"spec: {{claimRef: {{name: a, {HERE}}}}}"),
}


@pytest.mark.parametrize("name", POINTING)
def test_what_points_into_a_moved_namespace_follows(name):
    text = doc("ServiceAccount", metadata=HERE) + POINTING[name]
    assert json.dumps(objects(text, force_namespace="new")) == json.dumps(objects(text)).replace("shop", "new")


def test_kube_system_and_references_to_other_namespaces_stay():
    subjects = ", ".join(
        f"{{kind: ServiceAccount, name: {name}, namespace: {namespace}}}"
        for name, namespace in (("a", "default"), ("other", "default"), ("a", "monitoring"), ("a", "kube-system"))
    )
    binding = doc(
        "RoleBinding", f"subjects: [{subjects}]", "a", "namespace: kube-system", "rbac.authorization.k8s.io/v1"
    )
    account, binding = objects(doc("ServiceAccount") + binding, force_namespace="new")
    assert (account["metadata"]["namespace"], binding["metadata"]["namespace"]) == ("new", "kube-system")
    assert [item["namespace"] for item in binding["subjects"]] == ["new", "default", "monitoring", "kube-system"]


@pytest.mark.parametrize(
    ("container", "warns"),
    [
        ("args: [--db=db.shop.svc.cluster.local]", True),
        ("args: ['http://db.shop:5432']", True),
        ("args: [--namespace=shop]", True),
        ("args: [--watch-namespaces, 'a,shop']", True),
        ("args: [--config=shop/a]", True),
        ("env: [{name: POD_NAMESPACE, value: shop}]", True),
        ("args: [shop, --name=shop, api.shop.example, /etc/shop/a, workshop.svc]", False),
    ],
)
def test_the_old_namespace_in_other_text_gets_a_warning(container, warns):
    text = deployment(metadata=f"{HERE}, labels: {{app: shop}}", container=container)
    assert ("warning[old-namespace]" in notices(text, force_namespace="new")) == warns
    cures = [f"*:{MAIN}.{field}=null" for field in ("args", "env")]
    assert notices(text, force_namespace="new", set=cures) == ""


def test_a_digest_changes_for_exactly_the_workloads_that_use_what_changed():
    def digests(setting="a", word="a", pull="a"):
        text = doc("ConfigMap", f"data: {{a: {setting}}}") + doc("Secret", f"stringData: {{a: {word}}}")
        text += doc("Secret", f"stringData: {{a: {pull}}}", "pull")
        text += deployment("one", container="envFrom: [{configMapRef: {name: a}}]")
        text += deployment("two", container="env: [{name: A, valueFrom: {secretKeyRef: {name: a, key: a}}}]")
        text += deployment("elsewhere", HERE, container="envFrom: [{configMapRef: {name: a}}]")
        text = text.replace("spec: {containers", "spec: {imagePullSecrets: [{name: pull}], containers")
        return [at(item, "spec.template.metadata.annotations") for item in objects(text, roll_on_change=True)[3:]]

    def changed(**edit):
        return [old != new for old, new in zip(digests(), digests(**edit), strict=True)]

    assert digests()[2] is None
    assert (changed(setting="b"), changed(word="b")) == ([True, False, False], [False, True, False])
    assert not any(changed(pull="b"))


def test_a_digest_follows_a_variable():
    text = SECRET + deployment(metadata=HERE, container="envFrom: [{secretRef: {name: a}}]")
    output = hcl(text, roll_on_change=True, set=["Secret:stringData.word=${var.a}"], force_namespace="${var.b}")
    assert re.search(r'checksum" = sha256\(jsonencode\(\["\w+", base64encode\(var.a\)\]\)\)', output)
    assert 'variable "a" {\n  type        = string\n' in output


@pytest.mark.parametrize(("text", "warns"), [("${var.a}", True), ("x ${ local.a }", True), ("${variant}", False)])
def test_terraform_that_stays_literal_gets_a_warning(text, warns):
    assert ("warning[literal-template]" in notices(doc("ConfigMap", f"data: {{a: '{text}'}}"))) == warns
