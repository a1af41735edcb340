"""Every block of the old output stays, moves, is handed over, or is named as one that will be destroyed."""

import re
from random import Random

import pytest

from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import Source
from manifest2hcl.settings.model import settings_from
from manifest2hcl.terraform.recall.old_files import OldFile
from tests.support import as_written, doc, run, write

MAP = doc("ConfigMap", "data: {a: b}")


def targets(text, block_type, key):
    return re.findall(rf"(?m)^{block_type} {{\n  {key} += (\S+)", text)


@pytest.mark.parametrize(
    "old",
    [
        'resource "aws_s3_bucket" "logs" {}',
        'module "network" { source = "./network" }',
        'output "a" { value = 1 }',
        "moved {\n from = aws_x.a\n to = aws_x.b\n}",
        as_written(MAP).replace("{\n", "{\n  count = 1\n", 1),
        as_written(MAP).replace("{\n", "{\n  for_each = var.all\n", 1),
        as_written(MAP) + as_written(MAP).replace('"a0"', '"again"'),
        as_written(MAP)[:-3],
        "# é".encode("latin-1"),
    ],
)
def test_what_cannot_be_accounted_for_stops_the_run_until_it_is_forced(convert, tmp_path, old):
    before = write(tmp_path, {"out.tf": old}).joinpath("out.tf").read_bytes()
    result = convert(MAP)
    assert result.returncode == 2 and "unsafe-regeneration" in result.stderr
    assert (tmp_path / "out.tf").read_bytes() == before
    assert convert(MAP, "--force").output.startswith("# Generated")


def test_a_block_added_to_a_generated_file_is_not_dropped(convert, tmp_path):
    write(tmp_path, {"out.tf": convert(MAP).output + 'resource "terraform_data" "mine" {}\n'})
    assert convert(MAP).returncode == 2


@pytest.mark.parametrize("flag", ["--to=yaml", "-M"])
def test_another_format_does_not_overwrite_resources(convert, flag):
    convert(MAP)
    assert "unsafe-regeneration" in convert(MAP, flag).stderr


@pytest.mark.parametrize(
    ("before", "after"),
    [((MAP, "-n", "shop"), (MAP,)), ((doc("Widget"),), (doc("Widget", api_version="other.example/v1"),))],
)
def test_an_address_does_not_pass_to_another_namespace_or_group(convert, before, after):
    convert(*before)
    assert "its address" in convert(*after).stderr


def test_one_line_names_what_is_new_and_what_goes_and_data_gets_a_warning(convert):
    convert(MAP + doc("PersistentVolumeClaim") + doc("Service"))
    note, warning, _ = convert(MAP + doc("ConfigMap", name="b")).stderr.splitlines()
    assert note.endswith(
        "new: ConfigMap/default/b; Terraform will destroy: PersistentVolumeClaim/default/a, Service/default/a"
    )
    assert warning.startswith("warning[destroys-data] Terraform will destroy PersistentVolumeClaim/default/a")


def test_what_one_name_tells_of_a_variable_pairs_the_others(convert):
    convert(doc("ConfigMap", name="shop") + doc("ConfigMap", name="shop-db"))
    output = convert(doc("ConfigMap", name="'${app}'") + doc("ConfigMap", name="'${app}-db'"), "--var=app").output
    assert targets(output, "moved", "from") == [f"kubernetes_manifest.configmap_shop{end}" for end in ("", "_db")]


def test_a_variable_that_could_be_either_object_stops_the_run(convert):
    convert(doc("ConfigMap", name="a") + doc("ConfigMap", name="b"))
    assert "no telling whether" in convert(doc("ConfigMap", name="'${app}'"), "--var=app").stderr


def test_a_new_type_is_handed_over_and_later_runs_keep_that(convert):
    convert(MAP, "--resource=kubectl", "--name-template=first")
    convert(MAP, "--resource=kubectl")
    output = convert(MAP).output
    assert targets(output, "removed", "from") == ["kubectl_manifest.configmap_a"]
    assert targets(output, "moved", "from") == ["kubectl_manifest.first"]
    assert targets(output, "import", "to") == ["kubernetes_manifest.configmap_a"]
    assert "Terraform >= 1.7" in output and '"kubectl"' in output
    assert convert(MAP, "--check").returncode == 0


def test_handover_blocks_stay_out_once_they_are_deleted(convert, tmp_path):
    convert(MAP, "--resource=kubectl")
    output = convert(MAP).output
    write(tmp_path, {"out.tf": output[: output.index("\n# Once every")]})
    output = convert(MAP).output
    assert "import" not in output and "force_conflicts" not in output and '"kubectl"' in output


