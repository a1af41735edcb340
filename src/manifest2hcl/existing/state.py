"""The resources of a state, as `--state` gives it."""

from collections.abc import Callable

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.findings import Failure, Finding, Place
from manifest2hcl.core.model import Source
from manifest2hcl.existing.plain import make_plain
from manifest2hcl.existing.show_json import ShowJson
from manifest2hcl.read.documents import read_documents
from manifest2hcl.read.objects import is_show_json
from manifest2hcl.settings.model import Settings
from manifest2hcl.terraform.resources import OldResource


def read_state(source: Source, bundle: Bundle, normalise: Callable[[Bundle], object]) -> list[OldResource]:
    """Its objects are normalised as the input's are, so that only a real edit tells the two apart."""
    [reading] = read_documents([source])
    documents = [document for document, _ in reading.documents]
    if len(documents) != 1 or not is_show_json(documents[0]) or "planned_values" in documents[0].value:
        advice = "Make the file with: terraform show -json > state.json"
        message = "this is not what terraform show -json prints of a state"
        raise Failure(Finding(rules.UNREADABLE_INPUT, message, at=Place(Source(source.name, "")), advice=advice))
    instances = ShowJson(documents[0]).instances
    for instance in instances:
        make_plain(instance.held, bundle.catalog)
    instances = [instance for instance in instances if instance.held.manifest.metadata]
    held = Bundle([instance.held.manifest for instance in instances], Settings(adopt=True), bundle.catalog)
    normalise(held)
    return [
        OldResource(source.name, address, block, resource_type, manifest.body, held.identity_of(manifest))
        for address, block, (manifest, resource_type) in instances
    ]
