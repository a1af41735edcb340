"""`convert` without I/O: read, run the passes, emit."""
