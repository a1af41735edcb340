"""Rewrite the golden output of every fixture: python -m devtools.golden

A test compares the files under tests/golden with these, so read the difference before you commit it.
"""

import shutil
from pathlib import Path

from manifest2hcl import api

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "tests/fixtures"
GOLDEN = ROOT / "tests/golden"
# Further outputs of some fixtures, by the ending of the golden file's name.
_VARIANTS = {
    "upgrades/new.yaml": {".kubectl.tf": {"resource": "kubectl"}, ".clean.yaml": {"to": "yaml"}},
    "exports/exported-services.yaml": {".import.tf": {"import_": True}, ".json": {"to": "json"}},
    "scenarios/operator-login.yaml": {".variables.tf": {"vars": ["namespace", "password"], "retain": ["Secret"]}},
    "scenarios/workspace-children.yaml": {".owner.tf": {"owner": "ConfigMap/workspace"}},
}


def outputs() -> dict[Path, str]:
    found = {}
    for fixture in sorted(set(FIXTURES.rglob("*.yaml")) - set(FIXTURES.glob("charts/**/*.yaml"))):
        name = fixture.relative_to(FIXTURES).as_posix()
        for ending, options in {".tf": {}, **_VARIANTS.get(name, {})}.items():
            stem = GOLDEN / name.removesuffix(".yaml")
            try:
                found[Path(f"{stem}{ending}")] = api.convert(fixture.read_text(), name=name, **options).text
            except api.ConversionError as error:
                found[Path(f"{stem}{ending}.error")] = f"{error}\n"
    return found


if __name__ == "__main__":
    shutil.rmtree(GOLDEN, ignore_errors=True)
    for path, text in outputs().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
