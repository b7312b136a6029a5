"""Whole jobs for people who would rather not write a config."""
