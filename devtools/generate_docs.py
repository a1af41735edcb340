"""Rewrite whatever in the manual comes from the program: python -m devtools.generate_docs

That is the output of each `$ command` in a console block, the files that those commands write under examples/, the
rule reference and the JSON Schema. A test fails if any of it is stale.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from manifest2hcl.report.reference import markdown_table
from manifest2hcl.settings.schema import SCHEMA

ROOT = Path(__file__).parent.parent
_CONSOLE_BLOCK = re.compile(r"(?ms)(?<=^```console\n).*?(?=^```$)")


def generated_files() -> dict[Path, str]:
    files = {ROOT / "manifest2hcl.schema.json": json.dumps(SCHEMA, indent=2) + "\n"}
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "examples", Path(scratch, "examples"), ignore=shutil.ignore_patterns("*.tf"))
        for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
            files[page] = _CONSOLE_BLOCK.sub(lambda block: _replayed(block[0], scratch), page.read_text())
        files |= {ROOT / path.relative_to(scratch): path.read_text() for path in Path(scratch).glob("examples/**/*.tf")}
    rules = ROOT / "docs/rules.md"
    files[rules] = files[rules].partition("| Rule |")[0] + markdown_table()
    return files


def _replayed(session: str, folder: str) -> str:
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    transcript = ""
    for command in re.findall(r"(?m)^\$ ((?:.*\\\n)*.*)", session):
        result = subprocess.run(
            command,
            shell=True,
            cwd=folder,
            env=environment,
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        if result.returncode > 1:
            raise RuntimeError(f"{command}\n{result.stdout}")
        transcript += f"$ {command}\n{result.stdout}"
    return transcript


if __name__ == "__main__":
    for path, text in generated_files().items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
