"""Compare the new output with the one that it replaces, so that no object is lost."""
