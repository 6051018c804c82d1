"""Columns of text for a terminal, and labels for a picture."""

from collections.abc import Container, Iterator, Sequence
from html import escape

from hmm_pos._util.escaping import width

LONGEST_WORD, LONGEST_TAG = 24, 60
INK, FAINT, PATH, EDGE, BOX = "#1f2933", "#6b7785", "#1d4ed8", "#cbd2d9", "#eef1f5"
CHARACTER = 7.3  # pixels
_LINE = 100  # terminal cells


def aligned(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> str:
    """Rows of printable cells, flush left but for the columns in `right`."""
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


def blocks(widths: Sequence[int], margin: int) -> Iterator[range]:
    """The columns that fit on each line, after row labels `margin` wide."""
    start, used = 0, margin
    for i, size in enumerate(widths):
        if i > start and used + 2 + size > _LINE:
            yield range(start, i)
            start, used = i, margin
        used += 2 + size
    if widths:
        yield range(start, len(widths))


def picture(right: float, bottom: float, shapes: list[str]) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right:.0f}" height="{bottom:.0f}" '
        f'viewBox="0 0 {right:.0f} {bottom:.0f}" '
        'font-family="Menlo, DejaVu Sans Mono, monospace">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def label(
    x: float, y: float, text: str, color: str = INK, anchor: str = "middle", size: int = 12,
    style: str = "",
) -> str:  # fmt: skip
    return (
        f'<text x="{x:.0f}" y="{y:.0f}" fill="{color}" text-anchor="{anchor}" font-size="{size}" '
        f"{style}>{escape(text)}</text>"
    )
