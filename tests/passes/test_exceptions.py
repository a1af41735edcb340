"""Objects for which the usual treatment of their kind would be wrong."""

import pytest

from tests.support import UID, crd, doc, objects, only, resources

EXPORT = f"uid: {UID}"


def test_an_exported_job_keeps_a_selector_that_its_author_wrote():
    spec = {"manualSelector": True, "selector": {"matchLabels": {"job-name": "a"}}}
    assert only(doc("Job", f"spec: {spec}", metadata=EXPORT))["spec"] == spec


@pytest.mark.parametrize(("spec", "kinds"), [("{selector: {a: b}}", ["Service"]), ("{}", ["Service", "Endpoints"])])
def test_exported_endpoints_stay_if_their_service_selects_no_pods(spec, kinds):
    text = doc("Service", f"spec: {spec}", metadata=EXPORT) + doc("Endpoints", metadata=EXPORT)
    assert [item["kind"] for item in objects(text)] == kinds


def test_a_load_balancer_with_local_traffic_lets_the_server_choose_its_health_check_port():
    [service] = resources(
        doc("Service", "spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 1}]}")
    )
    assert service["manifest"]["spec"]["healthCheckNodePort"] == 0
    assert "spec.healthCheckNodePort" in service["computed_fields"]


def test_a_default_that_an_autoscaler_may_own_is_not_written_out():
    schema = "{type: object, properties: {replicas: {type: integer, default: 1}, size: {type: integer, default: 2}}}"
    definition = crd(schema).replace("served:", "subresources: {scale: {specReplicasPath: .spec.replicas}}, served:")
    [widget] = resources(doc("Widget", "spec: {}"), crds=definition)
    assert widget["manifest"]["spec"] == {"size": 2}
