"""The benchmark's case for charts: checking them all, against Helm rendering each once."""

import json
import shlex
from pathlib import Path

from devtools.timing import Case, Command, run, tool, written


def chart_case(charts: Path, scratch: Path) -> Case:
    """Each folder in `charts` holds a chart as new/, and may hold its values.yaml."""
    conversions, renderings = {}, []
    for folder in sorted(path.parent for path in charts.resolve().glob("*/new")):
        chart, values = str(folder / "new"), [str(path) for path in folder.glob("values.yaml")]
        entry = {"helm": chart, "release": "app", "namespace": folder.name, "values": values}
        conversions[folder.name] = {"inputs": [entry], "output": f"{folder.name}/main.tf"}
        command = ["helm", "template", "app", chart, "--include-crds", *(f"--values={path}" for path in values)]
        renderings.append(shlex.join(command))
    config = written(scratch / "charts/manifest2hcl.yaml", json.dumps({"conversions": conversions}))
    run(tool("sync", "sync", "--config", config))
    ours = tool(f"sync --check, {len(conversions)} charts", "sync", "--check", "--config", config)
    return Case(ours, Command("helm template of each", ["sh", "-ec", "\n".join(renderings)]), 1)
