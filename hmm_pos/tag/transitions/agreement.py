"""Bigrams for tags made of parts, such as `NOUN|Case=Nom|Number=Sing`.

With hundreds of such tags and a small corpus, most pairs of tags are never seen, but pairs of
their parts are. A log-linear model over those learns agreement and government, and stands in
for the counted bigrams as far as these are sparse.
"""

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.corpus.states import State
from hmm_pos.smoothing.ngrams import NgramLevel
from hmm_pos.tag.sparse_rows import Rows

_FEW_TOKENS = 300  # with more tokens than this for each state, the counted bigrams do as well
_MOST_SYMBOLS = 500  # only the commonest symbols take part, since their table is dense
_TRUST = 10_000  # the count at which a state's own bigrams weigh as much as its parts'
_L2, _RATE, _ROUNDS = 6.0, 0.3, 36


def with_agreement(bigrams: Rows, level: NgramLevel, states: list[State]) -> Rows:
    """Blend, in logs, the smoothed bigrams with the parts' model. `states` is by symbol.

    The rows are numbered by previous symbol, and hold log ratios to the unigrams.
    """
    size = min(len(states), _MOST_SYMBOLS)
    ids: dict[str, int] = {}
    part_ids = [[ids.setdefault(part, len(ids)) for part in state.parts] for state in states[:size]]
    if level.counts.sum() > _FEW_TOKENS * len(states) or not 0 < len(ids) < size:
        return bigrams
    # The boundary has no parts, so it gets the last column to itself.
    has_part = np.zeros((size, len(ids) + 1))
    for symbol, parts in enumerate(part_ids):
        has_part[symbol, parts or -1] = 1

    counts = np.zeros((size, size))
    inside = (level.grams < size).all(axis=1)
    counts[tuple(level.grams[inside].T)] = level.counts[inside]
    seen = (bigrams.rows < size) & (bigrams.columns < size)
    counted = np.repeat(bigrams.backoffs[:size, None], size, axis=1)
    counted[bigrams.rows[seen], bigrams.columns[seen]] += bigrams.values[seen]

    share = _TRUST / (_TRUST + counts.sum(axis=1, keepdims=True))
    blended = share * _log_ratios(counts, has_part) + (1 - share) * counted
    rows, columns = np.divmod(np.arange(size * size), size)
    return Rows(
        bigrams.backoffs,
        np.concatenate([rows, bigrams.rows[~seen]]),
        np.concatenate([columns, bigrams.columns[~seen]]),
        np.concatenate([(blended - bigrams.backoffs[:size, None]).ravel(), bigrams.values[~seen]]),
    )


def _log_ratios(counts: Array, has_part: Array) -> Array:
    """log P(next | previous) / P(next), with a weight for each pair of parts, fitted by AdaGrad."""
    prior = (counts.sum(axis=0) + 0.01) / counts.sum()
    totals = counts.sum(axis=1, keepdims=True)
    weights = np.zeros((has_part.shape[1],) * 2)
    squares = np.ones_like(weights)
    for _ in range(_ROUNDS):
        scores = has_part @ weights @ has_part.T
        scores -= scores.max(axis=1, keepdims=True)
        masses = np.exp(scores) * prior
        sums = masses.sum(axis=1, keepdims=True)
        gradient = has_part.T @ (masses * (totals / sums) - counts) @ has_part + _L2 * weights
        squares += gradient**2
        weights -= _RATE * gradient / np.sqrt(squares)
    ratios: Array = scores - np.log(sums)
    return ratios
