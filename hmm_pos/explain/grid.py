"""One sentence's whole Viterbi, forward or backward grid, as a table and as a picture."""

import math

from hmm_pos._util.escaping import shortened
from hmm_pos.corpus.states import Token
from hmm_pos.explain import layout
from hmm_pos.explain.distributions import Distributions
from hmm_pos.explain.grid_cells import CellKey, GridCell, GridColumn, grid_cells
from hmm_pos.explain.probabilities import END, START
from hmm_pos.explain.rescoring import Change
from hmm_pos.explain.trellis import Trellis
from hmm_pos.pipeline.posterior import Posterior

_GAP, _ROW, _TOP = 56, 34, 52  # pixels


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
        posterior: Posterior,
        changes: list[Change],
        model: Distributions,
        algorithm: str,
    ) -> None:
        super().__init__(tokens, posterior, changes)
        columns, self._log_total = grid_cells(model, posterior, len(tokens), algorithm)
        self._algorithm = algorithm
        self._ranks = {tag: i for i, tag in enumerate([START, *model.tags, END])}
        self.columns = [{key: x[key] for key in sorted(x, key=self._rank)} for x in columns]
        words = [shortened(token.word, layout.LONGEST_WORD) for token in tokens]
        self._headings = [*words, END][: len(self.columns)]

    def __str__(self) -> str:
        shown = self._shown()
        rows = [["", *(" " + heading for heading in self._headings)]]
        for key in sorted({key for column in shown for key in column}, key=self._rank):
            rows.append([_name(key), *(_text(x[key]) if key in x else "" for x in shown)])
        key = "Each cell: the score of the best path to it, ← where that came from. *: the winner."
        return "\n\n".join([*layout.wrapped(rows), "\n".join(self._notes(key)), super().__str__()])

    __repr__ = __str__

    def to_svg(self) -> str:
        arrows: list[str] = []
        shapes: list[str] = []
        left, ends = 8.0, dict[CellKey, tuple[float, float]]()
        for heading, column in zip(self._headings, self._shown(), strict=True):
            texts = [f"{_name(key)} {_number(cell.score)}" for key, cell in column.items()]
            size = layout.box_width([heading, *texts])
            shapes.append(layout.label(left + size / 2, 24, heading, style='font-weight="bold"'))
            heights = [_TOP + _ROW * row for row in range(len(column))]
            for cell, text, y in zip(column.values(), texts, heights, strict=True):
                if cell.back is not None and cell.back in ends:
                    arrows.append(_arrow(left, y, *ends[cell.back], cell.on_path))
                shapes.append(layout.box(left, y, size, text, cell.on_path))
            ends = {key: (left + size, y) for key, y in zip(column, heights, strict=True)}
            left += size + _GAP
        bottom = _TOP + _ROW * max(map(len, self._shown()), default=0)
        key = "Boxes: the score of the best path to each. Arrows: back pointers. Blue: the winner."
        notes = list(layout.notes(bottom, self._notes(key)))
        bottom += layout.TEXT_HEIGHT * len(notes)
        return layout.picture(left - _GAP + 8, bottom, arrows + shapes + notes)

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
