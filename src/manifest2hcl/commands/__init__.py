"""Each command as files in and file changes out. Nothing here writes or prints."""
