"""The manual, the structure of the source, the package and the hooks."""

import ast
import doctest
import graphlib
import os
import re
import shutil
import subprocess
import sys

import pytest
from ruamel.yaml import YAML

from devtools import generate_docs, stack
from tests.sources.test_rendering import CHART
from tests.support import ROOT, TOOL, doc, run, write

PACKAGE = ROOT / "src/manifest2hcl"
EXAMPLE = ROOT / "examples/quickstart/web.yaml"


def call(*command, cwd=None, check=True, **variables):
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull} | variables
    result = subprocess.run(
        command, cwd=cwd, env=environment, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    assert not (check and result.returncode), result.stdout
    return result


def new_repository(folder):
    call("git", "init", "--initial-branch=main", folder)
    for key, value in (("user.name", "test"), ("user.email", "test@example.invalid")):
        call("git", "config", key, value, cwd=folder)


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The working tree as a git repository, so that uncommitted changes are tested too."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(ROOT / "src", folder / "src", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".pre-commit-hooks.yaml"):
        shutil.copy(ROOT / name, folder)
    new_repository(folder)
    call("git", "add", ".", cwd=folder)
    call("git", "commit", "--message=Release", cwd=folder)
    return folder


def test_the_manual_and_the_examples_are_current():
    for path, text in generate_docs.generated_files().items():
        assert path.read_text() == text, "run: python -m devtools.generate_docs"


def test_the_python_page_runs():
    text = (ROOT / "docs/python.md").read_text().replace("\n```\n", "\n\n")
    result = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert result.attempted and not result.failed


def test_links_in_the_manual_lead_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\(([^):]+)\)", page.read_text())]
    assert links
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), f"{page.name}: {link}"
        headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
        anchors = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
        assert anchor in anchors, f"{page.name}: {link}"


@pytest.mark.parametrize("command", ["convert", "lint", "clean", "sync", "adopt", "rules"])
def test_each_help_shows_an_example(command):
    assert re.search(rf"Example.*manifest2hcl {command}", run(command, "--help").stdout, re.S)


def test_shell_completion():
    variables = {"_MANIFEST2HCL_COMPLETE": "bash_complete", "COMP_WORDS": "manifest2hcl rules empty", "COMP_CWORD": "2"}
    assert run(env=os.environ | variables).stdout == "plain,empty-value\n"


def test_each_row_of_the_architecture_imports_only_from_rows_below():
    rows = re.findall(r"(?m)^\| (`.*?`) \|", (ROOT / "docs/architecture.md").read_text())
    depth = {name: index for index, row in enumerate(rows) for name in re.findall(r"`(\w+)", row)}
    faults = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import | ast.ImportFrom) and not own.startswith("__"):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for package, other, *_ in ([*f"{prefix}{alias.name}".split("."), ""] for alias in node.names):
                    if package == "click" and own != "cli":
                        faults.append(f"{path.name} imports click")
                    if package == "manifest2hcl" and other not in (own, "__version__") and depth[other] <= depth[own]:
                        faults.append(f"{own} imports {other}")
    assert faults == []


def test_no_module_imports_itself_by_way_of_others():
    def name_of(path):
        return ".".join(("manifest2hcl", *path.relative_to(PACKAGE).with_suffix("").parts)).removesuffix(".__init__")

    paths = {name_of(path): path for path in PACKAGE.rglob("*.py")}
    imports = {}
    for module, path in paths.items():
        nodes = [node for node in ast.walk(ast.parse(path.read_text())) if isinstance(node, ast.ImportFrom)]
        named = [(f"{node.module}.{alias.name}", node.module) for node in nodes for alias in node.names]
        imports[module] = {inner if inner in paths else outer for inner, outer in named}
    order = list(graphlib.TopologicalSorter(imports).static_order())
    assert order.index("manifest2hcl.core.model") < order.index("manifest2hcl.api")


def test_converting_yaml_imports_nothing_heavy():
    imported = call(sys.executable, "-X", "importtime", "-m", "manifest2hcl", "convert", EXAMPLE).stdout
    assert "manifest2hcl.convert.pipeline" in imported
    assert re.findall(r"\| +(jinja2|hcl2|lark|hashlib|urllib.request|difflib|dataclasses)\n", imported) == []


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_elsewhere_it_converts_the_example(repository, tmp_path, origin):
    requirement = f"git+{repository.as_uri()}"
    if origin == "wheel":
        call(sys.executable, "-m", "build", "--outdir", tmp_path, repository)
        [requirement] = tmp_path.glob("*.whl")
    call(sys.executable, "-m", "venv", tmp_path / "venv")
    call(tmp_path / "venv/bin/pip", "install", requirement)
    installed = call(tmp_path / "venv/bin/manifest2hcl", "convert", EXAMPLE, cwd=tmp_path).stdout
    assert installed == run("convert", EXAMPLE).stdout != ""


