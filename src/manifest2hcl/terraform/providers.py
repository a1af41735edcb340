"""Check that the module's providers can do what the output asks of them, in the right cluster."""

from collections.abc import Iterator

from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Finding, Level
from manifest2hcl.hcl.syntax import ReadBlock
from manifest2hcl.hcl.writer import Block, Body, write_block
from manifest2hcl.kube.kinds import CRD
from manifest2hcl.terraform.folder import Folder
from manifest2hcl.terraform.resources import Resources
from manifest2hcl.terraform.types import KUBECTL

# The two providers name these alike. The literal values of the others may be credentials.
_SHOWN = ("config_path", "config_paths", "config_context", "config_context_cluster", "host", "api_version", "command")


def check_providers(resources: Resources, folder: Folder) -> Iterator[Finding]:
    yield from _check_imports(resources, folder)
    if not any(resource.type is KUBECTL for resource in resources):
        return
    yield from _check_retained(resources)
    provider, kubectl = resources.bundle.settings.provider, resources.bundle.settings.kubectl_provider
    if provider and not kubectl:
        message = f"with -p {provider}, kubectl_manifest needs an alias too, or its objects land in the default cluster"
        yield Finding(rules.INVALID_SETTING, message, advice="Add --kubectl-provider kubectl.ALIAS.")
    elif (kubernetes := folder.provider(provider or "kubernetes")) and not folder.provider(kubectl or "kubectl"):
        message = "the module configures kubernetes but not kubectl, which would use the shell's current cluster"
        twin = write_block(_twin(kubernetes, (kubectl or "").partition(".")[2])).decode()
        yield Finding(rules.PROVIDER_UNCONFIGURED, message, advice=f"Add this to the module:\n{twin.strip()}")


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


def _check_imports(resources: Resources, folder: Folder) -> Iterator[Finding]:
    if not any(resource.has_import and resource.type.import_target(resource) for resource in resources):
        return
    if folder.caller:
        message = f"{folder.caller.file} calls this folder as a module, and Terraform imports only in a root module"
        advice = "Convert without --import, and put import blocks in the root module, with module.NAME. before `to`."
        yield Finding(rules.IMPORT_IN_MODULE, message, advice=advice).at_level(Level.ERROR)
    elif not any(block.type == "provider" for _, block in folder.blocks):
        yield Finding(rules.IMPORT_IN_MODULE, "the import blocks work only if the output is in a root module")


def _check_retained(resources: Resources) -> Iterator[Finding]:
    for resource in resources:
        holders = [other for other in resource.depends_on if other.manifest.group_kind in ("Namespace", CRD)]
        for holder in [*holders, *resource.owners] if resource.is_retained else ():
            if not holder.is_retained:
                message = f"it is retained, but destroying {holder.manifest} deletes it"
                yield Finding(rules.RETAINED_AT_RISK, message, resource.manifest)
