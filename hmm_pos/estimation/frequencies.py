"""Counts made ready for estimation: one layer of states, the commonest first."""

from functools import cached_property

import numpy as np

from hmm_pos._util.arrays import Array, Table, unpack
from hmm_pos.estimation.bare_tags import share_bare_tags, tag_ids
from hmm_pos.estimation.word_states import WordStates
from hmm_pos.model.counts import Counts, renumber


class Frequencies:
    """Like `Counts`, but no tag is both bare and layered, so counts may be fractions.

    Numbering the states by frequency keeps the most used entries of each sparse row together.
    """

    def __init__(self, counts: Counts) -> None:
        self.words = list(counts.words)
        tables = [Table(table.keys, table.counts.astype(float)) for table in counts.tables]
        tables = share_bare_tags(counts.states, tables)
        totals = np.bincount(unpack(tables[1].keys)[1], tables[1].counts, len(counts.states))
        totals[0] = np.inf
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        state_ids = np.zeros(len(counts.states), "i8")
        state_ids[order] = np.arange(len(order))
        self.states = [counts.states[i] for i in order]
        tables = renumber(tables, np.arange(len(self.words)), state_ids)
        self.trigrams, self.before, self.after = tables
        self.word_states = WordStates.add_up(*unpack(self.before.keys)[:2], self.before.counts)

    @cached_property
    def state_tags(self) -> Array:
        return tag_ids(self.states)

    @cached_property
    def state_counts(self) -> Array:
        return np.bincount(self.word_states.states, self.word_states.counts, len(self.states))

    @cached_property
    def word_counts(self) -> Array:
        counts: Array = np.rint(np.bincount(self.word_states.words, self.word_states.counts))
        return counts
