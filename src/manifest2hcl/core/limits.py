"""Bounds on input, far above any real bundle. docs/input.md lists them."""

MAX_BYTES = 64 * 2**20
MAX_TERRAFORM_BYTES = 16 * 2**20
MAX_DEPTH = 128
# What aliases may add to one input: each character counts 1 and each value ALIAS_VALUE_COST.
MAX_ALIAS_COST = 16_000_000
ALIAS_VALUE_COST = 32
URL_SECONDS = 30
RENDER_SECONDS = 300
# What following the expressions of one module may build: a character counts 1, and slower steps more.
MAX_FOLLOWED_COST = 64_000_000
