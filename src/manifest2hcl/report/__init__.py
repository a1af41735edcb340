"""Findings and diffs, as people and programs read them."""
