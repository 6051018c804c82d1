"""P(state | the states before it), under any smoothing method."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from hmm_pos._util.arrays import Array, locate, pack, tally, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.states import parse_token
from hmm_pos.options import Options
from hmm_pos.smoothing.ngrams import count_levels, windows
from hmm_pos.tag.lattice import interleave
from hmm_pos.tag.sparse_rows import Rows, corrections
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.transitions.agreement import with_agreement


class TransitionEstimator:
    """Transitions run between symbols: states or, with `capital_states`, states split by capital.

    `symbols[state, capitalised]` numbers them. A state seen only one way has one symbol.
    """

    def __init__(self, frequencies: Frequencies, options: Options, temperature: float) -> None:
        self._states, self._order = frequencies.states, options.order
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
        self._agreement = options.agreement and options.order > 1 and options.smoothing.backs_off
        self._smoothing = options.smoothing
        self._estimates = options.smoothing.estimate(self._levels, self._encode)
        self._weight = options.transition_weight / temperature

    def _encode(self, sentences: Sequence[Sequence[Any]]) -> Array:
        """Held-out sentences as n-grams. A bare tag stands for its commonest state."""
        ids = {state[:1]: i for i, state in reversed(list(enumerate(self._states)))}
        ids |= {state: i for i, state in enumerate(self._states)}
        encoded = []
        for number, sentence in enumerate(sentences, 1):
            tokens = [parse_token(token, number) for token in sentence]
            states = [ids.get(state, ids.get(state[:1], -1)) for _, state in tokens]
            encoded.append([
                self.symbols[state, int(word[:1].isupper())] if state >= 0 else -1
                for (word, _), state in zip(tokens, states, strict=True)
            ])  # fmt: skip
        grams = windows(encoded, self._order)
        return np.asarray(grams[(grams >= 0).all(axis=1)])

    def _rows(self, order: int) -> tuple[Array, Rows]:
        """The contexts of one order, and their rows. An order that is not used has none."""
        if order > self._order or (order < self._order and not self._smoothing.backs_off):
            none = np.empty(0, "i8")
            return np.empty((0, order - 1), "i8"), Rows(np.empty(0), none, none, np.empty(0))
        level, estimate = self._levels[order - 1], self._estimates[order - 1]
        lower = np.full(len(level.counts), 1 / level.size)
        if order > 1 and self._smoothing.backs_off:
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
        if self._agreement:
            state_ids = np.empty(self.size, "i8")
            state_ids[self.symbols] = np.arange(len(self._states))[:, None]
            bigrams = with_agreement(bigrams, self._levels[1], [self._states[i] for i in state_ids])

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
