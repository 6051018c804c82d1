"""Columns of text for a terminal, and labels for a picture."""

from collections.abc import Iterator, Sequence
from html import escape

LONGEST_WORD, LONGEST_TAG = 24, 60
INK, FAINT, PATH, EDGE, BOX = "#1f2933", "#6b7785", "#1d4ed8", "#cbd2d9", "#eef1f5"
CHARACTER = 7.3  # pixels
_LINE = 100  # terminal cells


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
