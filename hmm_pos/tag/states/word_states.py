"""Counts by word and state, the form that most estimators start from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, added, expand, pack, shares, tally, unpack


class WordStates(NamedTuple):
    """How often each word had each state, sorted by word and then by state.

    Anything else that is numbered, such as a group of words, can take the words' place.
    """

    words: Array
    states: Array
    counts: Array

    @classmethod
    def add_up(cls, words: Array, states: Array, counts: Array) -> "WordStates":
        keys, totals = tally(pack(words, states, 0), counts)
        return cls(*unpack(keys)[:2], totals)

    @classmethod
    def of_side(cls, side: CountTable) -> "WordStates":
        """From counts of (word, state, neighbour)."""
        return cls.add_up(*unpack(side.keys)[:2], side.counts)

    @classmethod
    def joined(cls, parts: Iterable["WordStates"]) -> "WordStates":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @classmethod
    def likeliest(cls, words: Array, masses: Array, least_share: float) -> "WordStates":
        """From a matrix by word and state: the masses with this share of their word's largest."""
        rows, states = np.nonzero(masses >= least_share * masses.max(axis=1, keepdims=True))
        return cls(words[rows], states, masses[rows, states])

    @property
    def shares(self) -> Array:
        """Each count as a fraction of its word's total."""
        return shares(self.words, self.counts)

    def where(self, mask: Array | slice) -> "WordStates":
        return WordStates(self.words[mask], self.states[mask], self.counts[mask])

    def plus(self, other: "WordStates") -> "WordStates":
        return WordStates.add_up(*WordStates.joined([self, other]))

    def rows_of(self, words: Array) -> tuple[Array, Array]:
        """For each row of the given words: the word's place among them, and the row's number."""
        return expand(np.searchsorted(self.words, np.arange(words.max(initial=0) + 2)), words)

    def divide(self, table: CountTable, field: int, words: Array) -> CountTable:
        """Share out each count of `table` among the states of its item of `words`, unless -1.

        The states go into that `field` of the keys.
        """
        moved = np.flatnonzero(words >= 0)
        which, rows = self.rows_of(words[moved])
        fields = list(unpack(table.keys[moved[which]]))
        fields[field] = self.states[rows]
        divided = CountTable(pack(*fields), table.counts[moved[which]] * self.shares[rows])
        return added([table.where(words < 0), divided])
