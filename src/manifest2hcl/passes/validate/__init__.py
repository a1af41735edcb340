"""Passes that only report."""
