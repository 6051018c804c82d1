"""Views of plain data, for a terminal or a notebook."""
