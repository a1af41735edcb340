"""Rewrite the mapping of typed resources from the real provider's schema: python -m devtools.generate_typed

A field of kube/facts.txt maps to the argument of the same name in snake case, in the singular if it is a list of
blocks. The tables here hold the exceptions. src/manifest2hcl/terraform/types/typed/mapping.py describes the format.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from devtools import stack
from manifest2hcl.kube import table
from manifest2hcl.kube.alternatives import Alternatives, alternatives_in
from manifest2hcl.kube.shapes import Shape

MAPPING = Path(__file__).parent.parent / "src/manifest2hcl/terraform/types/typed/mapping.txt"
NEWEST, OLDEST = (version for _, name, version in stack.PROVIDERS if name == "kubernetes")

# Secrets have a module of their own. The two other kinds are listed in docs/typed.md, with the reason.
OTHER_KINDS = ("Secret", "CertificateSigningRequest", "ValidatingAdmissionPolicy")
IRREGULAR_NAMES = {
    "AzureDiskVolumeSource.diskURI": "data_disk_uri",
    "CronJobSpec.timeZone": "timezone",
    "DaemonSetSpec.updateStrategy": "strategy",
    "FCVolumeSource.targetWWNs": "target_ww_ns",
    "GlusterfsPersistentVolumeSource.endpoints": "endpoints_name",
    "GlusterfsVolumeSource.endpoints": "endpoints_name",
    "PersistentVolumeSpec.cephfs": "ceph_fs",
    "RBDPersistentVolumeSource.image": "rbd_image",
    "RBDPersistentVolumeSource.monitors": "ceph_monitors",
    "RBDPersistentVolumeSource.pool": "rbd_pool",
    "RBDPersistentVolumeSource.user": "rados_user",
    "RBDVolumeSource.image": "rbd_image",
    "RBDVolumeSource.monitors": "ceph_monitors",
    "RBDVolumeSource.pool": "rbd_pool",
    "RBDVolumeSource.user": "rados_user",
    "StorageClass.provisioner": "storage_provisioner",
}
# The schema has an argument for each of these, but it does not work.
BROKEN = {
    "ObjectMeta.generateName",  # It conflicts with a name.
    "PodSecurityContext.windowsOptions",  # Unset members are sent as empty text, which the server refuses.
    "Volume.cephfs",  # It is never sent.
}
# The hand-kept tables of the typed package must tell these from their namesakes in other versions.
RENAMED_STRUCTS = {"autoscaling.v2.HorizontalPodAutoscalerSpec": "AutoscalerSpecV2"}
# Blocks that only group the fields of the struct around them.
GROUPS = {"PersistentVolumeSpec": "persistent_volume_source"}
# The order in which people write arguments. All others stand at the dots, in alphabetical order.
ORDER = """
    metadata api_group api_version kind name namespace labels key operator type image image_pull_policy command args
    schedule replicas service_name min_replicas max_replicas scale_target_ref api_groups api_versions resources
    resource_names non_resource_urls verbs container_port port target_port node_port protocol host mount_path path
    secret_name service_account_name role_ref selector pod_selector policy_types strategy update_strategy
    client_config init_container container ingress egress from to env_from env volume_mount startup_probe
    liveness_probe readiness_probe lifecycle requests limits exec grpc http_get tcp_socket match_labels
    ingress_class_name tls ... node_selector annotations data binary_data template job_template volume_claim_template
    spec volume
