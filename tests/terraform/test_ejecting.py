"""convert --eject"""

import stat

import pytest

from tests.support import blocks, deployment, doc, run, write

COMMENTED = """\
# About the file.
---
# About the workload.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2 # Two, for ${zones}.
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      hostNetwork: false # Dropped with its field's default.
      containers:
        # The only container.
        - name: a
          image: "a#1 # no comment"
          args:
            - | # A script.
              # Part of the script.
              run
# About the map.
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
"""


@pytest.mark.parametrize("resource", ["manifest", "typed", "kubectl"])
def test_each_comment_stands_at_its_field(convert, resource):
    lines = [line.strip() for line in convert(COMMENTED, "--eject", f"--resource={resource}").output.splitlines()]

    def below(comment):
        return next(line for line in lines[lines.index(comment) :] if not line.startswith("#"))

    assert below("# About the file.") == below("# About the workload.") and "web" in below("# About the file.")
    assert below("# Two, for ${zones}.").startswith("replicas") and below("# The only container.").endswith("{")
    assert below("# Dropped with its field's default.").startswith("spec") and "config" in below("# About the map.")
    assert "# A script." in lines and lines.count("# Part of the script.") == 1
    assert not [line for line in lines if "manifest2hcl" in line or line == '# no comment"']


def test_objects_refer_to_each_other_under_short_names(convert):
    text = (
        doc("Namespace", name="shop") + doc("ConfigMap") + deployment(container="envFrom: [{configMapRef: {name: a}}]")
    )
    output = convert(text, "--eject", "--resource=typed", "-n", "shop").output
    assert [block.labels[1] for block in blocks(output)] == ["shop", "a", "a"] and "depends_on" not in output
    assert output.count("= kubernetes_namespace_v1.shop.metadata[0].name") == 2
    assert "name = kubernetes_config_map_v1.a.metadata[0].name" in output


def test_secret_values_go_into_a_private_file_that_git_ignores(convert, tmp_path):
    write(tmp_path, {".gitignore": "*.log"})
    text = doc("Secret", "stringData: {password: 'open ${sesame}'}\ndata: {blob: //4=}")
    assert "sesame" not in convert(text, "--eject", "--diff").stdout
    output = convert(text, "--eject").output
    values = tmp_path / "out.auto.tfvars"
    assert "sesame" not in output and output.count("sensitive   = true") == 2
    assert values.read_text() == 'a_blob     = "//4="\na_password = "open $${sesame}"\n'
    assert stat.S_IMODE(values.stat().st_mode) == 0o600
    assert (tmp_path / ".gitignore").read_text() == "*.log\n/out.auto.tfvars\n"


@pytest.mark.parametrize("has_block", [False, True])
def test_a_folder_without_a_terraform_block_gets_one(convert, tmp_path, has_block):
    write(tmp_path, {"own.tf": "terraform {}" * has_block})
    convert(doc("ConfigMap"), "--eject")
    assert (tmp_path / "versions.tf").exists() != has_block


@pytest.mark.parametrize("flags", [[], ["--eject"], ["--to=yaml"]])
def test_no_later_run_overwrites_it_unasked(convert, flags):
    convert(doc("ConfigMap"), "--resource=typed")
    ejected = convert(doc("ConfigMap"), "--eject", "--resource=typed").output
    assert "from = kubernetes_config_map_v1.configmap_a" in ejected
    result = convert(doc("ConfigMap"), *flags)
    assert (result.returncode, result.output) == (2, ejected)


def test_standard_output_names_the_variables_that_need_values():
    result = run("convert", "--eject", stdin=doc("Secret", "stringData: {password: sesame}"))
    assert "a_password" in result.stderr and "sesame" not in result.stdout + result.stderr
