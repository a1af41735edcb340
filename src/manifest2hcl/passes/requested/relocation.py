"""--force-namespace: move the objects, and whatever points at them."""

import re
from collections.abc import Iterator
from typing import Any

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import joined
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Manifest
from manifest2hcl.core.values import Path
from manifest2hcl.kube.kinds import ADMISSION, CRD, RBAC
from manifest2hcl.settings.selectors import FieldPath

_STAYS = "kube-system"
# By the kind that holds them: the structs that name an object and its namespace, and that object's kind.
_POINTERS = {
    "APIService.apiregistration.k8s.io": ("spec.service", "Service"),
    CRD: ("spec.conversion.webhook.clientConfig.service", "Service"),
    f"ClusterRoleBinding.{RBAC}": ("subjects[*]", "ServiceAccount"),
    "FlowSchema.flowcontrol.apiserver.k8s.io": ("spec.rules[*].subjects[*].serviceAccount", "ServiceAccount"),
    f"MutatingWebhookConfiguration.{ADMISSION}": ("webhooks[*].clientConfig.service", "Service"),
    "PersistentVolume": ("spec.claimRef", "PersistentVolumeClaim"),
    f"RoleBinding.{RBAC}": ("subjects[*]", "ServiceAccount"),
    f"ValidatingWebhookConfiguration.{ADMISSION}": ("webhooks[*].clientConfig.service", "Service"),
}
# Their values are NAMESPACE/NAME.
_CA_ANNOTATIONS = ("cert-manager.io/inject-ca-from", "cert-manager.io/inject-ca-from-secret")
_NAME_LABEL = ("metadata", "labels", "kubernetes.io/metadata.name")
# An account, or all of a namespace's, as a User or a Group.
_ACCOUNT_NAME = r"(system:serviceaccounts?:)([^:]+)(.*)"


def origin_of(bundle: Bundle, manifest: Manifest) -> str | None:
    """The namespace that an object is moved from, if it is moved."""
    given = manifest.as_given
    namespace = given.name if given.group_kind == "Namespace" else bundle.namespace_of(given)
    return namespace if namespace and namespace != _STAYS else None


def force_namespace(bundle: Bundle) -> Iterator[Finding]:
    move = _Move(bundle)
    if not move.origins:
        yield Finding(rules.UNUSED_SETTING, f"--force-namespace moves no object, since those in {_STAYS} stay")
    for manifest in bundle:
        for path, value in move.changes(manifest):
            if value != manifest.get(*path):
                yield bundle.override(manifest, path, value)


class _Move:
    def __init__(self, bundle: Bundle) -> None:
        self.bundle = bundle
        self.target = bundle.settings.force_namespace or ""
        # What --exclude leaves out is converted elsewhere, and moves there.
        excluded = [item for item, why in bundle.left_out.items() if why.rule is rules.REQUESTED_CHANGE]
        origins = {manifest: origin_of(bundle, manifest) for manifest in [*bundle, *excluded]}
        self.origins = {origin for origin in origins.values() if origin}
        self.moved = {(item.kind, origin, item.name) for item, origin in origins.items() if origin}
        self.moved_names = {(kind, name) for kind, _, name in self.moved}
        self.pointers = {holder: (FieldPath.parse(path), kind) for holder, (path, kind) in _POINTERS.items()}

    def changes(self, manifest: Manifest) -> Iterator[tuple[Path, Any]]:
        if origin_of(self.bundle, manifest):
            is_namespace = manifest.group_kind == "Namespace"
            yield ("metadata", "name" if is_namespace else "namespace"), self.target
            if is_namespace and manifest.get(*_NAME_LABEL):
                yield _NAME_LABEL, self.target
        for key in _CA_ANNOTATIONS:
            value = manifest.get("metadata", "annotations", key)
            if type(value) is str and "/" in value and value.partition("/")[0] in self.origins:
                yield ("metadata", "annotations", key), joined(self.target, value[value.index("/") :])
        if manifest.group_kind in self.pointers:
            pattern, kind = self.pointers[manifest.group_kind]
            for path in pattern.find(manifest.body):
                yield from self._pointer(manifest, path, kind)

    def _pointer(self, manifest: Manifest, path: Path, kind: str) -> Iterator[tuple[Path, Any]]:
        pointer = manifest.mapping(*path)
        name, namespace = pointer.get("name"), pointer.get("namespace")
        if not isinstance(name, str) or not isinstance(namespace, str | None):
            return
        if pointer.get("kind", kind) == kind:
            if self._follows(kind, namespace, name) and (namespace or manifest.namespace != _STAYS):
                yield (*path, "namespace"), self.target
            return
        account = re.fullmatch(_ACCOUNT_NAME, name) if type(name) is str else None
        if account and self._follows(kind, account[2], account[3].removeprefix(":") or "default"):
            yield (*path, "name"), joined(account[1], self.target, account[3])

    def _follows(self, kind: str, namespace: str | None, name: str) -> bool:
        if not namespace:
            return (kind, name) in self.moved_names
        # Every cluster keeps its `default`, along with whatever else is in it.
        is_shared = namespace == "default" and name != "default"
        return (kind, namespace, name) in self.moved or (namespace in self.origins and not is_shared)
