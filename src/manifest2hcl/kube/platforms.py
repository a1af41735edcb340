"""What Kubernetes and the platforms on it keep for themselves. Exports lose it, and typed resources ignore it.

Each row names the repository and the file that define it. Names and keys may hold a `*`.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from manifest2hcl.core.model import ANNOTATIONS, Manifest
from manifest2hcl.core.values import Path
from manifest2hcl.kube.kinds import ADMISSION, RBAC, ROLLING_KINDS, may_be_load_balancer, traits_of


class MadeObject(NamedTuple):
    """An object that a platform makes, and would make again."""

    source: str
    kind: str
    # It is one if the value at this path is text that matches any of the patterns.
    path: Path
    patterns: tuple[str, ...] = ("*",)


class KeptKeys(NamedTuple):
    """Annotations, labels or finalizers that a platform adds to other people's objects."""

    source: str
    patterns: tuple[str, ...]
    # The kinds that get them. Only what has no `*` can be ignored in advance.
    kinds: tuple[str, ...] = ()
    # Whether the object gets them, if not all of its kind do.
    reaches: Callable[[Manifest], object] = lambda _: True


def _annotation(key: str) -> Path:
    return ("metadata", "annotations", key)


def _label(key: str) -> Path:
    return ("metadata", "labels", key)


def _under(prefix: str, *names: str) -> tuple[str, ...]:
    return tuple(f"{prefix}/{name}" for name in names)


def _is_exposed(item: Manifest) -> bool:
    return item.kind != "Service" or item.get("spec", "type") not in (None, "ClusterIP", "ExternalName")


def _has_pods(service: Manifest) -> bool:
    return bool(service.get("spec", "type") != "ExternalName")


def _asks_for_certificate(service: Manifest) -> bool:
    return any(key.endswith("openshift.io/serving-cert-secret-name") for key in service.mapping(*ANNOTATIONS))


RESTARTED_AT = "kubectl.kubernetes.io/restartedAt"
_RANCHER = "Rancher, as users report in rancher/terraform-provider-rancher2 #27 and #422"
_NAME = ("metadata", "name")
_AWS = "kubernetes-sigs/aws-load-balancer-controller"
_GCE = "kubernetes/ingress-gce"
_OPENSHIFT = "openshift/openshift-controller-manager"
_REGISTRY = f"{_OPENSHIFT} pkg/internalregistry/controllers"
_PROJECT_POLICY = f"{_OPENSHIFT} pkg/authorization/defaultrolebindings/project_policy.go"
_SERVICE_CA = "openshift/service-ca-operator pkg/controller/api/api.go"
_AWS_TRACKING = f"{_AWS} pkg/deploy/tracking/provider.go"
_TARGET_GROUP_BINDING = "TargetGroupBinding.elbv2.k8s.aws"

# fmt: off
MADE_OBJECTS = (
    MadeObject("helm/helm pkg/storage/driver/secrets.go", "Secret", ("type",), ("helm.sh/release.v1",)),
    MadeObject("helm/helm pkg/storage/storage.go", "ConfigMap", _NAME, ("sh.helm.release.v1.*",)),
    MadeObject("istio/istio pilot/pkg/features/experimental.go", "ConfigMap", _NAME,
               ("istio-ca-root-cert", "istio-ca-crl")),
    MadeObject("openshift/kubernetes, package servicecacertpublisher", "ConfigMap", _NAME,
               ("openshift-service-ca.crt",)),
    MadeObject(_PROJECT_POLICY, f"RoleBinding.{RBAC}", _NAME,
               ("system:deployers", "system:image-builders", "system:image-pullers")),
    # Elsewhere these two names are anybody's. Only on OpenShift do they come with such a pull secret.
    MadeObject(_PROJECT_POLICY, "ServiceAccount", ("imagePullSecrets", 0, "name"),
               ("builder-dockercfg-*", "deployer-dockercfg-*")),
    MadeObject(f"{_REGISTRY}/annotations.go", "Secret",
               _annotation("openshift.io/internal-registry-auth-token.service-account")),
    MadeObject(f"{_REGISTRY}/legacy_image_pull_secret_controller.go", "Secret",
               _annotation("openshift.io/token-secret.name")),
    MadeObject(f"{_REGISTRY}/legacy_token_secret_controller.go", "Secret", _annotation("kubernetes.io/created-by"),
               ("openshift.io/create-dockercfg-secrets",)),
    MadeObject(_SERVICE_CA, "Secret", _annotation("service.alpha.openshift.io/originating-service-name")),
    MadeObject(_SERVICE_CA, "Secret", _annotation("service.beta.openshift.io/originating-service-name")),
    MadeObject(_AWS_TRACKING, _TARGET_GROUP_BINDING, _label("ingress.k8s.aws/stack")),
    MadeObject(_AWS_TRACKING, _TARGET_GROUP_BINDING, _label("ingress.k8s.aws/stack-name")),
    MadeObject(_AWS_TRACKING, _TARGET_GROUP_BINDING, _label("service.k8s.aws/stack-name")),
)

