"""Names, ordering, resource types and the rest of what only Terraform needs."""

import re

import pytest

from manifest2hcl.core.expressions import Expression
from tests.support import crd, deployment, doc, fixture, hcl, notices, pod_spec, refusal, resources

WEBHOOK = "webhooks: [{name: a.shop.example, clientConfig: {caBundle: Cg==}, rules: [{apiGroups: [apps], resources: [deployments]}]}]"  # noqa: E501
AUTOSCALER = doc("HorizontalPodAutoscaler", "spec: {scaleTargetRef: {kind: Deployment, name: a}}")


def addresses(text, **options):
    return [".".join(pair) for pair in re.findall(r'^resource "(kube.*)" "(.*)"', hcl(text, **options), re.M)]


def names(text, **options):
    return [address.partition(".")[2] for address in addresses(text, **options)]


def dependencies(resource):
    return [item.code.partition(".")[2] for item in resource.get("depends_on", [])]


@pytest.mark.parametrize(
    ("text", "options", "name"),
    [
        (doc("ConfigMap", name="row.one", metadata="namespace: a-b"), {}, "configmap_a_b_row_one"),
        (doc("ConfigMap", metadata="namespace: default"), {}, "configmap_a"),
        (doc("ConfigMap"), {"namespace": "shop"}, "configmap_a"),
        (doc("ClusterRole", name="'System:Añ'", metadata="namespace: shop"), {}, "clusterrole_system_a_"),
        (doc("ConfigMap", name="007"), {}, "configmap_007"),
        (doc("ConfigMap", name="1-b"), {"name_template": "{{ name }}.{{ kind | snake }}"}, "_1-b_configmap"),
        (doc("ConfigMap", name="'db-${env}'"), {"vars": ["env"]}, "configmap_db_env"),
    ],
)
def test_names(text, options, name):
    assert names(text, **options) == [name]


def test_colliding_names_have_fixed_suffixes_whatever_the_order():
    documents = fixture("apply/name-collision.yaml").split("---\n")
    expected = [f"configmap_orchard_row_one_{suffix}" for suffix in ("e832a1f3", "19491bb0", "2bc2b75b")]
    assert names("---\n".join(documents)) == expected
    assert names("---\n".join(reversed(documents))) == expected[::-1]


@pytest.mark.parametrize("template", ["{{ name.__class__.__mro__ }}", "{{ nmae }}", "{% if %}", "{{ '' }}"])
def test_a_bad_name_template_is_a_clear_error(template):
    assert "--name-template fails" in refusal(doc("Pod"), name_template=template)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"include": ["deployment.apps"]}, ["deployment_a"]),
        ({"include": ["Deployment.v1.apps/default/*"]}, ["deployment_a"]),
        ({"exclude": ["*/shop/*"]}, ["deployment_a", "pod_a"]),
        ({"include": ["Pod"], "exclude": ["pod/b*"]}, ["pod_a"]),
    ],
)
def test_selectors(options, expected):
    assert names(deployment() + doc("Pod") + doc("Pod", name="bb", metadata="namespace: shop"), **options) == expected


def test_a_selector_that_matches_nothing_is_reported():
    assert '"Pdo" matches no object' in notices(doc("Pod"), exclude=["Pdo"])
    assert "no-objects" in refusal(doc("Pod"), include=["Pdo"])


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        (deployment(spec="replicas: 2"), None),
        (deployment(spec="replicas: 2") + AUTOSCALER, ["spec.replicas"]),
        (deployment(template="annotations: {a: b}"), ["spec.template.metadata.annotations"]),
        (doc("Job", "spec: {template: {metadata: {labels: {a: b}}}}"), ["spec.template.metadata.labels"]),
        (doc("Pod", f"spec: {pod_spec(more='tolerations: [{key: a}]')}"), ["spec.tolerations"]),
        (doc("ClusterRole", "aggregationRule: {clusterRoleSelectors: [{}]}\nrules: [{verbs: [get]}]"), ["rules"]),
        (doc("ValidatingWebhookConfiguration", WEBHOOK), ["webhooks[0].clientConfig.caBundle"]),
    ],
)
def test_computed_fields_repeat_the_defaults(text, fields):
    assert resources(text)[0].get("computed_fields") == (
        fields and ["metadata.annotations", "metadata.labels", *fields]
    )


def test_objects_follow_their_namespace_and_crd():
    text = doc("Widget", metadata="namespace: shop") + doc("Namespace", name="shop") + crd()
    assert dependencies(resources(text)[0]) == ["customresourcedefinition_widgets_shop_example", "namespace_shop"]
    assert 'type   = "Established"' in hcl(text)


def test_the_first_step_is_one_target_however_many_crds():
    text = "".join(crd(group=f"{g}.example") + doc("Widget", name=g, api_version=f"{g}.example/v1") for g in "ab")
    command = "terraform apply -target=kubernetes_manifest.customresourcedefinition_widgets_a_example"
    assert notices(text).endswith(command) and f"first run: {command}\n" in hcl(text)
    assert dependencies(resources(text)[0]) == ["customresourcedefinition_widgets_b_example"]
    assert not any(word in hcl(text, resource="kubectl") for word in ("first run", "wait_for"))


def test_a_webhook_goes_after_what_it_could_block():
    text = doc("ValidatingWebhookConfiguration", WEBHOOK) + deployment() + doc("ConfigMap")
    assert dependencies(resources(text)[0]) == ["deployment_a"]


