"""What the providers need beyond the object itself, so that applies succeed and plans are clean."""
