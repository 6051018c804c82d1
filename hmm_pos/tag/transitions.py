"""Transitions: P(state | the two states before).

Trigram counts come in, `hmm_pos.smoothing` smooths them, and the edge score's tables go out.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hmm_pos._util.arrays import Array, locate, pack, tally, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.states import State, parse_token
from hmm_pos.options import Options
from hmm_pos.smoothing.ngrams import NgramLevel, count_levels, windows
from hmm_pos.tag.lattice import interleave
from hmm_pos.tag.sparse_rows import Rows, corrections
from hmm_pos.tag.states.frequencies import Frequencies

# The settings of `_with_agreement`.
_FEW_TOKENS = 300  # with more tokens than this for each state, the counted bigrams do as well
_MOST_SYMBOLS = 500  # only the commonest symbols take part, since their table is dense
_TRUST = 10_000  # the count at which a state's own bigrams weigh as much as its parts'
_L2, _RATE, _ROUNDS = 6.0, 0.3, 36


class TransitionEstimator:
    """Transitions run between symbols: states or, with `capital_states`, states split by capital.

    `symbols[state, capitalised]` numbers them. A state seen only one way has one symbol.
    """

    def __init__(self, frequencies: Frequencies, options: Options, temperature: float) -> None:
        self._frequencies, self._options = frequencies, options
        grams, counts = np.stack(unpack(frequencies.trigrams.keys), 1), frequencies.trigrams.counts
        size = len(frequencies.states)
        seen = np.bincount(grams[:, 2], counts, 2 * size).reshape(size, 2)
        self.symbols = np.repeat(np.arange(size), 2).reshape(size, 2)
        if options.capital_states:
            both = (seen > 0).all(axis=1)
            self.symbols[both, 1] = size + np.arange(both.sum())
        self.commoner_symbols = self.symbols[np.arange(size), seen.argmax(axis=1)]
        self.size = int(self.symbols.max()) + 1

        grams = self.symbols.ravel()[grams[:, 3 - options.order :]]
        kept = (grams[:, -1] != 0) | options.end_transition
        n_outcomes = self.size if options.end_transition else self.size - 1
        self._levels = count_levels(grams[kept], counts[kept], n_outcomes)
        self._estimates = options.smoothing.estimate(self._levels, self._encode)
        self._weight = options.transition_weight / temperature

    def _encode(self, sentences: Sequence[Sequence[Any]]) -> Array:
        """Held-out sentences as n-grams. A bare tag stands for its commonest state."""
        numbers, encoded = self._frequencies.numbers, []
        for number, sentence in enumerate(sentences, 1):
            symbols = []
            for word, state in (parse_token(token, number) for token in sentence):
                i = numbers.get(state, numbers.get(state[:1], -1))
                symbols.append(self.symbols[i, int(word[:1].isupper())] if i >= 0 else -1)
            encoded.append(symbols)
        grams = windows(encoded, self._options.order)
        return np.asarray(grams[(grams >= 0).all(axis=1)])

    def _rows(self, order: int) -> tuple[Array, Rows]:
        """The contexts of one order, and their rows. An order that is not used has none."""
        top, backs_off = self._options.order, self._options.smoothing.backs_off
        if order > top or (order < top and not backs_off):
            none = np.empty(0, "i8")
            return np.empty((0, order - 1), "i8"), Rows(np.empty(0), none, none, np.empty(0))
        level, estimate = self._levels[order - 1], self._estimates[order - 1]
        lower = np.full(len(level.counts), 1 / level.size)
        if order > 1 and backs_off:
            lower = self._estimates[order - 2].probabilities[level.parents]
        rows = corrections(
            level.contexts, level.grams[:, -1], estimate.probabilities, lower, estimate.backoffs
        )
        contexts = np.empty((len(level.context_keys), order - 1), "i8")
        contexts[level.contexts] = level.grams[:, :-1]
        return contexts, rows

    def tables(self) -> Tables:
        """The unigram, bigram and trigram tables of the edge score."""
        (_, unigrams), (previous, bigrams), (pairs, trigrams) = map(self._rows, (1, 2, 3))
        scores = np.full(self.size, unigrams.backoffs.sum() - np.log(self._levels[0].size))
        scores[unigrams.columns] += unigrams.values
        backoffs = np.zeros(self.size)
        backoffs[previous[:, 0]] = bigrams.backoffs
        bigrams = bigrams._replace(backoffs=backoffs, rows=previous[bigrams.rows, 0])
        options, states = self._options, self._frequencies.states
        if options.agreement and options.order > 1 and options.smoothing.backs_off:
            state_ids = np.empty(self.size, "i8")
            state_ids[self.symbols] = np.arange(len(states))[:, None]
            bigrams = _with_agreement(bigrams, self._levels[1], [states[i] for i in state_ids])

        # A pair needs a cell if it is a bigram or if it is a trigram's context.
        bigram_keys = pack(bigrams.rows, bigrams.columns, 0)
        context_keys = pack(pairs[:, 0], pairs[:, 1], 0)
        keys = tally(np.concatenate([bigram_keys, context_keys])).keys
        values, rows = np.zeros(len(keys), "f4"), np.zeros(len(keys), "i4")
        values[locate(keys, bigram_keys)] = bigrams.values
        rows[locate(keys, context_keys)] = 1 + np.arange(len(pairs))  # row 0 is empty
        firsts, columns, _ = unpack(keys)
        lengths = np.bincount(firsts, minlength=self.size).astype("u2")
        return _trigram_tables(trigrams.scaled(self._weight)) | {
            "symbol_scores": self._weight * scores,
            "symbol_backoffs": self._weight * backoffs,
            "pair_offsets": interleave(lengths, columns.astype("u2")),
            "pair_lengths": lengths,
            "pair_columns": columns,
            "pair_values": self._weight * values,
            "pair_rows": rows,
        }


def without_trigrams(tables: Tables) -> Tables:
    """A trigram model's tables as a bigram model's, if its smoothing treats each order alone."""
    cut = {name: tables[name][:1] for name in ("row_offsets", "row_lengths", "row_backoffs")}
    cut |= {name: tables[name][:0] for name in ("row_columns", "row_values")}
    return tables | cut | {"pair_rows": np.zeros_like(tables["pair_rows"])}


def _trigram_tables(trigrams: Rows) -> Tables:
    """The trigram rows, numbered from 1. Row 0 is empty, and serves pairs that have none."""
    order = np.argsort(pack(trigrams.rows, trigrams.columns, 0), kind="stable")
    lengths = np.bincount(1 + trigrams.rows, minlength=1 + len(trigrams.backoffs)).astype("u2")
    return {
        "row_offsets": interleave(lengths, trigrams.columns[order].astype("u2")),
        "row_lengths": lengths,
        "row_backoffs": np.concatenate([[0], trigrams.backoffs]),
        "row_columns": trigrams.columns[order],
        "row_values": trigrams.values[order],
    }


def _with_agreement(bigrams: Rows, level: NgramLevel, states: list[State]) -> Rows:
    """Blend, in logs, the smoothed bigrams with the parts' model. `states` is by symbol.

    With a small corpus and hundreds of tags such as `NOUN|Case=Nom|Number=Sing`, most pairs of tags
    are never seen, but pairs of their parts are. A log-linear model over those learns agreement and
    government, and stands in for the counted bigrams as far as these are sparse.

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
