"""Tables for kube/. The real server confirms the rows of tests/refused.py in tests/stack/test_refusals.py."""

import pytest

from manifest2hcl.kube import table
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.formats import allowed_by
from manifest2hcl.kube.names import entry_problem, name_problem
from manifest2hcl.kube.quantity import amount, canonical
from manifest2hcl.kube.shapes import from_schema
from manifest2hcl.kube.value_problems import constraint_problems
from tests.support import doc, found_rules, notices, only, pod_spec


@pytest.mark.parametrize(
    ("group", "kind", "name", "is_valid"),
    [
        ("", "Service", "3scale", False),
        ("", "Service", "scale3", True),
        ("", "Service", "a.b", False),
        ("", "Namespace", "3scale", True),
        ("", "ConfigMap", "a.b", True),
        ("", "ConfigMap", "a" * 254, False),
        ("", "ConfigMap", "Upper", False),
        ("apps", "StatefulSet", "a.b", False),
        ("apps", "Deployment", "a.b", True),
        ("batch", "Job", "a" * 63, True),
        ("batch", "Job", "a" * 64, False),
        ("batch", "CronJob", "a" * 52, True),
        ("batch", "CronJob", "a" * 53, False),
        ("rbac.authorization.k8s.io", "Role", "system:Reader", True),
        ("rbac.authorization.k8s.io", "Role", "a/b", False),
        ("user.openshift.io", "Group", "Platform_Admins", True),
        ("shop.example", "Event", "Upper", False),
    ],
)
def test_names(group, kind, name, is_valid):
    assert (name_problem(group, kind, name) is None) == is_valid


@pytest.mark.parametrize(
    ("section", "key", "value", "is_valid"),
    [
        ("labels", "app.kubernetes.io/name", "web_1.2", True),
        ("labels", "app", "", True),
        ("labels", "app", "a b", False),
        ("labels", "app", "a" * 64, False),
        ("labels", "Shop.example/app", "a", False),
        ("annotations", "Shop.example/app", None, True),
        ("annotations", "a/b/c", None, False),
    ],
)
def test_labels_and_annotations(section, key, value, is_valid):
    assert (entry_problem(section, key, value) is None) == is_valid


@pytest.mark.parametrize(
    ("text", "spelled", "size"),
    [
        ("0.5", "500m", 0.5),
        ("1000m", "1", 1),
        ("1024Mi", "1Gi", 2**30),
        ("1.5Gi", "1536Mi", 1.5 * 2**30),
        ("1000", "1k", 1000),
        ("129e6", "129e6", 129_000_000),
        ("0Gi", "0", 0),
        ("-1", "-1", -1),
        ("1GB", None, None),
        ("", None, None),
    ],
)
def test_quantities(text, spelled, size):
    assert (canonical(text), amount(text)) == (spelled, size)


@pytest.mark.parametrize(
    ("spelling", "accepted", "refused"),
    [
        ("TCP|UDP", ["TCP"], ["tcp", "SCTP"]),
        ("1..65535", [1, 65535], [0, 65536]),
        ("0..", [0, 2**40], [-1]),
        ("@port", [80, "http", "h2c"], [0, "80", "a--b", "a" * 16, "HTTP"]),
        ("@count-or-share", [0, "25%"], [-1, "25", "%"]),
        ("@host", ["a.example", "*.a.example"], ["a.*.example", "A.example"]),
        ("@data-key", ["a_B.c", ".env"], ["a/b", "..a", "."]),
        ("@cidr", ["10.0.0.0/8", "fd00::/64"], ["10.0.0.0", "10.0.0.0/33", "256.0.0.0/8"]),
    ],
)
def test_formats(spelling, accepted, refused):
    assert [value for value in accepted + refused if allowed_by(spelling).accepts(value)] == accepted


