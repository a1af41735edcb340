"""What the real programs make of a text, with no cluster."""

import base64
import json
import re
import subprocess
import tempfile
import unicodedata
from decimal import Decimal
from pathlib import Path
from typing import Any

from devtools import stack


def kubectl_reads(text: str) -> list[Any] | None:
    """The objects, or None if kubectl refuses the text."""
    command = ["kubectl", "annotate", "--local", "-f", "-", "-o", "json", "--show-managed-fields", "absent-"]
    result = subprocess.run(command, input=text.encode(), env=stack.environment(), capture_output=True)
    if result.returncode:
        return None
    objects, rest, decoder = [], result.stdout.decode(), json.JSONDecoder(parse_int=_number)
    while rest.strip():
        body, end = decoder.raw_decode(rest.lstrip())
        objects.append(body)
        rest = rest.lstrip()[end:]
    return objects


def terraform_evaluates(expression: str, files: dict[str, str] | None = None, program: str = "terraform") -> Any:
    with tempfile.TemporaryDirectory() as module:
        for name, text in {"main.tf": f'output "it" {{\n  value = {expression}\n}}\n', **(files or {})}.items():
            Path(module, name).write_bytes(text.encode())
        for arguments in (["apply", "-auto-approve"], ["output", "-json"]):
            command = [program, *arguments, "-no-color"]
            result = subprocess.run(command, cwd=module, env=stack.environment(), capture_output=True, text=True)
            if result.returncode:
                raise RuntimeError(result.stderr[:2000])
    return json.loads(result.stdout, parse_int=_number)["it"]["value"]


def console_evaluates(expressions: list[str], module: Path) -> list[list[Any] | None]:
    """Each value in a list of its own, with exact numbers, or None for an error. `module` has the other files."""
    lines = [f"  v{index} = try(jsonencode([{code}]), null)\n" for index, code in enumerate(expressions)]
    (module / "console.tf").write_bytes(f"locals {{\n{''.join(lines)}}}\n".encode())
    names = ", ".join(f"local.v{index}" for index in range(len(expressions)))
    (module / "all.tf").write_text(f"locals {{\n  all = nonsensitive(sensitive(jsonencode([{names}])))\n}}\n")
    for command in (["terraform", "init"], ["terraform", "console"]):
        options = {"cwd": module, "env": stack.environment(), "capture_output": True, "text": True, "timeout": 300}
        result = subprocess.run([*command, "-no-color"], input="base64encode(local.all)", **options)
        if result.returncode:
            raise RuntimeError(result.stderr[:2000])
    texts = json.loads(base64.b64decode(json.loads(result.stdout)))
    return [text and json.loads(_with_whole_escapes(text), parse_int=Decimal, parse_float=Decimal) for text in texts]


def _with_whole_escapes(text: str) -> str:
    """Terraform normalises the JSON as well, which joins an accent to the last letter of an escape before it."""
    escape = r"\\\\|\\(?:u[0-9a-f]{3})?[^\0-\x7f]"
    return re.sub(escape, lambda found: unicodedata.normalize("NFD", found[0]), text)


def terraform_formats(text: str) -> str:
    return subprocess.check_output(["terraform", "fmt", "-"], input=text.encode(), env=stack.environment()).decode()


def _number(digits: str) -> int | float:
    """Go prints a large float with all its digits."""
    return int(digits) if -(2**63) <= int(digits) < 2**63 else float(digits)
