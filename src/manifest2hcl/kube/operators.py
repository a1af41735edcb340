"""What widely used operators change in the objects that they are given.

A row was read in the operator's source at the commit named. Where that release no longer rewrites the field, the row
stays for the earlier ones that users report it of. It costs only the drift detection of that one field.
"""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from manifest2hcl.kube.kinds import ADMISSION
from manifest2hcl.kube.quantity import canonical


def _any_value(_: Any) -> bool:
    return True


def _zero(value: Any) -> bool:
    """Go's omitempty drops it."""
    return not value


def _duration(value: Any) -> bool:
    """Go writes 2160h as 2160h0m0s."""
    return not re.fullmatch(r"([1-9]\d*h[1-5]?\dm|(?!0)[1-5]?\dm)?[1-5]?\ds|Never", str(value))


def _quantity(value: Any) -> bool:
    return type(value) is not str or canonical(value) != value


def _quantities(value: Any) -> bool:
    return not isinstance(value, dict) or any(map(_quantity, value.values()))


class Rewrites(NamedTuple):
    source: str
    # By path, whether a value there is changed. `*` is any list element.
    fields: dict[str, Callable[[Any], bool]]
    # Whether the operator's own write makes it the field's owner. A webhook's does not.
    takes_over: bool = False


_AKS = Rewrites(
    "AKS, whose source is not public: users report that it adds an expression that exempts kube-system",
    {"webhooks.*.namespaceSelector.matchExpressions": _any_value},
)
REWRITES = {
    "Certificate.cert-manager.io": Rewrites(
        "cert-manager 2d0d7f7, pkg/apis/certmanager/v1/types_certificate.go; only earlier webhooks mutate the kind",
        {"spec.duration": _duration, "spec.renewBefore": _duration, "spec.isCA": _zero},
    ),
    "Cluster.postgresql.cnpg.io": Rewrites(
        "cloudnative-pg a95a534, api/v1/cluster_defaults.go, through its mutating webhook",
        {
            "spec.postgresql.parameters": _any_value,
            "spec.monitoring.customQueriesConfigMap": _any_value,
            "spec.monitoring.customQueriesSecret": _any_value,
            "spec.plugins": _any_value,
            "spec.resources.limits": _quantities,
            "spec.resources.requests": _quantities,
        },
    ),
    "ExternalSecret.external-secrets.io": Rewrites(
        "external-secrets cc5bfbc, apis/externalsecrets/v1/externalsecret_types.go; this release only patches the kind",
        {"spec.refreshInterval": _duration},
        takes_over=True,
    ),
    "ClusterExternalSecret.external-secrets.io": Rewrites(
        "external-secrets cc5bfbc, apis/externalsecrets/v1/clusterexternalsecret_types.go; it too is only patched",
        {"spec.refreshTime": _duration, "spec.externalSecretSpec.refreshInterval": _duration},
        takes_over=True,
    ),
    "PushSecret.external-secrets.io": Rewrites(
        "external-secrets cc5bfbc, pkg/controllers/pushsecret/pushsecret_controller.go, which updates the whole object",
        {"spec.refreshInterval": _duration},
        takes_over=True,
    ),
    "NodePool.karpenter.sh": Rewrites(
        "kubernetes-sigs/karpenter 2266468, pkg/apis/v1/nodepool.go; this release only patches the kind",
        {
            "spec.limits": _quantities,
            "spec.disruption.consolidateAfter": _duration,
            "spec.disruption.budgets.*.duration": _duration,
            "spec.template.spec.expireAfter": _duration,
            "spec.template.spec.terminationGracePeriod": _duration,
        },
    ),
    f"MutatingWebhookConfiguration.{ADMISSION}": _AKS,
    f"ValidatingWebhookConfiguration.{ADMISSION}": _AKS,
}
