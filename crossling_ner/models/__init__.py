"""Registered models, one to a file."""