KEPT_ANNOTATIONS = (
    KeptKeys("kubernetes/kubernetes pkg/controller", (
        "batch.kubernetes.io/job-tracking",
        "deployment.kubernetes.io/revision",
        "deprecated.daemonset.template.generation",
        "kubernetes.io/service-account.uid",
        *_under("pv.kubernetes.io", "bind-completed", "bound-by-controller"),
        "volume.beta.kubernetes.io/storage-provisioner",
        *_under("volume.kubernetes.io", "selected-node", "storage-provisioner"),
    )),
    KeptKeys("helm/helm pkg/action/validate.go", _under("meta.helm.sh", "release-name", "release-namespace")),
    KeptKeys("openshift/api security/v1/consts.go", (
        *_under("openshift.io", "sa.scc.mcs", "sa.scc.supplemental-groups", "sa.scc.uid-range", "sa.scc.*"),
        "security.openshift.io/MinimallySufficientPodSecurityStandard",
    ), ("Namespace",)),
    KeptKeys("openshift/api security/v1/consts.go", ("openshift.io/scc",), ("Pod",)),
    KeptKeys(_RANCHER, ("cattle.io/status", "field.cattle.io/projectId", "lifecycle.cattle.io/create.namespace-auth"),
             ("Namespace",)),
    KeptKeys("Rancher, as DrFaust92/terraform-kubernetes-ebs-csi-driver #32 reports",
             ("field.cattle.io/publicEndpoints",), (*ROLLING_KINDS, "Ingress", "Service"), _is_exposed),
    KeptKeys("GKE Autopilot, whose source is not public",
             _under("autopilot.gke.io", "resource-adjustment", "warden-version"),
             (*ROLLING_KINDS, "CronJob", "Job", "Pod")),
    KeptKeys(f"{_REGISTRY}/annotations.go", ("openshift.io/internal-registry-pull-secret-ref",),
             ("ServiceAccount",)),
    KeptKeys(_SERVICE_CA, _under("service.*.openshift.io", "serving-cert-signed-by", "serving-cert-generation-error*")),
    KeptKeys(_SERVICE_CA, tuple(f"service.{stage}.openshift.io/serving-cert-signed-by" for stage in ("alpha", "beta")),
             ("Service",), _asks_for_certificate),
    KeptKeys(f"{_GCE} pkg/negannotation/negannotation.go", ("cloud.google.com/neg-status",), ("Service",), _has_pods),
    KeptKeys(f"{_GCE} pkg/loadbalancers/l7.go", ("ingress.kubernetes.io/backends",)),
    KeptKeys(f"{_GCE} pkg/annotations/ingress.go", _under(
        "ingress.kubernetes.io", "url-map", "redirect-url-map", "forwarding-rule", "https-forwarding-rule",
        "target-proxy", "https-target-proxy", "ssl-cert", "static-ip",
    )),
    KeptKeys(f"{_GCE} pkg/l4/annotations/service.go", _under(
        "service.kubernetes.io", "*-forwarding-rule*", "backend-service", "firewall-rule*", "healthcheck",
    )),
    KeptKeys("metallb/metallb controller/service.go",
             ("metallb.io/ip-allocated-from-pool", "metallb.universe.tf/ip-allocated-from-pool"), ("Service",),
             may_be_load_balancer),
)

# People also set these themselves, so an export keeps them.
_DEFAULTED_ANNOTATIONS = (
    KeptKeys(f"{_GCE} pkg/negannotation/negannotation.go", ("cloud.google.com/neg",), ("Service",), _has_pods),
)

KEPT_LABELS = (KeptKeys(_RANCHER, ("field.cattle.io/projectId",), ("Namespace",)),)

KEPT_FINALIZERS = (
    KeptKeys("kubernetes/kubernetes pkg/controller", (
        "customresourcecleanup.apiextensions.k8s.io",
        *_under("kubernetes.io", "pv-protection", "pvc-protection"),
        "service.kubernetes.io/load-balancer-cleanup",
    )),
    KeptKeys(f"{_AWS} pkg/shared_constants/finalizers.go",
             ("service.k8s.aws/resources", "ingress.k8s.aws/resources", "group.ingress.k8s.aws/*")),
    KeptKeys(f"{_AWS} pkg/shared_constants/finalizers.go", ("gateway.k8s.aws/*",)),
    KeptKeys(f"{_AWS} controllers/elbv2/targetgroupbinding_controller.go", ("elbv2.k8s.aws/resources",)),
    KeptKeys(f"{_GCE} pkg/utils/common/finalizer.go", (
        *_under("networking.gke.io", "ingress-finalizer*", "neg-finalizer"),
        *_under("gke.networking.io", "l4-ilb-v*", "l4-netlb-v*"),
    )),
)
# fmt: on


def added_by_platforms(manifest: Manifest) -> Iterator[Path]:
    """What kubectl or a platform may add to this object, unless the input has it."""
    return (path for path in _additions(manifest) if manifest.get(*path) is None)


def _additions(manifest: Manifest) -> Iterator[Path]:
    for section, table in (("annotations", KEPT_ANNOTATIONS + _DEFAULTED_ANNOTATIONS), ("labels", KEPT_LABELS)):
        for row in table:
            if manifest.kind in row.kinds and row.reaches(manifest):
                yield from (("metadata", section, key) for key in row.patterns if "*" not in key)
    if traits_of(manifest.group_kind).rolls_out:
        yield ("spec", "template", *ANNOTATIONS, RESTARTED_AT)
    elif manifest.group_kind == "Service" and may_be_load_balancer(manifest):
        yield ("spec", "loadBalancerClass")  # The webhook of the AWS load balancer controller.
    elif manifest.group_kind == "ServiceAccount":
        yield from (("imagePullSecrets",), ("secrets",))  # OpenShift's registry.
    elif manifest.group == ADMISSION:
        # AKS exempts its own namespaces.
        for path, webhook in manifest.elements("webhooks"):
            selector = (*path, "namespaceSelector")
            yield (*selector, "matchExpressions") if webhook.get("namespaceSelector") else selector
