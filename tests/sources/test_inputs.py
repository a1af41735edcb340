"""Folders, standard input, URLs and limits."""

import gzip
import http.server
import ntpath
import os
import pty
import signal
import subprocess
import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

from devtools import samples
from manifest2hcl.core import limits
from manifest2hcl.core.findings import Failure
from manifest2hcl.sources import find
from manifest2hcl.sources.load import load
from tests.support import TOOL, crd, doc, found_rules, refusal, run, write


def names(result):
    assert result.returncode == 0, result.stderr
    return [line.split('"')[3] for line in result.stdout.splitlines() if line.startswith('resource "kube')]


def test_a_folder_walk_is_sorted_recursive_and_says_what_it_passes_over(tmp_path):
    files = {"b.YML": doc("Secret", name="b"), "a/z.yaml": doc("Secret", name="z"), ".git/c.yaml": doc("Secret")}
    others = {"values.yaml": "a: 1", "Chart.yaml": "apiVersion: v2\nname: a", "notes.txt": "[", "._b.yaml": b"\0\5"}
    result = run("convert", ".", "b.YML", cwd=write(tmp_path, files | others))
    assert names(result) == ["secret_z", "secret_b"]
    assert result.stderr.endswith(": Chart.yaml, values.yaml\n") and result.stderr.count("\n") == 1


def test_every_bad_file_is_reported_and_the_output_is_untouched(tmp_path):
    write(tmp_path, {"a.yaml": "a: [", "b.yaml": "kind: Pod\nmetadata: {}", "c.yaml": doc("Pod"), "out.tf": "old"})
    result = run("convert", ".", "missing.yaml", "-o", "out.tf", cwd=tmp_path)
    assert (result.returncode, result.stdout, (tmp_path / "out.tf").read_text()) == (2, "", "old")
    assert all(name in result.stderr for name in ("a.yaml:", "b.yaml:1:1", "missing.yaml: error"))


@pytest.mark.parametrize(
    "content",
    [
        "resources: [a.yaml]\ncommonLabels: {a: b}",
        "resources: [a.yaml]\nnamespace: shop",
        "patches: [{path: a.yaml}]",
        "resources: [a.yaml, ../base]",
        "resources: [a.yaml, .]",
        "resources: [a.yaml, github.com/shop/web/base]",
        "resources: [a.yaml, 'https://shop.example/a.yaml']",
    ],
)
def test_a_kustomization_that_does_more_than_list_files_stops_the_run(tmp_path, content):
    result = run("convert", write(tmp_path, {"a.yaml": doc("Pod"), "kustomization.yaml": content}))
    assert result.returncode == 2 and f"convert -k {tmp_path}" in result.stderr


def test_a_kustomization_gives_the_files_that_it_lists(tmp_path):
    local = doc("Pod", name="e", metadata="annotations: {config.kubernetes.io/local-config: 'true'}")
    files = {
        "top/in/kustomization.yaml": "resources: [a.yaml, c.manifest, ../../base]",
        "top/in/a.yaml": doc("Pod") + local + doc("LabelTransformer", api_version="builtin"),
        "top/in/b.yaml": doc("Pod", name="b"),
        "top/in/c.manifest": doc("Pod", name="c"),
        "base/Kustomization": "resources: [d.yaml]",
        "base/d.yaml": doc("Pod", name="d"),
    }
    assert names(run("convert", "top", cwd=write(tmp_path, files))) == ["pod_a", "pod_c", "pod_d"]


def test_a_folder_of_crds_does_without_the_labels_of_its_kustomization(tmp_path):
    files = {"a.yaml": crd(), "kustomization.yaml": "resources: [a.yaml]\ncommonLabels: {a: b}"}
    result = run("convert", write(tmp_path, files))
    assert len(names(result)) == 1 and "without this kustomization's commonLabels" in result.stderr


@pytest.mark.parametrize("flag", ["--file", "--crds", "--patch"])
@pytest.mark.parametrize("name", ["blank.yaml", "values.yaml", "list.yaml", "folder"])
def test_a_named_source_that_gives_nothing_is_an_error_beside_a_good_one(tmp_path, flag, name):
    files = {"blank.yaml": "", "values.yaml": "a: 1", "list.yaml": "{apiVersion: v1, kind: List, items: []}"}
    write(tmp_path, files | {"a.yaml": doc("Pod"), "folder/notes.txt": ""})
    result = run("convert", "a.yaml", flag, name, cwd=tmp_path)
    assert (result.returncode, result.stdout) == (2, "") and f"{name}: error[no-objects]" in result.stderr


def test_globs_are_expanded_where_the_shell_does_not(tmp_path, monkeypatch):
    monkeypatch.setattr(find, "_SHELL_EXPANDS_GLOBS", False)
    monkeypatch.chdir(write(tmp_path, {"b.yaml": "", "a.yaml": "", "c.txt": ""}))
    assert [found.path for found in find.find_files(["*.yaml"], (), [])] == ["a.yaml", "b.yaml"]


def test_a_path_on_another_drive_stays_absolute(monkeypatch):
    monkeypatch.setattr(find, "os", SimpleNamespace(path=ntpath))
    assert find.relative_path("D:\\in\\a.yaml", "C:\\work") == "D:\\in\\a.yaml"


@pytest.mark.parametrize(("stream", "code"), [(1, 2), (2, 0)])
def test_a_closed_stream_gives_no_traceback(stream, code):
    result = run("convert", stdin=doc("Widget"), preexec_fn=lambda: os.close(stream))
    assert result.returncode == code and "Traceback" not in result.stderr


