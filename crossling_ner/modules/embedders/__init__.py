"""Embedders turn tokens into vectors: one word at a time, or with the sentence in view."""
