"""Rows of printable cells as a table, for a terminal or for a notebook."""

from collections.abc import Container, Sequence
from html import escape

from hmm_pos._util.escaping import width


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> str:
    """The rows as lines, flush left but for the columns in `right`."""
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (size - width(cell)) for cell, size in zip(row, widths, strict=True)]
        cells = [
            pad + cell if i in right else cell + pad
            for i, (cell, pad) in enumerate(zip(row, pads, strict=True))
        ]
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def html_table(rows: Sequence[Sequence[str]], caption: str, heading_columns: int = 0) -> str:
    """The rows as HTML. The first row holds headings, and so do the first `heading_columns`."""
    lines = [f"<caption>{escape(caption)}</caption>"]
    for i, row in enumerate(rows):
        kinds = ["th" if i == 0 or j < heading_columns else "td" for j in range(len(row))]
        cells = (f"<{kind}>{escape(cell)}</{kind}>" for kind, cell in zip(kinds, row, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>")
    # The spans and the classes keep a notebook from reading "$ ... $" as mathematics.
    content = "\n".join(lines).replace("$", "<span>$</span>")
    return f'<table class="tex2jax_ignore mathjax_ignore">{content}\n</table>'
