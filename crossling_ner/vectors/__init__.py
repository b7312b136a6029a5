"""Word-vector tables: reading, making and judging them. Reading one imports no torch."""
