"""Our reader finds the blocks and literals that python-hcl2 finds."""

import json
from random import Random

import hcl2
import pytest

from manifest2hcl.core.values import same
from manifest2hcl.hcl.reader import read_blocks

OPTIONS = hcl2.SerializationOptions(with_comments=False, explicit_blocks=False)
SCALARS = ["0", "-7", "2.5", "true", "false", "null", '""', '"a b"', '"# {"', r'"\"\\\n\t"', r'"\u00e9"', '"$ %"']
GAPS = ["", "# a {", "// b }", "/* c = 1 */"]


def literal(random, depth):
    choice = random.random() if depth else 1
    if choice < 0.25:
        elements = [literal(random, depth - 1) for _ in range(random.randint(0, 3))]
        return "[" + random.choice([", ", ",\n"]).join(elements) + "]"
    if choice < 0.5:
        keys = random.sample(["a", "b-c", '"d.e/f"', '"g h"'], random.randint(0, 3))
        members = [f"{key} {random.choice('=:')} {literal(random, depth - 1)}" for key in keys]
        return "{ " + random.choice([", ", "\n", ",\n"]).join(members) + " }"
    return random.choice(SCALARS)


def block(random, depth):
    labels = random.sample(['"x"', '"y_z"', "w"], random.randint(0, 2))
    lines = [f"v{index} = {literal(random, 3)}" for index in range(random.randint(0, 3))]
    lines += [block(random, depth - 1) for _ in range(random.randint(0, 2) if depth else 0)]
    lines += random.sample(GAPS, 2)
    random.shuffle(lines)
    return "\n".join([" ".join([random.choice(["a", "b_c", "d-e"]), *labels, "{"]), *lines, "}"])


def in_hcl2_form(attributes, blocks):
    """Each type of block has a list, and each label is one more level."""
    body = dict(attributes)
    for inner in blocks:
        content = in_hcl2_form(inner.attributes, inner.blocks)
        for label in reversed(inner.labels):
            content = {label: content}
        body.setdefault(inner.type, []).append(content)
    return body


def unquoted(value):
    """python-hcl2 keeps the quotes and escapes of a string, and these escapes are JSON's too."""
    if isinstance(value, dict):
        return {unquoted(key): unquoted(member) for key, member in value.items()}
    if isinstance(value, list):
        return [unquoted(element) for element in value]
    return json.loads(value) if isinstance(value, str) and value.startswith('"') else value


@pytest.mark.parametrize("seed", range(5))
def test_blocks_and_literals_are_alike(seed):
    random = Random(seed)
    text = "".join(f"{block(random, 2)}\n" for _ in range(20))
    assert same(in_hcl2_form({}, read_blocks(text)), unquoted(hcl2.loads(text, serialization_options=OPTIONS)))
