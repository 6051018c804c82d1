"""What a word says about the states on either side of it.

Given its state, a word's neighbours have a distribution of their own, which the edge score
compares with the state's. It comes in two factors: one for the word's class (its capital, and
whether it is frequent), and one for the word itself or, if it is too rare, for its ending.
"""

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, CountTable, locate, pack, tally, unpack
from hmm_pos._util.tables import Tables
from hmm_pos.tag.emissions.vocabulary import FREQUENT_ABOVE, LARGE, Vocabulary
from hmm_pos.tag.sparse_rows import Rows, corrections
from hmm_pos.tag.states.word_states import WordStates
from hmm_pos.tag.tables import CLASSES, CONTEXT_WIDTH
from hmm_pos.text.spelling import HIDDEN

# Witten-Bell's k at each step of the back-off. A word's k also grows with the number of states,
# from 2.3 for 17 to 5.3 for 444: the finer the tags, the less a few neighbours say.
_STATE_K, _CLASS_K, _ENDING_K, _WORD_K = 2.0, 12.0, 12.0, 1.15
_LEAST_WORD, _LEAST_ENDING = 2, 5  # the counts that a word and an ending need for a context
_STEPS = 16  # log ratios are stored in steps: this many to a natural log


class Contexts:
    """Numbers the contexts: the classes of each state, then words, then endings.

    The class of (state, capital, frequent) is CLASSES * state + 2 * capital + frequent, where the
    capital is SMALL, CAPITAL or HIDDEN. Context 0 belongs to the boundary, and is empty.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary, self._lexicalized = vocabulary, vocabulary.options.lexicalized
        self._n_states = len(vocabulary.frequencies.states)
        self._frequent = (vocabulary.family_counts > FREQUENT_ABOVE)[vocabulary.families]
        self._ending_keys, self._endings = np.unique(vocabulary.endings, return_inverse=True)
        seen = vocabulary.frequencies.word_states
        seen = seen.where(np.full(len(seen.words), self._lexicalized))
        least = _LEAST_WORD * (3 if len(vocabulary.frequencies.words) > LARGE else 1)
        self._word_pairs = _common(vocabulary.families, seen, least)
        rare = seen.where(~self._frequent[seen.words])
        self._ending_pairs = _common(self._endings, rare, _LEAST_ENDING)
        self._first_word = CLASSES * self._n_states
        self._first_ending = self._first_word + len(self._word_pairs)
        self.size = self._first_ending + len(self._ending_pairs)

    def ids(self, words: Array, states: Array) -> Array:
        """The context of each word in each state: its own, its ending's, or 0 for neither."""
        of_word, ending = self._numbers(words, states)
        return np.where(of_word > 0, of_word, ending)

    def _numbers(self, words: Array, states: Array) -> tuple[Array, Array]:
        of_word = locate(self._word_pairs, pack(self._vocabulary.families[words], states, 0))
        ending = locate(self._ending_pairs, pack(self._endings[words], states, 0))
        return (
            np.where(of_word >= 0, self._first_word + of_word, 0),
            np.where((ending >= 0) & ~self._frequent[words], self._first_ending + ending, 0),
        )

    def tables(self, weight: float) -> Tables:
        """The contexts' tables. Each log ratio is rounded to whole steps, to fit a byte."""
        frequencies = self._vocabulary.frequencies
        backoffs, keys, values = [], [], []
        for number, side in enumerate([frequencies.before, frequencies.after]):
            words, states, neighbors = unpack(side.keys)
            if neighbors.max() >= CONTEXT_WIDTH:
                neighbors = np.minimum(neighbors, CONTEXT_WIDTH - 1)
                side = tally(pack(words, states, neighbors), side.counts)
            rows = self._rows(side).scaled(_STEPS)
            backoffs.append(np.clip(np.rint(-rows.backoffs), 0, 255))
            ratios = np.rint(rows.backoffs[rows.rows] + rows.values)
            values.append(np.clip(ratios + backoffs[-1][rows.rows], 0, 255))
            keys.append(pack(2 * rows.rows + number, rows.columns, 0))
        entries = tally(np.concatenate(keys), np.concatenate(values))
        sides, columns, _ = unpack(entries.keys)
        endings, states, _ = unpack(self._ending_pairs)
        return {
            "ending_keys": pair_keys(self._ending_keys[endings], states),
            "ending_contexts": np.arange(self._first_ending, self.size),
            "context_step": np.array([weight / _STEPS]),
            "context_backoffs": np.column_stack(backoffs),
            "context_lengths": np.bincount(sides, minlength=2 * self.size).reshape(-1, 2),
            "context_columns": columns,
            "context_values": entries.counts,
        }

    def _rows(self, side: CountTable) -> Rows:
        """One row for each context, from the counts of the previous or of the next state."""
        keys, counts = side if self._lexicalized else side.where(slice(0))
        words, states, neighbors = unpack(keys)
        classes = CLASSES * states + self._frequent[words]
        of_word, ending = self._numbers(words, states)
        prior = np.bincount(neighbors, counts) / max(counts.sum(), 1)
        _, by_state = self._smooth(states, neighbors, counts, prior[neighbors], _STATE_K)
        capitals = self._vocabulary.capitals[words]
        cased, _ = self._smooth(classes + 2 * capitals, neighbors, counts, by_state, _CLASS_K)
        hidden, by_class = self._smooth(classes + 2 * HIDDEN, neighbors, counts, by_state, _CLASS_K)
        parts = [cased, hidden]
        for contexts, k in (of_word, _WORD_K * self._n_states**0.25), (ending, _ENDING_K):
            used = contexts > 0
            rows, _ = self._smooth(contexts[used], neighbors[used], counts[used], by_class[used], k)
            parts.append(rows)
        backoffs, *entries = zip(*parts, strict=True)
        return Rows(np.sum(backoffs, axis=0), *map(np.concatenate, entries))

    def _smooth(
        self, contexts: Array, neighbors: Array, counts: Array, lower: Array, k: float
    ) -> tuple[Rows, Array]:
        """Witten-Bell rows, and the smoothed probability of each given (context, neighbour)."""
        keys, entry = np.unique(pack(contexts, neighbors, 0), return_inverse=True)
        rows, columns, _ = unpack(keys)
        seen = np.bincount(entry, counts)
        entry_lower = np.empty(len(keys))
        entry_lower[entry] = lower
        freed = k * np.bincount(rows, np.minimum(seen, 1), self.size)
        totals = np.bincount(rows, seen, self.size) + freed
        probabilities = (seen + freed[rows] * entry_lower) / totals[rows]
        backoffs = np.divide(freed, totals, out=np.ones(self.size), where=totals > 0)
        smoothed = corrections(rows, columns, probabilities, entry_lower, backoffs)
        return smoothed, probabilities[entry]


def _common(units: Array, seen: WordStates, least: float) -> Array:
    """The keys of the (unit, state) pairs seen at least so often."""
    keys, counts = tally(pack(units[seen.words], seen.states, 0), seen.counts)
    return np.asarray(keys[counts >= least - 1e-6])
