"""Valid objects made from seeded choices, so that changing a few choices is an edit that a person might make."""

from collections.abc import Callable, Sequence
from random import Random
from typing import Any

GROUP = "edits.example"
_LABELS = {"app": "x"}
_RBAC = "rbac.authorization.k8s.io"


class Choices:
    """Remembers each choice by its name, until `edit` forgets some of them."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.made: dict[str, Any] = {}

    def edit(self, share: float) -> None:
        self.made = {name: choice for name, choice in self.made.items() if self.random.random() > share}

    def one(self, name: str, *options: Any) -> Any:
        return options[self.made.setdefault(name, self.random.randrange(len(options)))]

    def some(self, name: str, pool: Sequence[Any], least: int = 0) -> list[Any]:
        """In any order, so that an edit inserts, removes and reorders."""
        fresh = self.random.sample(range(len(pool)), self.random.randint(least, min(len(pool), 3)))
        return [pool[index] for index in self.made.setdefault(name, fresh)]


def _given(**members: Any) -> dict[str, Any]:
    return {key: value for key, value in members.items() if value not in (None, [])}


def _probe(pick: Choices, name: str) -> Any:
    handlers = [{"httpGet": {"port": 80}}, {"tcpSocket": {"port": 80}}, {"exec": {"command": ["a"]}}]
    handler = pick.one(name, None, None, *handlers, {"grpc": {"port": 90}})
    return handler and handler | _given(periodSeconds=pick.one(f"{name}.period", None, 5))


def _container(pick: Choices, owner: str, name: str) -> dict[str, Any]:
    key = f"{owner}.{name}"
    variables = [
        {"name": "A", "value": "1"},
        {"name": "POD", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}},
        {"name": "CPU", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu"}}},
        {"name": "KEY", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}},
    ]
    ports = [{"containerPort": 80}, {"containerPort": 53, "protocol": "UDP"}, {"containerPort": 90, "name": "grpc"}]
    return _given(
        name=name,
        image=pick.one(f"{key}.image", "app", "app:1", "app:2", "app:latest"),
        imagePullPolicy=pick.one(f"{key}.pull", None, None, "Never"),
        env=pick.some(f"{key}.env", variables),
        ports=pick.some(f"{key}.ports", ports),
        readinessProbe=_probe(pick, f"{key}.ready"),
        livenessProbe=_probe(pick, f"{key}.live"),
        lifecycle=pick.one(f"{key}.stop", None, {"preStop": {"httpGet": {"port": 80}}}),
        resources=pick.one(f"{key}.resources", None, {"limits": {"cpu": "1"}}, {"requests": {"memory": "1Gi"}}),
    )


def _template(pick: Choices, owner: str, **more: Any) -> dict[str, Any]:
    downward = {"items": [{"path": "a", "fieldRef": {"fieldPath": "metadata.name"}}]}
    sources = [
        {"emptyDir": {}},
        {"configMap": {"name": "c"}},
        {"secret": {"secretName": "s"}},
        {"hostPath": {"path": "/a"}},
        {"downwardAPI": downward},
        {"projected": {"sources": [{"serviceAccountToken": {"path": "t"}}, {"downwardAPI": downward}]}},
    ]
    volumes = [
        {"name": name, **pick.one(f"{owner}.volume.{name}", *sources)} for name in pick.some(f"{owner}.volumes", "uvw")
    ]
    spec = _given(
        containers=[_container(pick, owner, name) for name in pick.some(f"{owner}.containers", "abc", least=1)],
        volumes=volumes,
        serviceAccountName=pick.one(f"{owner}.account", None, "one", "two"),
        tolerations=pick.some(f"{owner}.tolerations", [{"key": "a", "operator": "Exists"}, {"key": "b", "value": "c"}]),
        **more,
    )
    annotations = pick.one(f"{owner}.annotations", None, {"a": "1"}, {"b": "2"})
    return {"metadata": _given(labels=_LABELS, annotations=annotations), "spec": spec}


def _workload(pick: Choices, kind: str, field: str, alternative: str, rolling: dict[str, Any]) -> dict[str, Any]:
    strategies = [{"type": alternative}, {"type": "RollingUpdate"}, {"rollingUpdate": rolling}]
    strategy = {field: pick.one(f"{kind}.strategy", None, *strategies)}
    return {"spec": _given(selector={"matchLabels": _LABELS}, template=_template(pick, kind), **strategy)}


def _service(pick: Choices, name: str) -> dict[str, Any]:
    service_type = pick.one(f"{name}.type", None, "ClusterIP", "NodePort", "LoadBalancer", "ExternalName")
    ports = [
        _given(
            name=port,
            port=pick.one(f"{name}.{port}.port", number, number + 1),
            targetPort=pick.one(f"{name}.{port}.target", None, None, "http", 9),
        )
        for port, number in pick.some(f"{name}.ports", [("a", 80), ("b", 90), ("c", 100)], least=1)
    ]
    is_exposed = service_type in ("NodePort", "LoadBalancer")
    spec = _given(
        type=service_type,
        selector=_LABELS,
        ports=ports,
        externalName="db.example" if service_type == "ExternalName" else None,
        externalTrafficPolicy=pick.one(f"{name}.traffic", None, "Local") if is_exposed else None,
        sessionAffinity=pick.one(f"{name}.affinity", None, "ClientIP") if service_type != "ExternalName" else None,
    )
    return {"spec": spec}


def _binding(pick: Choices) -> dict[str, Any]:
    subjects = [
        {"kind": "User", "name": "u"},
        {"kind": "Group", "name": "g"},
        {"kind": "ServiceAccount", "name": "a", "namespace": "default"},
    ]
    role = {"apiGroup": _RBAC, "kind": "ClusterRole", "name": pick.one("binding.role", "view", "edit")}
    return _given(roleRef=role, subjects=pick.some("binding.subjects", subjects))


def _role(pick: Choices) -> dict[str, Any]:
    rules = [{"apiGroups": [""], "resources": [name], "verbs": ["get"]} for name in ("pods", "secrets")]
    return _given(rules=pick.some("role.rules", [*rules, rules[0] | {"resourceNames": ["a"]}]))


def _network_policy(pick: Choices) -> dict[str, Any]:
    rules = [{}, {"ports": [{"port": 80}]}, {"ports": [{"port": 53, "protocol": "UDP"}, {"port": 53}]}]
    return {"spec": _given(podSelector={}, ingress=pick.some("in", rules), egress=pick.some("out", rules))}


def _autoscaler(pick: Choices) -> dict[str, Any]:
    metrics = [
        {"type": "Resource", "resource": {"name": "memory", "target": {"type": "AverageValue", "averageValue": "1Gi"}}},
        {"type": "Pods", "pods": {"metric": {"name": "a"}, "target": {"type": "AverageValue", "averageValue": "1"}}},
    ]
    behaviours = [{"scaleDown": {"stabilizationWindowSeconds": 9}}, {"scaleUp": {"selectPolicy": "Min"}}]
    spec = _given(
        scaleTargetRef={"apiVersion": "apps/v1", "kind": "Deployment", "name": "other"},
        maxReplicas=3,
        metrics=pick.some("metrics", metrics),
        behavior=pick.one("behaviour", None, *behaviours),
    )
    return {"spec": spec}


def _webhooks(pick: Choices) -> dict[str, Any]:
    clients = [{"url": "https://127.0.0.1:1"}, {"service": {"namespace": "default", "name": "a"}}]
    rules = [{"apiGroups": ["none.example"], "apiVersions": ["*"], "operations": ["*"], "resources": ["*"]}]
    webhooks = [
        _given(
            name=f"{name}.{GROUP}",
            admissionReviewVersions=["v1"],
            sideEffects="None",
            clientConfig=pick.one(f"hook.{name}.client", *clients),
            failurePolicy=pick.one(f"hook.{name}.failure", None, "Ignore"),
            namespaceSelector=pick.one(f"hook.{name}.selector", None, {"matchLabels": _LABELS}),
            rules=pick.some(f"hook.{name}.rules", [*rules, rules[0] | {"scope": "Cluster"}]),
        )
        for name in pick.some("hooks", "abc", least=1)
    ]
    return {"webhooks": webhooks}


def _route(pick: Choices) -> dict[str, Any]:
    rules = [{"redirect": {"to": "/a"}}, {"backend": {"name": "a"}}, {"backend": {"name": "b", "weight": 5}}]
    retry = pick.one("retry", None, {}, {"attempts": 1})
    return {"spec": _given(host="a", rules=pick.some("rules", rules), retry=retry)}


def _struct(**properties: Any) -> dict[str, Any]:
    return {"type": "object", "properties": properties}


def route_crd() -> dict[str, Any]:
    text = {"type": "string"}
    rule = _struct(
        redirect=_struct(to=text, code={"type": "integer", "default": 302}),
        backend=_struct(name=text, weight={"type": "integer", "default": 1}),
    )
    retry = _struct(
        attempts={"type": "integer", "default": 3}, codes={"type": "array", "items": text, "default": ["a"]}
    )
    schema = _struct(spec=_struct(host=text, rules={"type": "array", "items": rule}, retry=retry))
    version = {"name": "v1", "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    spec = {
        "group": GROUP,
        "scope": "Namespaced",
        "names": {"kind": "Route", "plural": "routes"},
        "versions": [version],
    }
    header = {"apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition"}
    return header | {"metadata": {"name": f"routes.{GROUP}"}, "spec": spec}


_BUILDERS: list[tuple[str, str, Callable[[Choices], dict[str, Any]]]] = [
    ("apps/v1", "Deployment", lambda pick: _workload(pick, "deploy", "strategy", "Recreate", {"maxSurge": 2})),
    ("apps/v1", "DaemonSet", lambda pick: _workload(pick, "ds", "updateStrategy", "OnDelete", {"maxUnavailable": 2})),
    ("apps/v1", "StatefulSet", lambda pick: _workload(pick, "sts", "updateStrategy", "OnDelete", {"partition": 1})),
    (
        "batch/v1",
        "Job",
        lambda pick: {"spec": {"suspend": True, "template": _template(pick, "job", restartPolicy="Never")}},
    ),
    ("batch/v1", "CronJob", lambda pick: {"spec": _cron_job(pick)}),
    ("v1", "Service", lambda pick: _service(pick, "first")),
    ("v1", "Service", lambda pick: _service(pick, "second")),
    ("v1", "ConfigMap", lambda pick: _given(immutable=True, data=dict.fromkeys(pick.some("keys", "abc", 1), "a"))),
    (f"{_RBAC}/v1", "Role", _role),
    (f"{_RBAC}/v1", "RoleBinding", _binding),
    ("networking.k8s.io/v1", "NetworkPolicy", _network_policy),
    ("autoscaling/v2", "HorizontalPodAutoscaler", _autoscaler),
    ("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", _webhooks),
    (f"{GROUP}/v1", "Route", _route),
]


def _cron_job(pick: Choices) -> dict[str, Any]:
    job = {"spec": {"template": _template(pick, "cron", restartPolicy="Never")}}
    return {"schedule": "0 0 1 1 *", "suspend": True, "jobTemplate": job}


def objects(pick: Choices, prefix: str) -> list[dict[str, Any]]:
    return [
        {"apiVersion": api_version, "kind": kind, "metadata": {"name": f"{prefix}-{index}"}, **build(pick)}
        for index, (api_version, kind, build) in enumerate(_BUILDERS)
    ]
