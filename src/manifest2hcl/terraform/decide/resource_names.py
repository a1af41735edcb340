"""Resource names. They are tfk8s's, and must never change: a new address makes Terraform destroy the object."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from manifest2hcl.bundle import Bundle
from manifest2hcl.core import rules
from manifest2hcl.core.expressions import Expression
from manifest2hcl.core.findings import Failure, Finding
from manifest2hcl.core.model import Manifest

_NON_WORD = re.compile(r"\W", re.ASCII)


def snake(*words: str) -> str:
    return _NON_WORD.sub("_", "_".join([_readable(word) for word in words if word])).lower()


def usual_name(kind: str, namespace: str, name: str, *more: str) -> str:
    return _legal(snake(kind, "" if namespace == "default" else namespace, name, *more))


def resource_names(bundle: Bundle) -> list[str]:
    template = bundle.settings.name_template
    name_of = _from_template(template) if template is not None else default_name
    given = [manifest.as_given for manifest in bundle]
    names = [name_of(item) + (own.run and f"_{own.run}") for item, own in zip(given, bundle, strict=True)]
    return distinct(names, lambda index: bundle.identity_of(given[index]))


def distinct(names: Sequence[str], identity_at: Callable[[int], tuple[str, ...]]) -> list[str]:
    """All that collide get a suffix from their identity, so that input order plays no part."""
    counts = Counter(names)
    return [f"{name}_{digest(*identity_at(index))}" if counts[name] > 1 else name for index, name in enumerate(names)]


def digest(*words: str) -> str:
    import hashlib

    return hashlib.sha256("/".join(words).encode()).hexdigest()[:8]


def default_name(manifest: Manifest) -> str:
    given = manifest.as_given
    return usual_name(given.kind, given.namespace if given.has_own_namespace else "", given.name)


def _readable(word: str) -> str:
    """`${var.env}-db` gives `env-db`."""
    if type(word) is not Expression:
        return word
    return "".join("_".join(re.findall(r"var\.([\w-]+)", part)) if i % 2 else part for i, part in enumerate(word.parts))


def _legal(name: str) -> str:
    return f"_{name}" if name[:1] in "-0123456789" else name


def _from_template(source: str) -> Callable[[Manifest], str]:
    from jinja2 import StrictUndefined
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    environment = ImmutableSandboxedEnvironment(undefined=StrictUndefined)
    environment.filters["snake"] = lambda value: snake(str(value))

    def refusal(problem: object, manifest: Manifest | None = None) -> Failure:
        advice = "It can use kind, name, namespace, group, version, labels, annotations and default."
        return Failure(Finding(rules.INVALID_SETTING, f"--name-template fails: {problem}", manifest, advice=advice))

    try:
        template = environment.from_string(source)
    except Exception as error:  # A template is the user's code, and can fail in any way.
        raise refusal(error) from None

    def render(manifest: Manifest) -> str:
        try:
            name = template.render(
                kind=manifest.kind,
                name=_readable(manifest.name),
                namespace=_readable(manifest.namespace),
                group=manifest.group,
                version=manifest.api_version.rpartition("/")[2],
                labels=manifest.mapping("metadata", "labels"),
                annotations=manifest.mapping("metadata", "annotations"),
                default=default_name(manifest),
            ).strip()
        except Exception as error:
            raise refusal(error, manifest) from None
        if not name:
            raise refusal("it gives an empty name", manifest)
        return _legal(re.sub(r"[^\w-]", "_", name, flags=re.ASCII))

    return render
