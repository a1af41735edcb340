"""Change source text to match edited values, touching as little as possible."""
