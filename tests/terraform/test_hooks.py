"""Hooks and kept objects, in a chart that was rendered elsewhere."""

import pytest

from tests.support import blocks, crd, deployment, doc, hcl, notices, pod_spec, write
from tests.terraform.test_keeping import sync
from tests.terraform.test_ordering import edges
from tests.terraform.test_regenerating import released, targets

KEPT = doc("PersistentVolumeClaim", metadata="annotations: {helm.sh/resource-policy: keep}")
FROM_CRDS = crd().replace("---\n", "---\n# Source: shop/crds/widgets.yaml\n")


def hook(name, events, weight=0, kind="Job"):
    body = f"spec: {{template: {{spec: {pod_spec(more='restartPolicy: Never')}}}}}" if kind == "Job" else ""
    return doc(kind, body, name, f"annotations: {{helm.sh/hook: '{events}', helm.sh/hook-weight: '{weight}'}}")


def counts(output):
    jobs = [block for block in blocks(output, "resource") if block.labels[1].startswith("job_")]
    return {
        block.labels[1]: str(block.attributes.get("count", "")).partition("release_chart ")[2][:-9] for block in jobs
    }


def test_hooks_run_by_weight_and_then_by_name_around_the_other_objects():
    text = hook("b", "pre-install", 2) + hook("z", "pre-install", -1) + hook("a", "pre-upgrade", 2)
    text += hook("last", "post-install") + hook("m", "pre-install", -1, "ServiceAccount") + deployment()
    assert edges(hcl(text)) == {
        "serviceaccount_m": [],
        "job_z": ["serviceaccount_m"],
        "job_a": ["job_z"],
        "job_b": ["job_a"],
        "deployment_a": ["job_b"],
        "job_last": ["deployment_a"],
    }
    assert notices(text) == ""


def test_each_hook_exists_only_when_it_is_due():
    text = hook("a", "pre-install") + hook("b", "post-upgrade") + hook("c", "pre-install,pre-upgrade") + deployment()
    assert counts(hcl(text)) == {"job_a": '== "install"', "job_b": '== "upgrade"', "job_c": ""}
    assert counts(hcl(text, import_=True))["job_c"] == '!= "takeover"'


@pytest.mark.parametrize(
    ("events", "second"), [("post-install,pre-upgrade", "job_a_run2"), ("pre-upgrade,post-upgrade", "job_a_post")]
)
def test_a_hook_on_both_sides_is_two_resources(convert, events, second):
    text = hook("a", events) + deployment()
    assert edges(convert(text).output) == {"job_a": [], "deployment_a": ["job_a"], second: ["deployment_a"]}
    assert convert(text, "--check").returncode == 0


def test_a_hook_that_copies_an_object_makes_that_object_come_first():
    text = hook("a", "pre-install", -1, "ServiceAccount") + doc("ServiceAccount") + hook("b", "pre-install")
    assert edges(hcl(text)) == {"serviceaccount_a": [], "job_b": ["serviceaccount_a"]}


def test_the_digest_follows_every_object_of_the_release():
    def digest(text):
        return blocks(hcl(hook("a", "pre-upgrade") + text))[0].attributes["triggers_replace"]

    assert digest(deployment()) == digest(deployment()) != digest(deployment(spec="replicas: 2"))


def test_hooks_that_come_with_an_upgrade_ask_whether_the_release_is_live(convert):
    convert(deployment())
    for _ in range(2):
        output = convert(deployment() + hook("a", "pre-upgrade")).output
        assert 'deployment_a.objects) > 0 ? "upgrade" : "install"' in output


def test_a_typed_service_does_not_spread_its_guard_to_a_hook(convert):
    service, migration = doc("Service", "spec: {ports: [{port: 80}]}"), hook("a", "pre-upgrade")
    assert "kubernetes_service_v1" not in hcl(service + migration, resource="typed").replace(
        "Not typed: kubernetes_service_v1", ""
    )
    convert(service, "--resource=typed")
    output = convert(service + migration, "--resource=typed").output
    assert blocks(output, "resource", "kubernetes_service_v1") and edges(output)["service_a"] == []


