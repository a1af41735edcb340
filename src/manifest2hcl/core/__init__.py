"""What every other package builds on: objects, positions, findings, rules and limits."""
