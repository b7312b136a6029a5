"""The command line. Each module has `add_arguments` and `run`, and loads torch late."""
