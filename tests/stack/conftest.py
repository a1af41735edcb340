import json
import re
import subprocess

import pytest

from devtools.cluster import running_cluster
from tests.support import run

_VERSIONS = 'terraform {\n  required_providers {\n    kubernetes = {\n      source  = "hashicorp/kubernetes"\n      version = "%s"\n    }\n  }\n}\n'  # noqa: E501
_ALLOCATED = {"uid", "resourceVersion", "creationTimestamp", "generation", "managedFields", "status"}
_ALLOCATED |= {"clusterIP", "clusterIPs", "nodePort", "healthCheckNodePort"}
_ALLOCATED |= {"controller-uid", "batch.kubernetes.io/controller-uid"}
_ALLOCATED |= {"deployment.kubernetes.io/revision", "deprecated.daemonset.template.generation"}
_ALLOCATED |= {"kubectl.kubernetes.io/last-applied-configuration"}
# With no controller to make the default ServiceAccount, this plugin would refuse every Pod.
WITHOUT_ACCOUNTS = ["--disable-admission-plugins=ServiceAccount"]


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    """Shared by the tests of one worker, with its controllers running."""
    with running_cluster(tmp_path_factory.mktemp("cluster")) as started:
        started.start_controllers()
        yield started


@pytest.fixture
def empty_cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster"), *WITHOUT_ACCOUNTS) as started:
        yield started


@pytest.fixture
def namespace(cluster, tmp_path):
    name = re.sub("[^a-z0-9]", "", tmp_path.name.lower())
    cluster.kubectl("create", "namespace", name)
    return name


@pytest.fixture
def new_module(tmp_path_factory):
    return lambda cluster, *arguments: Module(tmp_path_factory.mktemp("module"), cluster, *arguments)


@pytest.fixture
def module(new_module, cluster):
    return new_module(cluster)


def as_stored(value):
    """Without what the server allocates or counts, and so differs between two lives of one object."""
    if isinstance(value, list):
        return [as_stored(element) for element in value]
    if not isinstance(value, dict):
        return value
    kept = {key: as_stored(member) for key, member in value.items() if key not in _ALLOCATED or member == "None"}
    return {key: member for key, member in kept.items() if member or key not in ("annotations", "labels")}


class Module:
    """A Terraform root module that points at a cluster."""

    def __init__(self, folder, cluster, program="terraform", provider="3.1.0"):
        self.folder, self.program = folder, program
        self.environment = cluster.environment | {"TF_CLI_ARGS": "-no-color"}
        (folder / "versions.tf").write_text(_VERSIONS % provider)

    def convert(self, *arguments, stdin=""):
        result = run("convert", "-o", self.folder / "main.tf", *arguments, stdin=stdin, env=self.environment)
        assert result.returncode == 0, result.stderr
        self.must("fmt", "-check", "-diff")
        self.must("init")
        return result.stderr

    def adopt(self):
        state = self.must("show", "-json")
        result = run("adopt", "-", "--context=test", "--yes", stdin=state, cwd=self.folder, env=self.environment)
        assert result.returncode == 0, result.stderr

    def gate(self):
        """The rules for which lint fails the next plan."""
        self.must("plan", "-out=plan")
        result = run("lint", "--isolated", "--output-format=json", "-", stdin=self.must("show", "-json", "plan"))
        return [item["rule"] for item in json.loads(result.stdout) if item["severity"] == "error"]

    def write(self, text):
        (self.folder / "main.tf").write_text(text)
        self.must("init")

    def attempt(self, command, *flags):
        arguments = [self.program, command, *flags]
        options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        return subprocess.run(arguments, cwd=self.folder, env=self.environment, timeout=300, **options)

    def must(self, command, *flags):
        result = self.attempt(command, *flags)
        assert result.returncode == 0, result.stdout
        return result.stdout

    def settle(self, *flags):
        """Apply, and see the next plan empty. Gives what the apply printed."""
        printed = self.must("apply", "-auto-approve", *flags)
        self.must("plan", "-detailed-exitcode", *flags)
        return printed

    def destroy(self, *flags):
        return self.must("destroy", "-auto-approve", *flags)