def test_the_hooks_stop_mend_and_regenerate(repository, tmp_path):
    project, home = tmp_path / "project", {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    documented = re.search(r"```yaml\n(repos:.*?)```", (ROOT / "docs/hooks.md").read_text(), re.S)[1]
    revision = call("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    files = {
        ".pre-commit-config.yaml": documented.replace("REPOSITORY_URL", repository.as_uri()).replace(
            "COMMIT", revision
        ),
        "manifest2hcl.yaml": "conversions: {pods: {inputs: [pods], output: pods.tf}}\n",
        "pods/a.yaml": doc("Pod", "status: {}"),
        "pods/b.yaml": doc("Pod", name="b"),
    }
    new_repository(write(project, files))
    call(sys.executable, "-m", "pre_commit", "install", cwd=project, **home)

    def commit():
        call("git", "add", "--all", cwd=project)
        return call("git", "commit", "--message=Change", cwd=project, check=False, **home).returncode

    assert commit() == 1 and "status" not in (project / "pods/a.yaml").read_text()
    assert commit() == 0 and "pod_b" in call("git", "show", "HEAD:pods.tf", cwd=project).stdout
    (project / "pods/b.yaml").unlink()
    assert [commit(), commit()] == [1, 0]
    assert set(re.findall(r"pod_\w", call("git", "show", "HEAD:pods.tf", cwd=project).stdout)) == {"pod_a"}
    write(project, {"elsewhere.yaml": doc("Pod", "sepc: {}")})
    assert commit() == 1


@pytest.mark.stack
def test_the_sync_hook_follows_the_values_of_a_chart(repository, tmp_path):
    project = tmp_path / "project"
    variables = {"PRE_COMMIT_HOME": str(tmp_path / "cache"), "PATH": stack.environment()["PATH"]}
    revision = call("git", "rev-parse", "HEAD", cwd=repository).stdout.strip()
    hook = f"{{repo: '{repository.as_uri()}', rev: '{revision}', hooks: [{{id: manifest2hcl-sync}}]}}"
    files = {
        ".pre-commit-config.yaml": f"repos: [{hook}]",
        "manifest2hcl.yaml": "conversions: {shop: {inputs: [{helm: chart, values: [values.yaml]}], output: shop.tf}}",
    }
    new_repository(write(project, CHART | files))
    call(sys.executable, "-m", "pre_commit", "install", cwd=project, **variables)

    def commit():
        call("git", "add", "--all", cwd=project)
        return call("git", "commit", "--message=Change", cwd=project, check=False, **variables).returncode

    write(project, {"values.yaml": "colour: blue"})
    commit(), commit()
    write(project, {"values.yaml": "colour: green"})
    assert [commit(), commit()] == [1, 0]
    assert '"green"' in call("git", "show", "HEAD:shop.tf", cwd=project).stdout


@pytest.mark.stack
def test_the_github_recipe_passes_actionlint(tmp_path):
    recipe = re.search(r"```yaml\n(name:.*?)```", (ROOT / "docs/hooks.md").read_text(), re.S)[1]
    call(stack.home() / "programs/bin/actionlint", write(tmp_path, {"recipe.yml": recipe}) / "recipe.yml")


@pytest.mark.parametrize(
    ("strict", "paths", "code"), [("false", "a b.yaml\n", 0), ("true", "a b.yaml", 1), ("true", "", 0)]
)
def test_the_action_lints_and_checks_the_outputs(tmp_path, strict, paths, code):
    script = YAML(typ="safe").load(ROOT / "action.yml")["runs"]["steps"][-1]["run"]
    variables = {
        "PATHS": paths,
        "STRICT": strict,
        "SYNC": "true",
        "PATH": f"{os.path.dirname(TOOL)}:{os.environ['PATH']}",
    }

    def action():
        return call("bash", "-eo", "pipefail", "-c", script, cwd=tmp_path, check=False, **variables)

    write(tmp_path, {"a b.yaml": doc("ConfigMap")})
    assert action().returncode == code and ("::warning file=a b.yaml" in action().stdout) == bool(paths)
    write(tmp_path, {"manifest2hcl.yaml": "conversions: {a: {inputs: [a b.yaml], output: a.tf}}"})
    assert action().returncode == 1 and "would write a.tf" in action().stdout
