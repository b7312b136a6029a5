"""Linking the table's entities to a register: the user's own, or the places of GeoNames."""

from crossling_ner.tagging.names.linking.links import Link, Linker, link_names, open_registers
from crossling_ner.tagging.names.linking.register import Entry, Register, read_register

__all__ = ["Entry", "Link", "Linker", "Register", "link_names", "open_registers", "read_register"]
