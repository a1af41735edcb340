"""The second stage: objects, settings and memory become resources, with type, address, order and guards."""