@pytest.mark.parametrize("text", [KEPT, FROM_CRDS])
def test_what_helm_keeps_is_protected_and_let_go(convert, text):
    assert "prevent_destroy = true" in hcl(text) and "apply_only" in hcl(text, resource="manifest,kubectl")
    assert "prevent_destroy" not in hcl(text, retain=False) and "prevent_destroy" not in hcl(crd())
    convert(text + deployment())
    result = convert(deployment())
    assert result.returncode == 0 and "destroy = false" in result.output


def test_catching_up_after_a_takeover_runs_no_hook_and_still_imports_helm_s_job(convert):
    text = deployment() + hook("a", "pre-install,pre-upgrade")
    convert(text, "--import")
    for flags in (["--caught-up"], [], ["--caught-up"]):
        output = convert(text, *flags).output
        assert counts(output) == {"job_a": '!= "takeover"'}
        assert targets(output, "import", "to") == ["kubernetes_job_v1.job_a[0]"]


@pytest.mark.parametrize("flags", [[], ["--import"]])
def test_the_first_hooks_ask_about_an_object_that_was_there_before(convert, flags):
    convert(deployment(name="old") + doc("Service"), *flags)
    for _ in range(2):
        output = convert(deployment(name="new") + doc("Service") + hook("a", "pre-upgrade"), *flags).output
        assert 'length(data.kubernetes_resources.service_a.objects) > 0 ? "upgrade"' in output


def test_a_renamed_conversion_remembers_its_release(tmp_path):
    sync(tmp_path, {"old": ""}, old=deployment())
    sync(tmp_path, {"old": ""}, old=deployment() + hook("a", "pre-upgrade"))
    sync(tmp_path, {"new": ""}, new=deployment() + hook("a", "pre-upgrade"))
    assert '? "upgrade" : "install"' in (tmp_path / "new.tf").read_text()


def test_a_release_keeps_its_blocks_when_its_namesake_gains_hooks(tmp_path):
    conversions = {"a": "", "b": ""}
    sync(tmp_path, conversions, a=deployment(), b=hook("b", "pre-upgrade"))
    before = (tmp_path / "b.tf").read_text()
    assert sync(tmp_path, conversions, a=deployment() + hook("a", "pre-upgrade")).returncode == 1
    assert (tmp_path / "b.tf").read_text() == before


def test_a_job_that_becomes_a_hook_keeps_its_trigger(convert):
    convert(hook("a", "pre-upgrade").replace("helm.sh/", "example.com/"))
    for _ in range(2):
        output = convert(hook("a", "pre-upgrade")).output
        assert "replace_triggered_by = [terraform_data.job_a, terraform_data.release_chart]" in output


def test_a_hook_that_becomes_a_plain_job_keeps_its_type(convert):
    convert(hook("a", "pre-upgrade"))
    for _ in range(2):
        result = convert(hook("a", "pre-upgrade").replace("helm.sh/", "example.com/"))
        assert result.returncode == 0 and blocks(result.output, "resource", "kubernetes_job_v1")


def test_a_secret_that_an_install_made_is_let_go(convert):
    convert(deployment() + hook("a", "pre-install", kind="Secret"))
    assert released(convert(deployment()).output) == ["kubernetes_secret_v1.secret_a"]


@pytest.mark.parametrize("first", [[], ["--import"]])
def test_the_run_after_an_install_hook_s_first_changes_nothing(convert, first):
    text = hook("a", "pre-install", kind="Secret") + doc("Service", "spec: {ports: [{port: 80}]}")
    if first:
        convert(text, "--resource=typed", *first)
    assert convert(text, "--resource=typed").output == convert(text, "--resource=typed").output


def test_a_takeover_does_not_pass_to_a_conversion_that_has_none_of_its_objects(tmp_path):
    sync(tmp_path, {"a": "", "b": ""}, a=doc("ConfigMap"), b=deployment())
    removal = '# manifest2hcl: {"helm": true}\nremoved {\n  from = helm_release.b\n}\n'
    before = (tmp_path / "a.tf").read_text()
    write(tmp_path, {"b.tf": f"{(tmp_path / 'b.tf').read_text()}\n{removal}"})
    sync(tmp_path, {"a": "", "c": ""}, c=deployment())
    assert targets((tmp_path / "c.tf").read_text(), "removed", "from") == ["helm_release.b"]
    assert sync(tmp_path, {"a": ""}).returncode == 1 and (tmp_path / "a.tf").read_text() == before
