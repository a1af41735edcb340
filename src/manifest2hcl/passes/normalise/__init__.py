"""Passes that write what the server would store, and drop what is the server's own."""
