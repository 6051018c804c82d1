"""The Viterbi, forward and backward algorithms as a textbook runs them: every cell, no beam."""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.explain.distributions import Distributions
from hmm_pos.explain.probabilities import END, START
from hmm_pos.pipeline.posterior import Posterior

CellKey = str | tuple[str, str]  # a tag; in a trigram model, the previous word's and this one's
GridColumn = dict[CellKey, "GridCell"]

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


def grid_cells(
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
