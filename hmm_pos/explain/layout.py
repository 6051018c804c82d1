"""Wide tables for a terminal, and the parts of a picture. Pictures are measured in pixels."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from hmm_pos._util.display import aligned
from hmm_pos._util.escaping import width

LONGEST_WORD, LONGEST_TAG = 24, 60
INK, FAINT, PATH, EDGE, BOX = "#1f2933", "#6b7785", "#1d4ed8", "#cbd2d9", "#eef1f5"
TEXT_HEIGHT, _CHARACTER_WIDTH, _BOX_HEIGHT, _LEAST_WIDTH = 16, 7.3, 22, 650
_LINE = 100  # terminal cells


def lines(widths: Sequence[float], gap: int, room: int) -> Iterator[slice]:
    """Wrap columns like words: the ones that fit on each line, with `gap` between them."""
    start, used = 0, 0.0
    for i, size in enumerate(widths):
        if i > start and used + size > room:
            yield slice(start, i)
            start, used = i, 0
        used += size + gap
    if widths:
        yield slice(start, len(widths))


def wrapped(rows: list[list[str]]) -> Iterator[str]:
    """A table in blocks that fit a terminal. Each block has the label of each row that it fills."""
    margin, *widths = (max(map(width, column)) for column in zip(*rows, strict=True))
    for line in lines(widths, 2, _LINE - margin - 2):
        headings, *body = ([name, *cells[line]] for name, *cells in rows)
        yield aligned([headings, *(row for row in body if any(row[1:]))])


def picture(right: float, bottom: float, shapes: list[str]) -> str:
    right = max(right, _LEAST_WIDTH)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right:.0f}" height="{bottom:.0f}" '
        f'viewBox="0 0 {right:.0f} {bottom:.0f}" '
        'font-family="Menlo, DejaVu Sans Mono, monospace">\n'
        '<rect width="100%" height="100%" fill="white"/>\n' + "\n".join(shapes) + "\n</svg>\n"
    )


def label(x: float, y: float, text: str, color: str = INK, style: str = "") -> str:
    look = f'fill="{color}" text-anchor="middle" font-size="12" {style}'
    return f'<text x="{x:.0f}" y="{y:.0f}" {look}>{escape(text)}</text>'


def notes(top: float, texts: Iterable[str]) -> Iterator[str]:
    """Lines of small text at the left edge."""
    look = f'fill="{FAINT}" text-anchor="start" font-size="11" '
    for i, text in enumerate(texts):
        yield f'<text x="8" y="{top + TEXT_HEIGHT * i:.0f}" {look}>{escape(text)}</text>'


def box_width(texts: Iterable[str]) -> float:
    return max(map(width, texts)) * _CHARACTER_WIDTH + 10


def box(left: float, y: float, size: float, text: str, wins: bool) -> str:
    return (
        f'<rect x="{left:.0f}" y="{y - _BOX_HEIGHT / 2:.0f}" width="{size:.0f}" rx="6" '
        f'height="{_BOX_HEIGHT}" fill="{PATH if wins else BOX}"/>\n'
    ) + label(left + size / 2, y + 4, text, "white" if wins else INK)
