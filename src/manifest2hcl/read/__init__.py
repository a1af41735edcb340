"""Text in; documents and objects out."""
