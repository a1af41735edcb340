"""What the process tells its caller."""

OK, CHANGES_OR_ERRORS, FAILED = 0, 1, 2
INTERRUPTED, CLOSED_PIPE = 130, 141
