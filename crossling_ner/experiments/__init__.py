"""Suites of runs over seeds, their reports, and hyperparameter search."""