def test_going_back_to_a_type_removes_only_the_other_address(convert):
    for resource in ("manifest", "kubectl"):
        convert(MAP, f"--resource={resource}")
    assert targets(convert(MAP).output, "removed", "from") == ["kubectl_manifest.configmap_a"]


def test_a_new_api_version_is_handed_over_to_a_name_that_then_stays(convert):
    convert(doc("HorizontalPodAutoscaler", api_version="autoscaling/v1"))
    for _ in range(2):
        output = convert(doc("HorizontalPodAutoscaler")).output
        assert targets(output, "removed", "from") == ["kubernetes_manifest.horizontalpodautoscaler_a"]
        assert targets(output, "import", "to") == ["kubernetes_manifest.horizontalpodautoscaler_a_v2"]


def test_imports_into_a_child_module_are_refused(tmp_path):
    write(tmp_path, {"main.tf": 'module "a" { source = "./modules/a" }'})
    result = run("convert", "--import", "-o", tmp_path / "modules/a/main.tf", stdin=MAP)
    assert result.returncode == 2 and "only in a root module" in result.stderr


class World:
    """An input, its flags, and a model of what Terraform does to a state."""

    def __init__(self, random):
        self.random = random
        # The namespace is "shop" whether it is written, templated or given with -n.
        self.names = random.sample(["a", "a-b", "a.b", "shop", "shop-db", "db"], 3)
        self.options = {"vars": ["app"], "namespace": "shop"}
        self.templated, self.has_namespace = set(), False
        self.output, self.state = "", {}

    def change(self):
        random, name = self.random, self.random.choice(["a", "a-b", "a.b", "shop", "shop-db", "db"])
        match random.randrange(7):
            case 0:
                self.names = [other for other in self.names if other != name] or [name]
            case 1:
                self.names = list(dict.fromkeys([*self.names, name]))
            case 2:
                self.templated ^= {name}
            case 3:
                self.has_namespace ^= True
            case 4:
                self.options["name_template"] = random.choice([None, "{{ name }}", "x{{ name | length }}", "only"])
            case 5:
                self.options["resource"] = random.choice(["manifest", "kubectl", "typed"])
            case 6:
                self.options["namespace"] = random.choice(["shop", "${app}"])

    def write_by_hand(self):
        objects = [doc("ConfigMap", name=name, metadata="namespace: shop") for name in self.names]
        self.output = as_written("".join(objects)).replace("resource", " resource")
        self.state = {f"kubernetes_manifest.a{index}": name for index, name in enumerate(self.names)}

    def regenerate(self):
        spelled = [name.replace("shop", "${app}") if name in self.templated else name for name in self.names]
        text = "".join(doc("ConfigMap", "", f"'{name}'", "namespace: shop" * self.has_namespace) for name in spelled)
        old = OldFile(Source("out.tf", self.output), self.output.startswith("# Generated"))
        destination = pipeline.Destination(previous=[old])
        output = pipeline.convert(pipeline.Inputs([Source("in.yaml", text)]), settings_from(self.options), destination)
        self.output = b"".join(output.files["-"]).decode()

    def apply(self):
        """Gives the names of the objects that Terraform would delete."""
        moves = dict(re.findall(r"moved {\n  from = (\S+)\n  to   = (\S+)", self.output))
        declared = {}
        for kind, label, name in re.findall(r'(?ms)^resource "(\w+)" "(\S+)".*? name += (\S+)', self.output):
            declared[f"{kind}.{label}"] = name.strip('"').replace("${var.app}", "shop").replace("var.app", "shop")
        deleted = set()
        for address, name in self.state.items():
            while address in moves:
                address = moves[address]
            if address not in targets(self.output, "removed", "from") and declared.get(address) != name:
                deleted.add(name)
        self.state = declared
        return deleted


@pytest.mark.parametrize("seed", range(10))
def test_no_object_of_the_input_loses_its_address(seed):
    random, written = Random(seed), 0
    for _ in range(15):
        world = World(random)
        world.write_by_hand()
        staying = set(world.names)
        for _ in range(12):
            for _ in range(random.randint(1, 2)):
                world.change()
            try:
                world.regenerate()
            except Failure:
                continue
            written += 1
            staying &= set(world.names)
            # Some states see several regenerations at once.
            if random.random() < 0.6:
                assert not world.apply() & staying, world.output
                staying = set(world.names)
    assert written > 60
