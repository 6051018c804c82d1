"""Sharing the counts of a bare tag, such as VBZ, among the layered states that have that tag.

A row of counts has three fields. A row with a bare tag in one of them is split as similar rows
with a layered state there are split. A clue says what "similar" means, field by field. Clues are
tried from the strictest to the loosest, and each gets the rows that are still bare.
"""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, first_seen_ids, locate, pack, run_starts, unpack
from hmm_pos.corpus.states import State
from hmm_pos.tag.states.word_states import WordStates

_LEAST_SHARE = 0.02  # smaller shares of a bare tag's count are not worth a row

_Match = Enum("_Match", "SAME TAG ANY")  # a field is the same, has the same tag, or is ignored
_SAME, _TAG, _ANY = _Match
_Clue = tuple[_Match, _Match, _Match]

# For the neighbour in rows of (word, state, neighbour).
_NEIGHBOR_CLUES = [(_SAME, _SAME, _TAG), (_ANY, _SAME, _TAG), (_ANY, _ANY, _TAG)]
# For each field of a trigram. They are resolved from the left, so earlier fields are layered.
_TRIGRAM_CLUES = [
    [(_TAG, _TAG, _TAG), (_TAG, _ANY, _ANY)],
    [(_SAME, _TAG, _TAG), (_SAME, _TAG, _ANY), (_ANY, _TAG, _ANY)],
    [(_SAME, _SAME, _TAG), (_ANY, _SAME, _TAG)],
]
_TAG_ALONE = [(_TAG, _ANY, _ANY), (_ANY, _TAG, _ANY), (_ANY, _ANY, _TAG)]  # by field


class _Sharer(NamedTuple):
    """By state: the id of its tag, and whether it is bare although that tag has layered states."""

    tags: Array
    bare: Array

    def share(self, table: CountTable, field: int, evidence: CountTable, clue: _Clue) -> CountTable:
        """Split the rows that are bare in `field` as the evidence that fits the clue is split."""
        states = unpack(evidence.keys)[field]
        usable = ~self.bare[states]
        keys, groups = np.unique(self._keys(evidence, clue)[usable], return_inverse=True)
        split = WordStates.add_up(groups, states[usable], evidence.counts[usable])
        if len(split.words) == 0:
            return table
        largest = np.maximum.reduceat(split.counts, run_starts(split.words))[split.words]
        split = split.where(split.counts >= _LEAST_SHARE * largest)

        is_bare = self.bare[unpack(table.keys)[field]]
        group = np.where(is_bare, locate(keys, self._keys(table, clue)), -1)
        return split.divide(table, field, group)

    def _keys(self, table: CountTable, clue: _Clue) -> Array:
        """A key for each row, equal for the rows that the clue takes to be similar."""
        parts = [
            self.tags[values] if match is _TAG else values if match is _SAME else 0
            for values, match in zip(unpack(table.keys), clue, strict=True)
        ]
        return pack(*parts)


def tag_ids(states: Sequence[State]) -> Array:
    """An id for each state's tag; the boundary's is 0."""
    return first_seen_ids(state.tag for state in states)


def share_bare_tags(states: Sequence[State], tables: list[CountTable]) -> list[CountTable]:
    """The tables of `Counts`, with no count left on a bare tag that also occurs with layers."""
    tags = tag_ids(states)
    layered = np.array([bool(state.upos or state.feats) for state in states])
    sharer = _Sharer(tags, bare=~layered & np.isin(tags, tags[layered]))
    if not sharer.bare.any():
        return tables
    trigrams, before, after = tables
    word_states = WordStates.of_side(before)
    before, after = (_share_side(side, sharer, word_states) for side in (before, after))
    return [_share_trigrams(trigrams, sharer, word_states), before, after]


def _share_side(side: CountTable, sharer: _Sharer, word_states: WordStates) -> CountTable:
    """Share out the bare tags in rows of (word, state, the state on one side of it)."""
    words, states, counts = word_states
    by_token = CountTable(pack(words, states, states), counts)
    by_type = by_token._replace(counts=word_states.shares)
    # A word's own state follows its layered counts. Failing those, each word type with the
    # tag has one vote: by tokens, every new verb would take after "is" and "has".
    side = sharer.share(side, 1, by_token, (_SAME, _TAG, _ANY))
    side = sharer.share(side, 1, by_type, _TAG_ALONE[1])
    for clue in _NEIGHBOR_CLUES:
        side = sharer.share(side, 2, side, clue)
    return sharer.share(side, 2, by_token, _TAG_ALONE[2])


def _share_trigrams(trigrams: CountTable, sharer: _Sharer, word_states: WordStates) -> CountTable:
    """A trigram's fields are 2 * state + capital. The capital is kept, as if part of the tag."""
    sharer = _Sharer((2 * sharer.tags[:, None] + [0, 1]).ravel(), np.repeat(sharer.bare, 2))
    seen = trigrams
    for field, clues in enumerate(_TRIGRAM_CLUES):
        for clue in clues:
            trigrams = sharer.share(trigrams, field, seen, clue)
    # What is left follows the tag's states wherever they occur, with or without a capital.
    either = np.concatenate([2 * word_states.states, 2 * word_states.states + 1])
    anywhere = CountTable(pack(either, either, either), np.tile(word_states.counts, 2))
    for field, clue in enumerate(_TAG_ALONE):
        trigrams = sharer.share(trigrams, field, anywhere, clue)
    return trigrams
