"""What format 2 wrote, and the state made from it, take the new output with nothing replaced or restarted."""

import pytest

from tests.support import FIXTURES, fixture

pytestmark = pytest.mark.stack
INPUT = FIXTURES / "format-2/input.yml"


def test_each_sentence_and_a_handover_carry_over(new_module, cluster):
    def lives():
        items = cluster.get("-n", "stored", "-f", str(INPUT))["items"]
        return [(item["metadata"]["uid"], item.get("spec"), item.get("data")) for item in items]

    cluster.kubectl("create", "namespace", "stored")
    module = new_module(cluster)
    module.write(fixture("format-2/typed.tf"))
    module.must("apply", "-auto-approve")
    before = lives()
    assert module.convert(INPUT, "-n", "stored", "--resource=typed") == ""
    assert " 0 added" in module.settle() and lives() == before
    # This state has never seen the handover that the old output holds.
    module.write(fixture("format-2/handed-over.tf"))
    module.convert(INPUT, "-n", "stored", "--name-template=new_{{ default }}")
    module.settle()
    assert [life[0] for life in lives()] == [life[0] for life in before]


def test_a_chart_runs_no_hook_and_keeps_its_secret(new_module, cluster):
    def lives(kinds):
        found = cluster.get(kinds, "-n", "stored-chart") or {"items": []}
        return {item["metadata"]["uid"]: item.get("data") for item in found["items"]}

    def convert(version):
        module.convert("--helm", FIXTURES / "charts/hooks" / version, "--release=app", "-n", "stored-chart")
        return module.settle()

    cluster.kubectl("create", "namespace", "stored-chart")
    module = new_module(cluster)
    module.write(fixture("format-2/chart.tf"))
    module.must("apply", "-auto-approve")
    secrets = lives("secrets")
    assert "job_migrate[0]: Creating" not in convert("old") and not lives("jobs")
    assert "job_migrate[0]: Creating" in convert("new") and lives("secrets") == secrets
