"""The real server is the oracle of what lint calls an error."""

import pytest

from devtools import specimens
from devtools.agreement import refusal
from manifest2hcl.core.model import Source
from manifest2hcl.kube import table
from manifest2hcl.kube.catalog import Catalog
from manifest2hcl.kube.names import name_problem
from manifest2hcl.read.documents import read_any
from tests.refused import ACCEPTED, REFUSED

pytestmark = pytest.mark.stack
NAMES = ["a", "3scale", "a.b", "A", "a_b", "a:b", *("a" * length for length in (52, 53, 63, 64, 253, 254))]


def is_refused(cluster, text):
    [reading] = read_any([Source("in.yaml", text)])
    [(document, _)] = reading.documents
    return refusal(cluster, Catalog([]), document.value) is not None


def test_the_server_agrees_with_the_tables(cluster):
    assert [text for _, _, text in REFUSED if not is_refused(cluster, text)] == []
    assert [text for text in ACCEPTED if is_refused(cluster, text)] == []


def test_each_kind_has_its_own_rule_for_names(empty_cluster):
    # In the shared cluster, some of these names are taken.
    wrong = []
    for known in specimens.kinds(table.of(table.NEWEST)):
        # The names of the first two follow from their fields. The third has a rule of its own, which is not checked.
        for name in NAMES if known.kind not in ("APIService", "CustomResourceDefinition", "CSIDriver") else ():
            is_valid, _ = specimens.dry_run(empty_cluster, known, specimens.plain(known, name))
            if is_valid != (name_problem(known.api_version.rpartition("/")[0], known.kind, name) is None):
                wrong.append((known.kind, name[:9], len(name)))
    assert wrong == []
