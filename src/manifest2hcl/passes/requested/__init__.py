"""Passes that make the changes that flags and settings ask for."""
