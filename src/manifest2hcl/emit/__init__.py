"""Objects and blocks in; text out."""