def test_empty_standard_input_is_an_error_even_beside_other_input(tmp_path):
    result = run("convert", "-", write(tmp_path, {"a.yaml": doc("Pod")}))
    assert (result.returncode, result.stdout) == (2, "")


def test_it_does_not_wait_on_a_terminal():
    controller, terminal = pty.openpty()
    result = subprocess.run([TOOL, "convert"], stdin=terminal, capture_output=True, text=True, timeout=30)
    os.close(controller), os.close(terminal)
    assert result.returncode == 2 and "is a terminal" in result.stderr


def test_long_work_shows_progress_on_a_terminal_and_ctrl_c_is_quiet():
    controller, terminal = pty.openpty()
    # A background job inherits SIGINT as ignored.
    heeds_interrupt = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [TOOL, "convert"], stdin=subprocess.PIPE, stderr=terminal, preexec_fn=heeds_interrupt
    ) as process:
        assert os.read(controller, 100).startswith(b"\rConverting... ")
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert os.read(controller, 1000).endswith(b"\r\x1b[K")
    os.close(controller), os.close(terminal)


def test_a_closed_pipe_is_quiet(tmp_path):
    write(tmp_path, {"a.yaml": "".join(samples.objects(900))})
    with subprocess.Popen([TOOL, "convert", tmp_path], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


BODIES = {
    "/page": b"<!DOCTYPE html><p>a: b</p>",
    "/none": b"",
    "/error": b'{"error": "rate limit"}',
    "/zipped": gzip.compress(doc("Pod").encode()),
    "/half-zipped": gzip.compress(doc("Pod").encode())[:30],
}


@pytest.fixture
def server(monkeypatch):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            path = self.path.partition("?")[0]
            body = BODIES.get(path, doc("Pod").encode())
            self.send_response({"/missing": 404, "/none": 204, "/moved": 302}.get(path, 200))
            self.send_header("Location", "gopher://127.0.0.1/a?token=hidden")
            self.send_header("Content-Length", str(len(body) + (path in ("/cut", "/slow"))))
            self.end_headers()
            self.wfile.write(body)
            time.sleep(path == "/slow")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        threading.Thread(target=httpd.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{httpd.server_port}"
        httpd.shutdown()


@pytest.mark.parametrize("path", ["pod.yaml", "zipped", "p\xeache.yaml", "pkg@1.0/pod.yaml"])
def test_a_url_is_read(server, path):
    assert names(run("convert", f"{server}/{path}")) == ["pod_a"]


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("missing", "404"),
        ("page", "HTML page"),
        ("cut", "ended early"),
        ("half-zipped", "ended before"),
        ("none", "no-objects"),
        ("error", "no-objects"),
        ("moved", "302"),
    ],
)
def test_a_bad_url_names_the_cause_but_not_the_token(server, path, cause):
    result = run("convert", f"{server}/pod.yaml", f"{server}/{path}?token=hidden")
    assert result.returncode == 2 and cause in result.stderr and "hidden" not in result.stderr


@pytest.mark.parametrize("password", ["hidden", "hidden/hidden", "hidden?hidden", "hidden@hidden#hidden"])
def test_a_password_in_a_url_is_never_printed(server, password):
    result = run("convert", server.replace("//", f"//me:{password}@"))
    assert result.returncode == 2 and "user name" in result.stderr and "hidden" not in result.stderr


@pytest.mark.parametrize(("limit", "value", "cause"), [("URL_SECONDS", 0.1, "timed out"), ("MAX_BYTES", 9, "limit")])
def test_a_download_is_bounded(server, monkeypatch, limit, value, cause):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(Failure, match=cause):
        load(f"{server}/slow")


ALIAS_TOWER = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (ALIAS_TOWER, "limit of 16,000,000"),
        (f"a: &a {'x' * 10**5}\nb: [{'*a, ' * 1000}]", "limit of 16,000,000"),
        ("a: &a [*a]", "recursive"),
        ("a: " + "[" * 10**5, "limit of 128"),
        ('{"a": ' * 10**5, "limit of 128"),
        ('{"a": ' * 200 + "1" + "}" * 200, "limit of 128"),
        (f"a: &a {'[' * 100}{']' * 100}\nb: {'[' * 100}*a{']' * 100}", "limit of 128"),
        ("a: \x01", "binary"),
    ],
    ids=["tower", "long-alias", "recursive", "deep", "deep-open-json", "deep-json", "deep-alias", "binary"],
)
def test_input_past_a_limit_is_refused_by_name(text, cause):
    assert cause in refusal(text)


@pytest.mark.parametrize("to", ["hcl", "yaml", "json"])
def test_nesting_just_inside_the_limit_converts(to):
    assert run("convert", "--to", to, stdin=doc("Widget", f"spec: {'[' * 126}a{']' * 126}")).returncode == 0


def test_an_endless_file_is_refused():
    assert "limit of 64 MiB" in run("convert", "/dev/zero").stderr


def test_links_are_followed_and_a_loop_is_refused(tmp_path):
    write(tmp_path, {"in/a.yaml": doc("Pod"), "elsewhere/b.yaml": doc("Pod", name="b")})
    (tmp_path / "in/linked").symlink_to("../elsewhere")
    assert names(run("convert", tmp_path / "in")) == ["pod_a", "pod_b"]
    (tmp_path / "elsewhere/back").symlink_to("../in")
    assert "makes a loop" in run("convert", tmp_path / "in").stderr


@pytest.mark.parametrize("depth", [150, 10**6])
def test_deep_terraform_is_refused(depth):
    text = f'resource "kubernetes_manifest" "a" {{\n  manifest = {"[" * depth}{"]" * depth}\n}}\n'
    assert found_rules(text, name="a.tf") == ["over-limit"]
