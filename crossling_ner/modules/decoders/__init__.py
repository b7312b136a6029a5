"""Decoders: ways of making edge scores, and the algorithms that all of them share."""
