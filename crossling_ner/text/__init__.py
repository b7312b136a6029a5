"""Tokens and sentences from raw text, with offsets."""
