import pytest

from manifest2hcl.core.expressions import Expression
from tests.support import UID, crd, doc, fixture, hcl, notices, objects, only, refusal, resources

OWNER = doc("ConfigMap", name="boss", metadata="namespace: shop")
CHILD = doc("Pod", metadata="namespace: shop")
LOOKUP = Expression.of("tostring(data.kubernetes_resource.configmap_shop_boss.object.metadata.uid)")


def owned_by(*references, kind="Pod"):
    return doc(kind, metadata=f"namespace: shop, ownerReferences: [{', '.join(references)}]")


def reference(name, more=""):
    return f"{{apiVersion: v1, kind: ConfigMap, name: {name}, uid: {UID}, {more}}}"


def references(text, **options):
    return [item["manifest"]["metadata"].get("ownerReferences") for item in resources(text, **options)]


def test_an_owner_in_the_input_is_looked_up_after_it_exists():
    expected = {"apiVersion": "v1", "kind": "ConfigMap", "name": "boss", "uid": LOOKUP}
    assert references(OWNER + CHILD, owner="configmap/boss") == [None, [expected]]
    assert "depends_on = [kubernetes_manifest.configmap_shop_boss]" in hcl(OWNER + CHILD, owner="ConfigMap/boss")


def test_an_existing_owner_is_looked_up_in_the_children_s_namespace():
    text = hcl(CHILD, owner="Workspace.v1alpha2.app.terraform.io/demo")
    assert 'api_version = "app.terraform.io/v1alpha2"' in text and "workspace_shop_demo" in text
    assert "depends_on" not in text


def test_an_owner_whose_crd_hides_its_uid_is_refused():
    assert "metadata: {type: object}" in refusal(CHILD, owner="Widget/demo", crds=crd())


def test_an_outside_owner_of_unknown_version_is_refused():
    assert "Kind.VERSION.GROUP" in refusal(CHILD, owner="Workspace/demo")


def test_a_typed_or_retained_owner_gives_its_own_uid():
    text = doc("Secret", name="boss", metadata="namespace: shop") + CHILD
    assert "= kubernetes_secret_v1.secret_shop_boss.metadata[0].uid" in hcl(text, owner="Secret/boss")
    assert "= kubectl_manifest.secret_shop_boss.uid" in hcl(text, owner="Secret/boss", retain=["Secret"])


def test_children_that_cannot_have_the_owner_are_passed_over_by_name():
    text = doc("Widget", name="boss", metadata="namespace: shop") + crd() + doc("Namespace", name="shop")
    text += doc("ClusterRole") + doc("Pod", metadata="namespace: other")
    assert references(text, owner="Widget/boss") == [None] * 5
    assert (
        "Widget/shop/boss, CustomResourceDefinition/widgets.shop.example, Namespace/shop, ClusterRole/a, Pod/other/a"
        in (notices(text, owner="Widget/boss"))
    )


def test_existing_references_stay_and_none_is_doubled():
    options = {"owner": "ConfigMap/boss", "controller": True, "block_owner_deletion": True}
    [[other, boss]] = references(owned_by(reference("other"), reference("boss")), **options)
    assert (other["name"], boss["uid"], boss["controller"], boss["blockOwnerDeletion"]) == ("other", LOOKUP, True, True)


def test_two_controllers_are_an_error():
    text = owned_by(reference("other", "controller: true"))
    assert "two controllers" in refusal(text, owner="ConfigMap/boss", controller=True)


def test_owners_in_a_circle_are_an_error():
    second = doc("ConfigMap", name="b", metadata=f"namespace: shop, ownerReferences: [{reference('a')}]")
    assert "illegal-owner" in refusal(owned_by(reference("b"), kind="ConfigMap") + second)


def test_yaml_needs_a_real_uid():
    assert "--owner-uid" in refusal(OWNER + CHILD, owner="ConfigMap/boss", to="yaml")
    assert only(CHILD, owner="ConfigMap/boss", owner_uid=UID)["metadata"]["ownerReferences"][0]["uid"] == UID
    exported = doc("ConfigMap", name="boss", metadata=f"namespace: shop, uid: {UID}")
    assert objects(exported + CHILD, owner="ConfigMap/boss")[1]["metadata"]["ownerReferences"][0]["uid"] == UID


@pytest.mark.parametrize("to", ["hcl", "yaml", "json"])
def test_a_stale_uid_is_never_emitted(to):
    text = fixture("exports/stale-owner-uid.yaml")
    assert "00000000" not in hcl(text, to=to)
    assert ("dropped-owner" in notices(text, to=to)) == (to != "hcl")
