"""Every block of the old output stays, moves, is handed over, or is named as one that will be destroyed."""

import re
from random import Random

import pytest

from manifest2hcl.convert import pipeline
from manifest2hcl.core.findings import Failure
from manifest2hcl.core.model import Source
from manifest2hcl.settings.model import settings_from
from manifest2hcl.terraform.recall.old_files import OldFile
from tests.support import as_written, blocks, crd, deployment, doc, pod_spec, run, write

MAP = doc("ConfigMap", "data: {a: b}")


def targets(text, block_type, key):
    return [block.attributes[key].code for block in blocks(text, block_type)]


def released(text):
    removals = [block.values() for block in blocks(text, "removed")]
    return [values["from"].code for values in removals if values["lifecycle"] == [{"destroy": False}]]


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


def test_an_address_that_a_state_may_still_have_does_not_pass_to_another_object(convert):
    convert(MAP, "--name-template=first")
    convert(MAP)
    template = "--name-template={{ 'first' if name == 'b' else default }}"
    assert "kubernetes_manifest.first was that of" in convert(MAP + doc("ConfigMap", name="b"), template).stderr


def test_an_object_that_was_let_go_is_imported_on_its_return_to_the_same_address(convert):
    convert(MAP + doc("Namespace"))
    convert(MAP, "--retain=Namespace")
    for _ in range(2):
        assert targets(convert(MAP + doc("Namespace")).output, "import", "to") == ["kubernetes_manifest.namespace_a"]


def test_one_line_names_what_is_new_and_what_goes(convert):
    convert(MAP + doc("Service"))
    [note] = convert(MAP + doc("ConfigMap", name="b")).stderr.splitlines()
    assert note.endswith("new: ConfigMap/default/b; Terraform will destroy: Service/default/a")


@pytest.mark.parametrize("text", [doc("Namespace"), doc("PersistentVolume"), doc("PersistentVolumeClaim"), crd()])
def test_what_holds_data_leaves_only_with_retain_or_force(convert, tmp_path, text):
    before = convert(MAP + text).output
    [address] = [".".join(block.labels) for block in blocks(before, "resource")[1:]]
    stopped = convert(MAP)
    assert (stopped.returncode, stopped.output) == (2, before)
    retained = convert(MAP, "--retain", re.search(r"--retain (\S+)\. ", stopped.stderr)[1])
    assert released(retained.output) == [address] and "warning" not in retained.stderr
    assert convert(MAP).output == retained.output
    write(tmp_path, {"out.tf": before})
    assert released(convert(MAP, "--force").output) == []


def test_a_protected_object_does_not_leave_unasked(tmp_path):
    settings = "conversions: {a: {inputs: [in.yaml], output: out.tf, prevent_destroy: true}}"
    run("sync", cwd=write(tmp_path, {"in.yaml": MAP + doc("Secret"), "manifest2hcl.yaml": settings}))
    assert "has prevent_destroy" in run("sync", cwd=write(tmp_path, {"in.yaml": MAP})).stderr


def test_a_retained_object_is_let_go_under_every_address_and_imported_on_its_return(convert):
    convert(MAP + doc("Secret"))
    convert(MAP + doc("Secret"), "--retain=Secret")
    assert released(convert(MAP).output) == ["kubernetes_secret_v1.secret_a", "kubectl_manifest.secret_a"]
    for _ in range(2):
        output = convert(MAP + doc("Secret")).output
        assert (released(output), targets(output, "import", "to")) == (
            ["kubectl_manifest.secret_a"],
            ["kubernetes_secret_v1.secret_a"],
        )


def test_the_moves_of_an_object_outlast_its_absence(convert):
    convert(MAP + doc("Service"), "--name-template=old_{{ kind }}")
    convert(MAP + doc("Service"))
    for text in (MAP, MAP, MAP + doc("Service")):
        assert "kubernetes_manifest.old_Service" in targets(convert(text).output, "moved", "from")


def test_no_address_is_moved_to_twice(convert):
    for name in "xyzy":
        output = convert(MAP, f"--name-template={name}").output
    assert [targets(output, "moved", key) for key in ("from", "to")] == [
        ["kubernetes_manifest.x", "kubernetes_manifest.z"],
        ["kubernetes_manifest.z", "kubernetes_manifest.y"],
    ]


@pytest.mark.parametrize("resource", ["typed", "kubectl"])
def test_caught_up_drops_the_history_and_nothing_else(convert, resource):
    convert(MAP, f"--resource={resource}", "--name-template=first")
    before = convert(MAP).output
    after = convert(MAP, "--caught-up").output
    assert {block.type for block in blocks(after)} == {"resource"} != {block.type for block in blocks(before)}
    assert blocks(after)[0].values() == blocks(before)[0].values() and convert(MAP).output == after


@pytest.mark.parametrize(
    "block",
    [
        'variable "region" {\n  default = "eu"\n}',
        "removed {\n  from = aws_s3_bucket.logs\n  lifecycle {\n    destroy = false\n  }\n}",
        'import {\n  to = aws_s3_bucket.logs\n  id = "a"\n}',
        "locals {\n  a = 1\n}",
        '# manifest2hcl: {"format": 4}\nresource "terraform_data" "a" {\n  input = 1\n}',
        '# manifest2hcl: {"computed": 1}\nresource "terraform_data" "a" {\n  input = 1\n}',
    ],
)
def test_a_block_that_only_looks_like_ours_stops_the_run(convert, tmp_path, block):
    write(tmp_path, {"out.tf": f"{convert(MAP).output}\n{block}\n"})
    assert "error[unsafe-regeneration]" in convert(MAP).stderr


