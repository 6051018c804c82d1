"""Viterbi as the textbook runs it: every cell kept, with no beam, on the lattice's edge scores."""

import math

import numpy as np

from hmm_pos.explain.distributions import Distributions
from hmm_pos.explain.grid import CellKey, GridCell, GridColumn
from hmm_pos.explain.probabilities import END, START
from hmm_pos.pipeline.posterior import Posterior

_MOST_CELLS = 200_000
_TIE = 1e-5  # in natural logs: what float32 edge scores cannot tell apart


def viterbi_columns(model: Distributions, posterior: Posterior, n_words: int) -> list[GridColumn]:
    """A column for each word, and one for the end if that is scored.

    A cell is a state or, in a trigram model, a pair. Ties go to the path that the tagger chose.
    """
    options, pairs = model.options, model.options.order == 3
    columns: list[GridColumn] = []
    names, keys = [START], [[_key(START, START, pairs)]]  # of the word before
    scores, chosen, n_cells = np.zeros((1, 1)), (0, 0), 0
    for i in range(n_words + options.end_transition if n_words else 0):
        states, best, edges = posterior.edges(i, options.order)
        new_names = [model.state_names[state] or END for state in states]
        # Axis 0 is what the back pointer chooses among.
        offers = scores[:, :, None] + edges if pairs else (scores.T + edges[0])[:, None, :]
        favoured = np.arange(len(offers)) == chosen[not pairs]
        backs = (offers + _TIE * favoured[:, None, None]).argmax(axis=0)
        scores = np.take_along_axis(offers, backs[None], 0)[0]
        new_keys = [[_key(name, new, pairs) for new in new_names] for name in names[: len(scores)]]
        column: GridColumn = {}
        if options.strict and i < n_words:
            column = dict.fromkeys(model.state_names[1:], GridCell(-math.inf, None))
        for (row, place), score in np.ndenumerate(scores):
            back = keys[backs[row, place]][row] if pairs else keys[0][backs[row, place]]
            column[new_keys[row][place]] = GridCell(
                float(score), back if score > -math.inf else None
            )
        n_cells += len(column)
        if n_cells > _MOST_CELLS:
            raise ValueError(
                f"the grid would have over {_MOST_CELLS:,} cells; explain a shorter sentence, or "
                "leave grid out"
            )
        columns.append(dict(sorted(column.items())))
        names, keys, chosen = new_names, new_keys, (chosen[1], states.index(best))
    if columns:
        last = columns[-1]
        own = keys[chosen[0] * pairs][chosen[1]]
        _mark_path(columns, max(last, key=lambda key: last[key].score + _TIE * (key == own)))
    return columns


def _key(previous: str, name: str, pairs: bool) -> CellKey:
    return (previous, name) if pairs else name


def _mark_path(columns: list[GridColumn], key: CellKey | None) -> None:
    for column in reversed(columns):
        assert key is not None
        column[key] = column[key]._replace(on_path=True)
        key = column[key].back
