"""One sentence's whole Viterbi, forward or backward grid, as a table and as a picture."""

import math
from typing import NamedTuple

from hmm_pos._util.display import aligned
from hmm_pos._util.escaping import shortened, width
from hmm_pos.corpus.states import Token
from hmm_pos.explain import layout
from hmm_pos.explain.layout import blocks, label
from hmm_pos.explain.probabilities import END, START
from hmm_pos.explain.rescoring import Change
from hmm_pos.explain.trellis import Terms, Trellis

CellKey = str | tuple[str, str]  # a tag; in a trigram model, the previous word's and this one's

_GAP, _HEIGHT, _ROW, _TOP = 56, 22, 34, 52  # pixels


class GridCell(NamedTuple):
    """The best path that ends here: the natural log of its score, and the cell before.

    In a forward grid the score is the sum over all such paths. In a backward grid it is the sum
    over all paths from here to the end. Neither has a cell before.
    """

    score: float
    back: CellKey | None
    on_path: bool = False

    @property
    def probability(self) -> float:
        return math.exp(self.score)


GridColumn = dict[CellKey, GridCell]


class Cells(NamedTuple):
    """What one of the three algorithms computes for a sentence."""

    algorithm: str  # "viterbi", "forward" or "backward"
    columns: list[GridColumn]
    total: float  # the natural log of the best path's score, or of the sum over all paths


class Grid(Trellis):
    """A trellis that shows every cell of the Viterbi, forward or backward algorithm.

    Attributes:
        columns: A dictionary for each word, and one for the end if that is scored. It maps a tag,
            or in a trigram model a pair of tags, to a cell. A cell has a `probability`, that
            number's natural log as `score`, the back pointer `back`, and `on_path`.
    """

    def __init__(
        self,
        tokens: list[Token],
        terms: Terms,
        changes: list[Change],
        cells: Cells,
        tags: list[str],
    ) -> None:
        super().__init__(tokens, terms, changes)
        self._algorithm, self._log_total = cells.algorithm, cells.total
        self._ranks = {tag: i for i, tag in enumerate([START, *tags, END])}
        self.columns = [
            {key: column[key] for key in sorted(column, key=self._rank)} for column in cells.columns
        ]
        words = [shortened(token.word, layout.LONGEST_WORD) for token in tokens]
        self._headings = [*words, END][: len(self.columns)]

    def __str__(self) -> str:
        texts = [{key: _text(cell) for key, cell in column.items()} for column in self._shown()]
        margin = max((width(_name(key)) for column in texts for key in column), default=0)
        widths = [
            max(map(width, [" " + heading, *column.values()]))
            for heading, column in zip(self._headings, texts, strict=True)
        ]
        parts = []
        for block in blocks(widths, margin):
            keys = sorted({key for i in block for key in texts[i]}, key=self._rank)
            rows = [[_name(key), *(texts[i].get(key, "") for i in block)] for key in keys]
            parts.append(aligned([["", *(" " + self._headings[i] for i in block)], *rows]))
        key = "Each cell: the score of the best path to it, ← where that came from. *: the winner."
        return "\n\n".join([*parts, "\n".join(self._notes(key)), super().__str__()])

    __repr__ = __str__

    def to_svg(self) -> str:
        lines: list[str] = []
        shapes: list[str] = []
        left, ends = 8.0, dict[CellKey, tuple[float, float]]()
        for heading, column in zip(self._headings, self._shown(), strict=True):
            texts = [f"{_name(key)} {_number(cell.score)}" for key, cell in column.items()]
            size = max(map(width, [heading, *texts])) * layout.CHARACTER + 10
            middle = left + size / 2
            shapes.append(label(middle, 24, heading, style='font-weight="bold"'))
            heights = [_TOP + _ROW * row for row in range(len(column))]
            for cell, text, y in zip(column.values(), texts, heights, strict=True):
                if cell.back is not None and cell.back in ends:
                    lines.append(_arrow(left, y, *ends[cell.back], cell.on_path))
                shapes.append(
                    f'<rect x="{left:.0f}" y="{y - _HEIGHT / 2:.0f}" width="{size:.0f}" rx="6" '
                    f'height="{_HEIGHT}" fill="{layout.PATH if cell.on_path else layout.BOX}"/>'
                )
                shapes.append(label(middle, y + 4, text, "white" if cell.on_path else layout.INK))
            ends = {key: (left + size, y) for key, y in zip(column, heights, strict=True)}
            left += size + _GAP
        bottom = _TOP + _ROW * max(map(len, self._shown()), default=0)
        key = "Boxes: the score of the best path to each. Arrows: back pointers. Blue: the winner."
        for note in self._notes(key):
            shapes.append(label(8, bottom, note, layout.FAINT, "start", 11))
            bottom += 16
        return layout.picture(max(left - _GAP + 8, 650), bottom, lines + shapes)

    _repr_svg_ = to_svg

    def _shown(self) -> list[GridColumn]:
        """The columns, without the rows that hold only zeros."""
        rows = {key for column in self.columns for key in column if column[key].score > -math.inf}
        return [{key: column[key] for key in column if key in rows} for column in self.columns]

    def _rank(self, key: CellKey) -> tuple[bool, list[int]]:
        """Rows are in the order of the model's tags, with the end last."""
        tags = [key] if isinstance(key, str) else key
        return tags[-1] == END, [self._ranks[tag] for tag in tags]

    def _notes(self, viterbi_key: str) -> list[str]:
        total = _number(self._log_total)
        if self._algorithm == "forward":
            return [f"Each cell: the sum over all paths to it. The last column sums to {total}."]
        if self._algorithm == "backward":
            return [f"Each cell: the sum over all paths from it. From the start, that is {total}."]
        if self._log_total > self.score + 1e-3 * len(self.columns):
            return [viterbi_key, "The tagger's faster search missed this path; beam=None finds it."]
        return [viterbi_key]


def _name(key: CellKey) -> str:
    tags = [key] if isinstance(key, str) else key
    return " ".join(shortened(tag, layout.LONGEST_TAG) for tag in tags)


def _text(cell: GridCell) -> str:
    back = cell.back if cell.back is None or isinstance(cell.back, str) else cell.back[0]
    return " *"[cell.on_path] + _number(cell.score) + ("" if back is None else f" ←{_name(back)}")


def _number(log: float) -> str:
    """The exponential, which may be too small for a float."""
    if log == -math.inf or abs(log) < 700:
        return f"{math.exp(log):.5g}"
    exponent, rest = divmod(log / math.log(10), 1)
    return f"{10**rest:.4g}e{exponent:+.0f}"


def _arrow(x: float, y: float, to_x: float, to_y: float, wins: bool) -> str:
    color, weight = (layout.PATH, 2.5) if wins else (layout.FAINT, 1)
    angle = math.degrees(math.atan2(y - to_y, x - to_x))
    return (
        f'<path d="M{math.hypot(x - to_x, y - to_y):.0f} 0H2l7 -3v6l-7 -3" fill="{color}" '
        f'stroke="{color}" stroke-width="{weight}" '
        f'transform="translate({to_x:.0f} {to_y:.0f}) rotate({angle:.1f})"/>'
    )