@pytest.mark.parametrize(
    ("schema", "value", "count"),
    [
        ({"type": "integer", "minimum": 1}, 0, 1),
        ({"type": "integer", "minimum": 1}, 1, 0),
        ({"type": "string", "pattern": "^a", "maxLength": 1}, "bb", 2),
        ({"type": "object", "required": ["a"], "properties": {"a": {"type": "string"}}}, {}, 1),
        ({"type": "object", "required": ["a"], "properties": {"a": {"type": "string", "default": "x"}}}, {}, 0),
    ],
)
def test_constraints_of_a_schema(schema, value, count):
    assert len(list(constraint_problems(value, from_schema(schema)))) == count


# From the release notes of Kubernetes.
@pytest.mark.parametrize(
    ("struct", "field", "first_known", "first_on"),
    [
        ("core.v1.ServiceSpec", "trafficDistribution", "1.30", "1.31"),
        ("core.v1.SecurityContext", "appArmorProfile", "1.30", "1.30"),
        ("core.v1.PodSpec", "hostUsers", "1.29", "1.33"),
        ("core.v1.PodSpec", "resources", "1.32", "1.34"),
        ("core.v1.Container", "restartPolicy", "1.29", "1.29"),
        ("batch.v1.JobSpec", "managedBy", "1.30", "1.32"),
    ],
)
def test_fields_by_version(struct, field, first_known, first_on):
    shapes = {version: table.of(version).shape(struct).fields.get(field) for version in table.VERSIONS}
    assert [version for version, shape in shapes.items() if shape] == _since(first_known)
    assert [version for version, shape in shapes.items() if shape and not shape.gated] == _since(first_on)


def _since(first):
    return [version for version in table.VERSIONS if version >= first]


@pytest.mark.parametrize("version", table.VERSIONS)
def test_every_struct_of_a_version_is_there(version):
    facts = table.of(version)
    seen, queue = set(), [facts.shape(known.struct) for versions in facts.kinds.values() for known in versions.values()]
    while queue:
        if (shape := queue.pop()) not in seen:
            seen.add(shape)
            assert shape.fields or shape.kind != "struct", shape.name
            queue += [*shape.fields.values(), *filter(None, [shape.member])]


def test_catalogs_of_two_versions_live_side_by_side():
    old, new = Catalog([], "1.29"), Catalog([])
    schema = ("flowcontrol.apiserver.k8s.io", "FlowSchema")
    assert [len(catalog.table.kinds[schema]) for catalog in (old, new)] == [2, 1]


@pytest.mark.parametrize(
    ("api_version", "kind", "rule"),
    [
        ("batch/v1beta1", "CronJob", "removed-api"),
        ("batch/v2alpha1", "CronJob", "removed-api"),
        ("extensions/v1beta1", "Ingress", "removed-api"),
        ("autoscaling/v2beta2", "HorizontalPodAutoscaler", "removed-api"),
        ("v1", "Deployment", "removed-api"),
        ("apps/v2", "Deployment", "unknown-version"),
        ("apps/v2alpha1", "Deployment", "unknown-version"),
        ("admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", "unknown-version"),
        ("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy", "feature-gate"),
    ],
)
def test_a_version_that_is_not_served(api_version, kind, rule):
    assert found_rules(doc(kind, api_version=api_version), ignore=["missing-namespace", "unknown-scope"]) == [rule]


def test_a_future_version_is_normalised_and_keeps_its_new_fields():
    container = "resources: {limits: {cpu: 0.5}}, env: [], comingSoon: {count: 0}"
    text = doc("Deployment", f"spec: {{template: {{spec: {pod_spec(container)}}}}}", api_version="apps/v2alpha1")
    [written] = only(text)["spec"]["template"]["spec"]["containers"]
    assert written == {
        "name": "main",
        "image": "press",
        "resources": {"limits": {"cpu": "500m"}},
        "comingSoon": {"count": 0},
    }
    assert "unknown-version" in notices(text)
    assert "no longer" not in notices(text) and "comingSoon" not in notices(text)
