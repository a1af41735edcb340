"""Every kind of finding. `manifest2hcl rules` and docs/rules.md are both printed from here."""

# ruff: noqa: F403
from manifest2hcl.core.rules.cluster import *
from manifest2hcl.core.rules.normalising import *
from manifest2hcl.core.rules.reading import *
from manifest2hcl.core.rules.registry import PARTS as PARTS
from manifest2hcl.core.rules.registry import RULES as RULES
from manifest2hcl.core.rules.requests import *
from manifest2hcl.core.rules.terraform import *
from manifest2hcl.core.rules.typed import *
from manifest2hcl.core.rules.validation import *
