import pytest

from manifest2hcl.cluster.field_sets import undeclared, union

PORT = 'k:{"port":80,"protocol":"TCP"}'
ENV = {"f:env": {".": {}, 'k:{"name":"A"}': {".": {}, "f:name": {}, "f:value": {}}}}


def test_a_union_has_the_fields_of_all():
    first, second = {"f:data": {"f:a": {}}}, {"f:data": {"f:b": {}}, "f:type": {}}
    assert union([first, second]) == {"f:data": {"f:a": {}, "f:b": {}}, "f:type": {}}
    assert first == {"f:data": {"f:a": {}}}


def test_a_field_stays_owned_when_members_join_it():
    assert union([{"f:data": {}}, {"f:data": {"f:a": {}}}]) == {"f:data": {".": {}, "f:a": {}}}


@pytest.mark.parametrize(
    ("fields", "live", "declared", "paths"),
    [
        (
            {"f:data": {".": {}, "f:a": {}, "f:b.c": {}}},
            {"data": {"a": "1", "b.c": ""}},
            {},
            [".data.a", '.data["b.c"]'],
        ),
        ({"f:data": {"f:a": {}}}, {"data": {"a": "edited"}}, {"data": {"a": "1"}}, []),
        ({"f:paused": {}}, {"paused": False}, {}, [".paused"]),
        ({"f:stringData": {"f:a": {}}}, {"data": {"a": "YQ=="}}, {}, []),
        (ENV, {"env": [{"name": "A", "value": "1"}]}, {"env": [{"name": "B"}]}, [".env[name=A]"]),
        (ENV, {"env": [{"name": "A", "value": "1"}]}, {"env": [{"name": "B"}, {"name": "A"}]}, [".env[name=A].value"]),
        ({"f:ports": {PORT: {".": {}}}}, {"ports": [{"port": 80, "protocol": "TCP"}]}, {"ports": [{"port": 80}]}, []),
        ({"f:finalizers": {'v:"a"': {}}}, {"finalizers": ["b", "a"]}, {"finalizers": ["b"]}, ['.finalizers["a"]']),
    ],
)
def test_what_an_apply_would_drop(fields, live, declared, paths):
    assert list(undeclared(fields, {}, live, declared, declared)) == paths


def test_a_default_comes_back_and_another_value_does_not():
    fields, defaulted = {"f:replicas": {}}, {"replicas": 1}
    assert list(undeclared(fields, {}, {"replicas": 1}, {}, defaulted)) == []
    assert list(undeclared(fields, {}, {"replicas": 3}, {}, defaulted)) == [".replicas"]


def test_what_a_controller_shares_stays():
    assert list(undeclared({"f:replicas": {}}, {"f:replicas": {}}, {"replicas": 3}, {}, {})) == []
