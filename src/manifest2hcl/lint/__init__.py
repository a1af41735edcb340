"""`lint` and `clean` without I/O. Both run the passes of `convert`."""
