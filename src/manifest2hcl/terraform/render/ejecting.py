"""--eject: blocks for people to own. What keeps an edit exact is worked out by Terraform, so it follows their edits."""

from collections.abc import Collection, Iterator, Sequence

from manifest2hcl.core.expressions import Expression, arguments_of, joined
from manifest2hcl.core.model import ANNOTATIONS, Identity, Manifest
from manifest2hcl.core.text import exact_text_in, unused_name
from manifest2hcl.core.values import Path, dig, is_inside, mapping_at, walk, way_to
from manifest2hcl.hcl.calls import call, one_line
from manifest2hcl.hcl.writer import Block
from manifest2hcl.kube.kinds import BINDINGS, JOB, traits_of
from manifest2hcl.kube.placeholders import REVISION_PREFIX, ROLLING_CHECKSUM
from manifest2hcl.kube.references import references_in, used_by
from manifest2hcl.terraform.blocks import TRIGGER_TYPE, Placed
from manifest2hcl.terraform.decide.resource_names import usual_name
from manifest2hcl.terraform.reconcile.transitions import Transition
from manifest2hcl.terraform.render.release_blocks import release_blocks
from manifest2hcl.terraform.render.resource_blocks import resource_blocks
from manifest2hcl.terraform.resources import HookedRelease, Resource

# The comments of an object, by the paths that they were written at.
Comments = dict[Path, list[str]]

_FILES_DIGEST = 'sha1(join("", [for name in fileset(path.module, "*.tf") : filesha1("${path.module}/${name}")]))'


class Ejector:
    def __init__(self, variable_names: Collection[str]) -> None:
        """`variable_names` are those that the module has already."""
        # The values of the new variables.
        self.secret_values: dict[str, str] = {}
        self._taken = set(variable_names)

    def blocks(self, resource: Resource, comments: Comments) -> Iterator[Placed]:
        placement = resource.placement
        manifest, members = placement.subject.manifest, placement.draft.members
        placed_comments = _at_present_paths(manifest, comments)
        _follow_configuration(resource)
        for path, target in references_in(members, placement.subject.identity.namespace):
            if other := resource.references.get(target):
                dig(members, *path[:-1])[path[-1]] = Expression.of(f"{other.address}.{other.type.name_attribute}")
        yield from self._variables(manifest) if manifest.is_secret else ()
        if part := _watched_part(resource):
            name = f"{placement.subject.name}_{part[-1]}"
            holder = dig(members, *part[:-1])
            inner = {
                (name, *path[len(part) :]): placed_comments.pop(path)
                for path in list(placed_comments)
                if is_inside(path, part)
            }
            yield Placed(manifest, Block("locals", (), [{name: holder[part[-1]]}], inner_comments=inner))
            holder[part[-1]] = Expression.of(f"local.{name}")
            resource = _watching(resource, f"local.{name}")
        first, *others = resource_blocks(resource._replace(remembered={}), Transition())
        heading = [*placed_comments.pop((), ()), *first.block.comments]
        inner = dict[Path, list[str]]()
        for path, texts in placed_comments.items():
            inner.setdefault(placement.draft.path_in_block(path), []).extend(texts)
        yield first._replace(block=first.block._replace(comments=heading, inner_comments=inner))
        yield from others

    def _variables(self, secret: Manifest) -> Iterator[Placed]:
        for section in ("data", "stringData"):
            values = secret.mapping(section)
            for key, value in values.items():
                *look_ups, literal = arguments_of(value, "try") or [value]
                if type(literal) is not str or not literal:
                    continue
                text = exact_text_in(literal) if section == "data" else literal
                name = unused_name(usual_name("", "", secret.as_given.name, key), self._taken)
                self.secret_values[name] = text or literal
                variable = Expression.of(f"var.{name}")
                variable = call("base64encode", variable) if text and section == "data" else variable
                values[key] = call("try", *look_ups, variable) if look_ups else variable
                description = f"{key} of the Secret {secret.as_given.name}{'' if text else ', in base64'}."
                attributes = {"type": Expression.of("string"), "description": description, "sensitive": True}
                yield Placed(secret, Block("variable", (name,), [attributes]))


def ejected_release(release: HookedRelease) -> Iterator[Placed]:
    """The release's own digest stays, since a new one would run the hooks. An edit to the files now changes it too."""
    name = f"release_{release.name}_files"
    why = "Any edit to the module's files counts as an upgrade of the chart."
    watcher = Block("resource", (TRIGGER_TYPE, name), [{"input": Expression.of(_FILES_DIGEST)}], [why])
    yield Placed(release.subjects[0].manifest, watcher)
    yield from release_blocks(release, f"{TRIGGER_TYPE}.{name}")


def without_memory(blocks: Sequence[Placed]) -> list[Placed]:
    def kept(block: Block) -> Block:
        return block._replace(comments=[text for text in block.comments if not text.startswith("manifest2hcl: {")])

    return [placed._replace(block=kept(placed.block)) for placed in blocks]


def _revision_key(resource: Resource) -> str | None:
    annotations = mapping_at(resource.placement.draft.members, *ANNOTATIONS)
    return next((key for key, value in annotations.items() if key.startswith(REVISION_PREFIX) and value is None), None)


def _watched_part(resource: Resource) -> Path:
    """What a digest is taken of. A block cannot refer to itself, so that part goes into a local."""
    members, kind = resource.placement.draft.members, resource.placement.subject.manifest.group_kind
    if _revision_key(resource):
        return ("spec", "template") if dig(members, "spec", "template") else ()
    candidates = ("roleRef",) if kind in BINDINGS else ("spec", "data", "binaryData")
    return next(((key,) for key in candidates if key in members), ()) if resource.trigger is not None else ()


def _watching(resource: Resource, local: str) -> Resource:
    kind = resource.placement.subject.manifest.group_kind
    if kind == JOB:
        mutable = one_line(traits_of(JOB).mutable.split())
        local = f"{{ for key, value in {local} : key => value if !contains({mutable}, key) }}"
    digest = call("sha1", call("jsonencode", Expression.of(local)))
    if not (key := _revision_key(resource)):
        return resource._replace(trigger=digest)
    annotations = mapping_at(resource.placement.draft.members, *ANNOTATIONS)
    del annotations[key]
    annotations[joined(REVISION_PREFIX, digest)] = None
    return resource


def _follow_configuration(resource: Resource) -> None:
    """The checksum of --roll-on-change."""
    subject, members = resource.placement.subject, resource.placement.draft.members
    annotations = mapping_at(members, *ROLLING_CHECKSUM[:-1])
    if ROLLING_CHECKSUM[-1] not in annotations or not subject.settings.roll_on_change:
        return
    used = [Identity("", kind, subject.identity.namespace, name) for kind, name in used_by(members)]
    holders = [
        resource.references[item] for item in used if item in resource.references and item.kind != "ServiceAccount"
    ]
    contents = [item.draft.content_at(item.address) for item in holders]
    annotations[ROLLING_CHECKSUM[-1]] = call("sha256", call("jsonencode", contents))


def _at_present_paths(manifest: Manifest, comments: Comments) -> Comments:
    """The comment of a field that has been dropped goes to what held it."""
    present = {manifest.written_path(path): path for path, _ in walk(manifest.body)} if comments else {}
    placed: Comments = {}
    for path, texts in comments.items():
        path = ("data", *path[1:]) if path[:1] == ("stringData",) and manifest.is_secret else path
        path = next(present[holder] for holder in reversed(way_to(path)) if holder in present)
        placed.setdefault(() if path in (("apiVersion",), ("kind",)) else path, []).extend(texts)
    return placed