@pytest.mark.parametrize("line", ["provider = kubernetes.prod", "lifecycle {\n prevent_destroy = true\n}"])
def test_a_hand_written_safeguard_is_not_dropped(convert, tmp_path, line):
    write(tmp_path, {"out.tf": as_written(MAP).replace("{\n", f"{{\n{line}\n", 1)})
    assert "which the new output lacks" in convert(MAP).stderr


def test_other_comments_do_not_erase_the_memory(convert, tmp_path):
    convert(doc("Widget", "spec: {a: 1}"))
    edited = doc("Widget", "spec: {a: 1, b: {c: 1}}")
    output = convert(edited).output
    write(tmp_path, {"out.tf": output.replace("\nresource", "\n#tfsec:ignore:a\n\n// more\nresource")})
    assert "computed_fields" in output == convert(edited).output


def test_other_text_around_the_same_variable_is_another_namespace(convert):
    convert(doc("Namespace"), "--force-namespace=${var.ns}")
    assert convert(doc("Namespace"), "--force-namespace=${var.ns}-eu").returncode == 2


def test_a_variable_in_place_of_a_forced_namespace_defaults_to_that(convert):
    text = doc("ConfigMap", metadata="namespace: shop")
    convert(text, "--force-namespace=prod")
    for _ in range(2):
        [variable] = blocks(convert(text, "--force-namespace=${var.ns}").output, "variable")
        assert variable.attributes["default"] == "prod"


def test_a_job_that_will_run_again_is_named(convert):
    job = doc("Job", f"spec: {{template: {{spec: {pod_spec()}}}}}")
    convert(job)
    assert "will replace: Job/default/a" in convert(job, "--image=press=${var.image}").stderr


def test_a_refused_edit_to_a_retained_binding_is_named(convert):
    binding = doc("RoleBinding", "roleRef: {kind: Role, name: a}", api_version="rbac.authorization.k8s.io/v1")
    convert(binding, "--retain=RoleBinding")
    assert (
        "immutable-field" in convert(binding.replace("Role, name: a", "Role, name: b"), "--retain=RoleBinding").stderr
    )


def test_a_suffix_for_a_new_version_takes_no_other_object_s_address(convert):
    other = doc("HorizontalPodAutoscaler", name="a-v2")
    convert(doc("HorizontalPodAutoscaler", api_version="autoscaling/v1") + other)
    first, second = (convert(doc("HorizontalPodAutoscaler") + other).output for _ in range(2))
    assert len({block.labels for block in blocks(first, "resource")}) == 2 and first == second


def test_an_edit_before_the_defaults_stops_the_run(convert, tmp_path):
    probed = deployment(container="readinessProbe: {httpGet: {port: 80}}")
    write(tmp_path, {"out.tf": as_written(probed)})
    assert "error[edit-before-defaults]" in convert(deployment()).stderr
    assert [convert(text).returncode for text in (probed, deployment())] == [0, 0]


def test_a_removal_from_an_adopted_object_keeps_its_type_and_asks_the_cluster(convert):
    convert(doc("ConfigMap", "data: {a: b, c: d}"), "--import")
    assert "postcondition" not in convert(doc("ConfigMap", "data: {a: x, c: d}")).output
    for _ in range(2):
        output = convert(MAP).output
        assert 'resource "kubernetes_manifest"' in output and "manifest2hcl adopt" in output
    assert "postcondition" not in convert(MAP, "--caught-up").output


def test_a_resource_does_not_refer_to_itself(convert):
    reference = "${kubernetes_namespace_v1.namespace_a.metadata[0].name}"
    assert "refer to itself" in convert(doc("Namespace"), "--resource=typed", "--force-namespace", reference).stderr


def test_the_same_object_in_another_cluster_is_another_object(tmp_path):
    def sync(name, provider):
        keys = f"inputs: [in.yaml], output: {name}.tf, provider: {provider}, name_template: {name}"
        settings = f"conversions: {{{name}: {{{keys}}}}}"
        run("sync", cwd=write(tmp_path, {"in.yaml": MAP, "manifest2hcl.yaml": settings}))
        return (tmp_path / f"{name}.tf").read_text()

    sync("a", "kubernetes.dev")
    assert "moved" not in sync("b", "kubernetes.prod")
    assert targets(sync("c", "kubernetes.prod"), "moved", "from") == ["kubernetes_manifest.b"]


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
    write(tmp_path, {"out.tf": output[: output.index("\n# The blocks from here on")]})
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


@pytest.mark.parametrize(("caller", "source"), [("main.tf", "./modules/a"), ("envs/prod/main.tf", "../../modules/a")])
def test_a_child_module_gets_no_import_and_its_root_is_told_what_to_add(tmp_path, caller, source):
    write(tmp_path, {caller: f'module "a" {{ source = "{source}" }}', ".git/HEAD": ""})
    result = run("convert", "--import", "-o", tmp_path / "modules/a/main.tf", stdin=MAP)
    assert result.returncode == 0 and "to = module.a.kubernetes_manifest.configmap_a" in result.stderr
    assert not blocks((tmp_path / "modules/a/main.tf").read_text(), "import")
    result = run("convert", "--resource=typed", "-o", tmp_path / "modules/a/main.tf", stdin=MAP)
    assert result.returncode == 2 and "only a root module" in result.stderr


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
            if address not in released(self.output) and declared.get(address) != name:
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
