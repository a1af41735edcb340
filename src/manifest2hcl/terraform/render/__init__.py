"""The last stage: resources and their history become blocks."""
