"""Check that the module's providers can do what the output asks of them, in the right cluster."""

from collections.abc import Iterator, Sequence

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding
from manifest2hcl.core.model import Identity
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.hcl.writer import Block, Body, write_block
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.resources import Part
from manifest2hcl.terraform.subject import Subject

# The two providers name these alike. The literal values of the others may be credentials.
_SHOWN = ("config_path", "config_paths", "config_context", "config_context_cluster", "host", "api_version", "command")


def check_providers(part: Part, folder: Folder, *, reads_cluster: bool) -> Iterator[Finding]:
    """`reads_cluster` says whether it has data sources or hooks, which need the kubernetes provider."""
    if not any(resource.placement.type.provider == "kubectl" for resource in part.resources):
        return
    yield from _check_retained([resource.placement.subject for resource in part.resources])
    settings = part.conversion.bundle.settings
    provider, kubectl = settings.provider, settings.kubectl_provider
    is_alone = folder.provider(kubectl or "kubectl") and not folder.provider(provider or "kubernetes")
    if reads_cluster and (is_alone or (kubectl and not provider)):
        message = (
            "hooks and live objects are looked at through the kubernetes provider, which is not set up like kubectl"
        )
        advice = 'Add a provider "kubernetes" block for the same cluster, and give its alias with -p if it has one.'
        yield Finding(rules.PROVIDER_UNCONFIGURED, message, advice=advice)
    if provider and not kubectl:
        message = f"with -p {provider}, kubectl_manifest needs an alias too, or its objects land in the default cluster"
        yield Finding(rules.INVALID_SETTING, message, advice="Add --kubectl-provider kubectl.ALIAS.")
    elif (kubernetes := folder.provider(provider or "kubernetes")) and not folder.provider(kubectl or "kubectl"):
        message = "the module configures kubernetes but not kubectl, which would use the shell's current cluster"
        twin = write_block(_twin(kubernetes, (kubectl or "").partition(".")[2])).decode()
        advice = f"Add this to the module:\n{twin.strip()}"
        if any(type(value) is Expression for value in kubernetes.attributes.values()):
            advice += "\nFrom alekc/kubectl 2.3 on, add lazy_load = true if these values are unknown until the apply."
        yield Finding(rules.PROVIDER_UNCONFIGURED, message, advice=advice)


def _twin(kubernetes: ReadBlock, alias: str) -> Block:
    settings = {"alias": alias} if alias else {}
    body = _connection(kubernetes)
    if "host" in kubernetes.attributes and not {"config_path", "config_paths"} & kubernetes.attributes.keys():
        body.insert(1, {"load_config_file": False})
    return Block("provider", ("kubectl",), [settings, *body])


def _connection(block: ReadBlock) -> Body:
    attributes = {
        name: value if name in _SHOWN or _is_reference(value) else "(as in the kubernetes block)"
        for name, value in block.attributes.items()
        if name not in ("alias", "ignore_annotations", "ignore_labels")
    }
    return [attributes, *(Block("exec", (), _connection(inner)) for inner in block.blocks if inner.type == "exec")]


def _is_reference(value: object) -> bool:
    return isinstance(value, bool) or (type(value) is Expression and value.code is not None and '"' not in value.code)


def _check_retained(subjects: Sequence[Subject]) -> Iterator[Finding]:
    deleted = {subject.identity: subject.manifest for subject in subjects if not subject.is_retained}
    for subject in subjects:
        if not subject.is_retained:
            continue
        manifest, crd = subject.manifest, subject.facts.crd
        holders = [Identity("", "Namespace", "", subject.identity.namespace), *([crd.identity] if crd else ())]
        owners = manifest.elements("metadata", "ownerReferences")
        holders += [subject.bundle.owner_identity(manifest, reference) for _, reference in owners]
        for holder in filter(None, map(deleted.get, holders)):
            yield Finding(rules.RETAINED_AT_RISK, f"it is retained, but destroying {holder} deletes it", manifest)
