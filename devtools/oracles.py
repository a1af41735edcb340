"""What the real programs make of a text, with no cluster."""

import json
import subprocess
import tempfile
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


def terraform_formats(text: str) -> str:
    return subprocess.check_output(["terraform", "fmt", "-"], input=text.encode(), env=stack.environment()).decode()


def _number(digits: str) -> int | float:
    """Go prints a large float with all its digits."""
    return int(digits) if -(2**63) <= int(digits) < 2**63 else float(digits)
