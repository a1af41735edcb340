import pytest

from manifest2hcl.cluster.rewrites import rewrites_in, uncovered, unforeseen
from manifest2hcl.core.values import show_path
from manifest2hcl.kube.catalog import Catalog

POD = Catalog([]).lookup("v1", "Pod").shape
REQUESTS = "spec.containers[0].resources.requests"


def pod(**container):
    spec = {"containers": [{"name": "a", "image": "a", **container}]}
    return {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}


def requests(**amounts):
    return pod(resources={"requests": amounts})


def fields(rewrites):
    return [show_path(rewrite.field) for rewrite in rewrites]


@pytest.mark.parametrize(
    ("sent", "stored", "expected"),
    [
        (pod(), pod(imagePullPolicy="Always", env=[{"name": "A"}]), []),
        (pod(), pod(image="b"), ["spec.containers[0].image"]),
        (pod(tty=False), pod(), ["spec.containers[0].tty"]),
        (pod(args=["a"]), pod(args=["a", "b"]), ["spec.containers[0].args"]),
        (requests(cpu="1"), requests(cpu="2"), [REQUESTS]),
        (requests(cpu="1"), requests(cpu="1", memory="1"), [REQUESTS]),
        (requests(cpu="1"), pod(), [REQUESTS]),
    ],
)
def test_what_counts_as_a_rewrite(sent, stored, expected):
    assert fields(rewrites_in(sent, stored, POD)) == expected


@pytest.mark.parametrize(
    ("listed", "is_covered"),
    [
        ("spec", True),
        ("spec.containers[*].resources", True),
        (f'{REQUESTS}["memory"]', True),
        ("spec.containers[1].resources", False),
        ("spec.containers[*].resources.limits", False),
        ("spec[", False),
    ],
)
def test_what_computed_fields_covers(listed, is_covered):
    found = list(rewrites_in(requests(cpu="1"), requests(cpu="1", memory="1"), POD))
    assert uncovered(found, [listed]) == ([] if is_covered else found)


def test_what_convert_provides_for_is_not_reported():
    sent, stored = pod(), pod(image="b")
    sent["spec"]["tolerations"], stored["spec"]["tolerations"] = [{"key": "a"}], [{"key": "a"}, {"key": "b"}]
    assert fields(unforeseen(list(rewrites_in(sent, stored, POD)), sent)) == ["spec.containers[0].image"]
