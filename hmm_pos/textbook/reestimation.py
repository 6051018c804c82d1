"""Baum-Welch's expected counts, as the counts of the next model."""

from collections.abc import Sequence

import numpy as np

from hmm_pos._util.arrays import CountTable, pack, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.pipeline.expectation import SentencePosition


def expected(
    words: Sequence[str], states: Sequence[State], trigrams: CountTable, emissions: CountTable
) -> Counts:
    """Counts from the two tables that `expected_counts` gives."""
    first, second, third = unpack(trigrams.keys)
    word, state, place = unpack(emissions.keys)
    # Of a word's neighbours only the boundary is kept: its own state stands for any other.
    sides = [
        CountTable(pack(word, state, np.where(place & edge, 0, state)), emissions.counts)
        for edge in (SentencePosition.FIRST, SentencePosition.LAST)
    ]
    grams = CountTable(pack(2 * first, 2 * second, 2 * third), trigrams.counts)
    return _assembled(words, states, [grams, *sides])


def with_unused_rows(new: Counts, old: Counts) -> Counts:
    """`new`, with the `old` row of each state that the text never has or never leaves."""

    def kept(table: CountTable, used: CountTable, symbols: int) -> CountTable:
        have = {new.states[i] for i in np.unique(unpack(used.keys)[1] // symbols)}
        lacking = np.array([_plain(state) not in have for state in old.states])
        mask = lacking[unpack(table.keys)[1] // symbols]
        return CountTable(table.keys[mask], table.counts[mask])

    sides = [kept(side, new.before, 1) for side in (old.before, old.after)]
    return new + _assembled(old.words, old.states, [kept(old.trigrams, new.trigrams, 2), *sides])


def with_emissions(new: Counts, old: Counts) -> Counts:
    """Counts with the transitions of `new` and the emissions of `old`."""
    none = CountTable(np.empty(0, "i8"), np.empty(0))
    transitions = _assembled([], new.states, [new.trigrams, none, none])
    return transitions + _assembled(old.words, old.states, [none, old.before, old.after])


def _plain(state: State) -> State:
    """The state without its features, as the lattice need not have had them all."""
    return state._replace(feats="")


def _assembled(words: Sequence[str], states: Sequence[State], tables: list[CountTable]) -> Counts:
    """Counts without the words that have none."""
    trigrams, *sides = tables
    used = np.unique(unpack(sides[0].keys)[0])
    for i, side in enumerate(sides):
        word, state, neighbor = unpack(side.keys)
        sides[i] = CountTable(pack(np.searchsorted(used, word), state, neighbor), side.counts)
    return Counts.assemble(
        [words[i] for i in used.tolist()], list(map(_plain, states)), [trigrams, *sides], {}
    )
