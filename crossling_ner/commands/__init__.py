"""The `crossling-ner` command. Each module has `add_arguments` and `run`, and imports torch late."""
