"""Span scores. Imports no torch."""
