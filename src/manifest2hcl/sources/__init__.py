"""Finding, fetching and replacing files."""