def test_a_policy_binding_goes_after_its_policy_and_what_that_matches():
    policy = "spec: {matchConstraints: {resourceRules: [{apiGroups: [''], resources: ['*']}]}}"
    text = doc("ValidatingAdmissionPolicyBinding", "spec: {policyName: a}") + doc("ValidatingAdmissionPolicy", policy)
    assert dependencies(resources(text + deployment() + doc("Pod"))[0]) == ["pod_a", "validatingadmissionpolicy_a"]


def test_secrets_are_typed_and_only_exact_text_is_readable():
    text = hcl(doc("Secret", 'stringData: {plain: pear, accent: "e\\u0301"}\ndata: {coded: YQ==}'))
    assert 'binary_data = {\n    coded  = "YQ=="\n    plain  = base64encode("pear")\n    accent = "ZcyB"\n  }' in text


def test_a_secret_that_the_typed_resource_cannot_express_names_both_ways_on():
    text = doc("Secret", "stringData: {a: hunter2}", metadata="finalizers: [a.example/b]")
    assert all(way in refusal(text) for way in ("--secrets manifest", "--resource manifest,kubectl"))
    assert addresses(text, secrets="manifest") == ["kubernetes_manifest.secret_a"]
    assert addresses(text, resource="kubectl") == ["kubectl_manifest.secret_a"]


def test_the_provider_alias_reaches_every_block():
    text = hcl(
        doc("Pod") + doc("Secret", metadata="namespace: other") + doc("ConfigMap"),
        patches=fixture("scenarios/system-namespace.patch.yaml"),
        owner="Pod/a",
        retain=["ConfigMap"],
        provider="kubernetes.b",
        kubectl_provider="kubectl.b",
    )
    blocks = re.findall(r'^(?:resource|data) "(kube\w+?)_.*\n(.*)', text, re.M)
    assert len(blocks) == 6 and all(line == f"  provider = {provider}.b" for provider, line in blocks)
    assert "--kubectl-provider" in refusal(doc("Pod"), provider="kubernetes.b", resource="kubectl")


@pytest.mark.parametrize(
    ("text", "options", "expected", "version"),
    [
        (doc("Pod"), {}, 'id = "apiVersion=v1,kind=Pod,namespace=default,name=a"', "1.7"),
        (doc("Secret"), {}, 'id = "default/a"', "1.7"),
        (doc("Secret", name="'${n}'"), {"vars": ["n"]}, 'id = "default/${var.n}"', "1.7"),
        (doc("ClusterRole", name="a=b"), {}, "identity = {", "1.12"),
    ],
)
def test_import_blocks(text, options, expected, version):
    output = hcl(text, import_=True, **options)
    assert expected in output and f"Terraform >= {version}," in output


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("${name}", "var.name"),
        ("a-${ upper( name ) }-${HOME}", '"a-${upper(var.name)}-$${HOME}"'),
        ('${name=="a"?1:-2}', 'var.name == "a" ? 1 : -2'),
        ("${name:-other}", '"$${name:-other}"'),
        ("${join(name, other)}", '"$${join(name, other)}"'),
        ("$${name}", '"$${name}"'),
    ],
)
def test_only_expressions_over_declared_names_become_live(value, expected):
    assert f"      a = {expected}\n" in hcl(doc("ConfigMap", f"data:\n  a: {value}"), vars=["name"])


def test_variables_are_typed_and_sensitive_only_if_they_feed_a_secret():
    text = hcl(
        fixture("scenarios/operator-login.yaml") + deployment(spec="replicas: '${count_}'"),
        vars=["namespace", "password", "count_"],
    )
    assert 'variable "namespace" {\n  type = string\n}' in text
    assert 'variable "password" {\n  type      = string\n  sensitive = true\n}' in text
    assert 'variable "count_" {\n  type = number\n}' in text
    assert "admin = base64encode(var.password)" in text


def test_passes_leave_live_values_alone():
    text = deployment(container="resources: {limits: {cpu: '${cpu}'}}", metadata="labels: {'${cpu}': a}")
    assert "cpu = var.cpu" in hcl(text, vars=["cpu"]) and '(var.cpu) = "a"' in hcl(text, vars=["cpu"])
    assert notices(text, vars=["cpu"]) == ""


def test_flags_can_use_variables():
    [resource] = resources(doc("Pod"), vars=["env"], namespace="${env}", labels={"stage": "${env}"})
    assert resource["manifest"]["metadata"] == {
        "name": "a",
        "namespace": Expression.of("var.env"),
        "labels": {"stage": Expression.of("var.env")},
    }
    assert "not valid" in refusal(doc("Pod"), labels={"stage": "${env}"})


def test_template_syntax_that_stays_literal_is_reported():
    assert "literal-template" in notices(doc("ConfigMap", "data: {a: '%{ if name }x%{ endif }'}"), vars=["name"])


def test_retaining_an_object_but_not_its_namespace_warns():
    text = doc("Namespace", name="shop") + doc("Secret", metadata="namespace: shop")
    assert "retained-at-risk" in notices(text, retain=["Secret"])
    assert resources(doc("Pod", metadata="namespace: shop") + text, retain=["Namespace"])[0]["depends_on"] == [
        Expression.of("kubectl_manifest.namespace_shop")
    ]


def test_map_only_prints_bare_maps_and_secrets_too():
    assert hcl(doc("Secret", "stringData: {a: b}"), map_only=True).startswith('{\n  apiVersion = "v1"\n')


def test_the_header_keys_come_first_and_the_rest_keep_their_order():
    [resource] = resources("z: 1\nmetadata: {name: a}\nb: 2\nkind: Widget\napiVersion: shop.example/v1")
    assert list(resource["manifest"]) == ["apiVersion", "kind", "metadata", "z", "b"]
