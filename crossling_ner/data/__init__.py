"""From sentences to AllenNLP's instances and batches."""
