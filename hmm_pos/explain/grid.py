"""The Viterbi, forward and backward algorithms as a textbook runs them: every cell, no beam.

`_grid_cells` computes one sentence's cells, and `Grid` shows them as a table and as a picture.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.escaping import shortened
from hmm_pos.corpus.states import Token
from hmm_pos.explain import layout
from hmm_pos.explain.distributions import Distributions
from hmm_pos.explain.probabilities import END, START
from hmm_pos.explain.rescoring import Change
from hmm_pos.explain.trellis import Trellis
from hmm_pos.pipeline.posterior import Posterior

CellKey = str | tuple[str, str]  # a tag; in a trigram model, the previous word's and this one's
GridColumn = dict[CellKey, "GridCell"]

_GAP, _ROW, _TOP = 56, 34, 52  # pixels
_MOST_CELLS = 200_000
_TIE = 1e-5  # in natural logs: what float32 edge scores cannot tell apart
_UNREACHED = -1e8  # a finite log weight, so that a cell that no path reaches has a mean too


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


class _Step(NamedTuple):
    """One word's cells, by state. Axis 1 is its candidates; axis 0 is the previous word's, in a
    trigram model, and otherwise has length 1."""

    keys: list[list[CellKey]]
    scores: Array
    backs: Array  # the index of the candidate that the best path came from
    edges: Array  # as `Posterior.edges` gives them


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
        columns, self._log_total = _grid_cells(model, posterior, len(tokens), algorithm)
        self._algorithm = algorithm
        self._ranks = {tag: i for i, tag in enumerate([START, *model.tags, END])}
        self.columns = [{key: col[key] for key in sorted(col, key=self._rank)} for col in columns]
        words = [shortened(token.word, layout.LONGEST_WORD) for token in tokens]
        self._headings = [*words, END][: len(self.columns)]

    def __str__(self) -> str:
        shown = self._shown()
        rows = [["", *(" " + heading for heading in self._headings)]]
        for key in sorted({key for column in shown for key in column}, key=self._rank):
            rows.append([_name(key), *(_text(col[key]) if key in col else "" for col in shown)])
        key = "Each cell: the score of the best path to it, ← where that came from. *: the winner."
        return "\n\n".join([*layout.wrapped(rows), "\n".join(self._notes(key)), super().__str__()])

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


def _grid_cells(
    model: Distributions, posterior: Posterior, n_words: int, algorithm: str
) -> tuple[list[GridColumn], float]:
    """A column for each word, and one for the end if that is scored; and the total log score.

    A cell is a tag or, in a trigram model, a pair of tags. A tag may have several states. Its
    forward cell is then their sum, and its backward cell their mean, weighted by the forward
    scores. Its Viterbi cell is that of the winning state, or else of the best. Ties go to the path
    that the tagger chose.
    """
    options, pairs = model.options, model.options.order == 3
    tags, chosen, n_cells = [START], (0, 0), 0
    sums, zero = algorithm != "viterbi", np.zeros((1, 1))
    steps = [_Step([[(START, START) if pairs else START]], zero, zero, zero)]
    for i in range(n_words + options.end_transition if n_words else 0):
        states, best, edges = posterior.edges(i, options.order)
        new_tags = [model.states[state].tag or END for state in states]
        # Axis 0 is what the back pointer chooses among.
        before = steps[-1].scores
        offers = before[:, :, None] + edges if pairs else (before.T + edges[0])[:, None, :]
        favoured = np.arange(len(offers)) == chosen[not pairs]
        backs = (offers + _TIE * favoured[:, None, None]).argmax(axis=0)
        best_scores = np.take_along_axis(offers, backs[None], 0)[0]
        keys: list[list[CellKey]] = [
            [(tag, new) if pairs else new for new in new_tags] for tag in tags[: len(backs)]
        ]
        scores = np.logaddexp.reduce(offers) if sums else best_scores
        steps.append(_Step(keys, scores, backs, edges))
        tags, chosen = new_tags, (chosen[1], states.index(best))
        n_cells += len(model.tags) if options.strict else backs.size
        if n_cells > _MOST_CELLS:
            raise ValueError(
                f"the grid would have over {_MOST_CELLS:,} cells; explain a shorter sentence, or "
                "leave grid out"
            )
    last = steps[-1].scores.ravel()
    total = float(np.logaddexp.reduce(last) if sums else last.max())
    if algorithm == "backward":
        return _backward_cells(steps[1:]), total
    if sums:
        columns = [_summed(step.keys, step.scores) for step in steps[1:]]
    else:
        columns = _best_cells(steps, (chosen[0] * pairs, chosen[1]), pairs)
    impossible = dict.fromkeys(model.tags if options.strict else (), GridCell(-math.inf, None))
    columns[:n_words] = [impossible | column for column in columns[:n_words]]
    return columns, total


def _summed(keys: list[list[CellKey]], scores: Array) -> GridColumn:
    sums: dict[CellKey, float] = {}
    for (row, place), score in np.ndenumerate(scores):
        key = keys[row][place]
        sums[key] = float(np.logaddexp(sums.get(key, -math.inf), score))
    return {key: GridCell(score, None) for key, score in sums.items()}


def _backward_cells(steps: list[_Step]) -> list[GridColumn]:
    """The backward columns, from steps that hold the forward scores."""
    columns, backward = [], np.zeros((1, 1))
    for step in reversed(steps):
        forward = step.scores.clip(_UNREACHED)
        through, before = _summed(step.keys, forward + backward), _summed(step.keys, forward)
        columns.append({k: GridCell(through[k].score - before[k].score, None) for k in through})
        backward = np.logaddexp.reduce(step.edges + backward, axis=2)
    return columns[::-1]


def _best_cells(steps: list[_Step], chosen: tuple[int, int], pairs: bool) -> list[GridColumn]:
    """The Viterbi columns, made from the last to the first as the winner's pointers lead."""
    last = steps[-1].scores.copy()
    last[chosen] += _TIE
    winner = divmod(int(last.argmax()), last.shape[1])
    columns = []
    for before, step in reversed(list(pairwise(steps))):
        column: GridColumn = {}
        cells = sorted(np.ndindex(step.scores.shape), key=step.scores.__getitem__)
        for row, place in [*cells, winner]:  # a later cell replaces an earlier one of its tags
            score, back = float(step.scores[row, place]), int(step.backs[row, place])
            source = (back, row) if pairs else (0, back)
            pointer = before.keys[source[0]][source[1]] if score > -math.inf else None
            column[step.keys[row][place]] = GridCell(score, pointer, (row, place) == winner)
        columns.append(column)
        winner = source
    return columns[::-1]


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
