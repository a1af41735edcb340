"""The grammar of what people write by hand, such as conditionals and `for`, from python-hcl2.

It takes seconds for a megabyte and refuses some valid strings and comments, so it only sees the reader's skeletons.
"""

from functools import cache
from typing import Any


@cache
def tree_of(skeleton: str) -> Any:
    """python-hcl2's tree for the expression, or None if it is not one."""
    import hcl2
    from lark.exceptions import LarkError

    try:
        file = hcl2.parses_to_tree(f"it = {skeleton}\n")
    except (LarkError, RecursionError):
        return None
    return next(file.find_data("attribute")).children[-1]


def subtrees(tree: Any) -> list[Any]:
    """Its children, without the punctuation."""
    return [child for child in tree.children if not isinstance(child, str)]


def first_word(tree: Any) -> str:
    """The name or the sign with which it starts."""
    return str(next(tree.scan_values(lambda _: True))).strip()