""".split()  # noqa: SIM905
# Where a name has another place in one struct, it follows the one given.
PLACED_AFTER = {"HTTPGetAction.port": "path", "Container.resources": "env", "ServiceSpec.ports": "selector"}


def provider_schema(version: str) -> dict[str, Any]:
    requirement = {"kubernetes": {"source": "hashicorp/kubernetes", "version": version}}
    with tempfile.TemporaryDirectory() as module:
        Path(module, "main.tf.json").write_text(json.dumps({"terraform": {"required_providers": requirement}}))
        options: dict[str, Any] = {"cwd": module, "env": stack.environment()}
        subprocess.check_output(["terraform", "init"], **options)
        answer = json.loads(subprocess.check_output(["terraform", "providers", "schema", "-json"], **options))
    [provider] = answer["provider_schemas"].values()
    return {name: resource["block"] for name, resource in provider["resource_schemas"].items()}


class Mapper:
    def __init__(self) -> None:
        # By a block's line without its id, so that blocks that are alike are stored once.
        self.ids: dict[tuple[str, ...], str] = {}
        self.unmapped: set[str] = set()

    def block(self, shape: Shape, schema: dict[str, Any], oldest: dict[str, Any], group: bool = False) -> str:
        struct = RENAMED_STRUCTS.get(shape.name) or shape.name.rpartition(".")[2]
        arguments = _arguments(schema)
        entries, crowded_out = {}, _crowded_out(shape, struct, arguments)
        for key, field in shape.fields.items():
            name = _argument_name(struct, key, arguments)
            if name and f"{struct}.{key}" not in BROKEN and key not in crowded_out:
                flags, child = self._field(key, field, arguments.pop(name), _arguments(oldest).get(name))
                entries[_rank(struct, key, name)] = ":".join(filter(None, [key, name, flags, child]))
        if struct in GROUPS and not group:
            name = GROUPS[struct]
            child = self.block(shape, arguments.pop(name)["block"], _arguments(oldest)[name]["block"], group=True)
            entries[_rank(struct, "", name)] = f"*:{name}:B!:{child}"
        self.unmapped |= {f"{struct}.{name}" for name in arguments}
        line = (struct, *(entries[rank] for rank in sorted(entries)))
        variants = sum(other[0] == struct for other in self.ids)
        return self.ids.setdefault(line, f"{struct}#{variants + 1}" if variants else struct)

    def _field(self, key: str, field: Shape, argument: Any, oldest: Any) -> tuple[str, str]:
        flags, child = _form(key, field, argument), ""
        if "block" in argument:
            struct = field.member if field.kind == "list" else field
            child = self.block(struct, argument["block"], (oldest or argument)["block"])
            flags += "1" if field.kind == "list" and argument.get("max_items") == 1 else ""
        flags += "u" if "set" in (argument.get("nesting_mode"), argument.get("type", " ")[0]) else ""
        flags += "!" if argument.get("required") or argument.get("min_items") else ""
        flags += "c" if argument.get("computed") else ""
        flags += "?" if field.drops_zero else ""
        flags += "+" if oldest is None else ""
        return flags, child


def _arguments(schema: dict[str, Any]) -> dict[str, Any]:
    attributes = schema.get("attributes", {})
    settable = {name: item for name, item in attributes.items() if item.get("optional") or item.get("required")}
    return settable | schema.get("block_types", {})


def _crowded_out(shape: Shape, struct: str, arguments: dict[str, Any]) -> set[str]:
    """Where the provider asks for one of several alternatives, the others cannot be used."""
    choices = set((alternatives_in(shape) or Alternatives(())).fields)
    required = {key for key in choices if arguments.get(_argument_name(struct, key, arguments), {}).get("min_items")}
    return choices - required if required else set()


def _argument_name(struct: str, key: str, arguments: dict[str, Any]) -> str | None:
    plain = re.sub(r"(IP|URL)s$", lambda found: found[0].capitalize(), key)
    snake = re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", plain).lower()
    singulars = [re.sub("ies$", "y", snake), snake.removesuffix("s"), snake.removesuffix("es")]
    candidates = [IRREGULAR_NAMES.get(f"{struct}.{key}"), snake]
    candidates += [name for name in singulars if "block" in arguments.get(name, {})]
    return next((name for name in candidates if name in arguments), None)


def _form(key: str, field: Shape, argument: dict[str, Any]) -> str:
    if "block" in argument:
        return "L" if field.kind == "list" else "B"
    if key in ("mode", "defaultMode"):
        return "o"
    forms = {"list": "l", "map": "m", "boolean": "b", "integer": "n", "int-or-string": "p", "bytes": "x"}
    return forms.get(field.kind, "s")


def _rank(struct: str, key: str, name: str) -> tuple[float, str]:
    if leader := PLACED_AFTER.get(f"{struct}.{key}"):
        return ORDER.index(leader) + 0.5, name
    return ORDER.index(name if name in ORDER else "..."), name


def _typed_kinds(facts: table.Table, schemas: dict[str, Any]) -> Iterator[tuple[table.Kind, str]]:
    by_letters = {name.replace("_", ""): name for name, schema in schemas.items() if not schema.get("deprecated")}
    for versions in facts.kinds.values():
        for known in versions.values():
            version = known.api_version.rpartition("/")[2]
            name = by_letters.get(f"kubernetes{known.kind.lower()}{version}")
            if name and known.kind not in OTHER_KINDS:
                yield known, name


def main() -> None:
    schemas, oldest = provider_schema(NEWEST), provider_schema(OLDEST)
    facts, mapper = table.of(table.NEWEST), Mapper()
    lines = [f"# hashicorp/kubernetes {NEWEST} and {OLDEST}. Generated by devtools/generate_typed.py; do not edit."]
    for known, name in _typed_kinds(facts, schemas):
        block = mapper.block(facts.shape(known.struct), schemas[name], oldest[name])
        timeouts = _arguments(_arguments(schemas[name]).get("timeouts", {}).get("block", {}))
        lines.append(" ".join([known.api_version, known.kind, name, block, *timeouts]))
    lines.append("")
    lines += sorted(" ".join([block, *line[1:]]) for line, block in mapper.ids.items())
    MAPPING.write_text("\n".join(lines) + "\n")
    unmapped = sorted(name for name in mapper.unmapped if not re.search(r"\.(id|timeouts|wait_\w+)$", name))
    print("Arguments that no field maps to:", *unmapped, sep="\n  ", file=sys.stderr)


if __name__ == "__main__":
    main()
