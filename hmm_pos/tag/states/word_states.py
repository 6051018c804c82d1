"""Counts by word and state, the form that most estimators start from."""

from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, pack, tally, unpack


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

    def where(self, mask: Array | slice) -> "WordStates":
        return WordStates(self.words[mask], self.states[mask], self.counts[mask])

    def plus(self, other: "WordStates") -> "WordStates":
        return WordStates.add_up(*map(np.concatenate, zip(self, other, strict=True)))
