"""Counts made ready for estimation: one layer of states, the commonest first."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import (
    Array,
    Table,
    expand,
    locate,
    pack,
    run_starts,
    shares,
    tally,
    unpack,
)
from hmm_pos.model.counts import Counts, renumber
from hmm_pos.model.states import State

_LEAST_SHARE = 0.02  # smaller shares of a bare tag's count are not worth a row


class Lexicon(NamedTuple):
    """How often each word had each state, sorted by word and then by state."""

    words: Array
    states: Array
    counts: Array

    @classmethod
    def add_up(cls, words: Array, states: Array, counts: Array) -> "Lexicon":
        keys, totals = tally(pack(words, states, 0), counts)
        return cls(*unpack(keys)[:2], totals)

    def where(self, mask: Array) -> "Lexicon":
        return Lexicon(self.words[mask], self.states[mask], self.counts[mask])


class Frequencies:
    """Like `Counts`, but no tag is both bare and layered, so counts may be fractions.

    Numbering the states by frequency keeps the most used entries of each sparse row together.
    """

    def __init__(self, counts: Counts) -> None:
        self.words = list(counts.words)
        tables = [Table(table.keys, table.counts.astype(float)) for table in counts.tables]
        tables = _share_bare_tags(counts.states, tables)
        totals = np.bincount(unpack(tables[1].keys)[1], tables[1].counts, len(counts.states))
        totals[0] = np.inf
        order = np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]
        state_ids = np.zeros(len(counts.states), "i8")
        state_ids[order] = np.arange(len(order))
        self.states = [counts.states[i] for i in order]
        tables = renumber(tables, np.arange(len(self.words)), state_ids)
        self.trigrams, self.before, self.after = tables
        self.lexicon = Lexicon.add_up(*unpack(self.before.keys)[:2], self.before.counts)

    @cached_property
    def state_tags(self) -> Array:
        """An id for each state's tag; the boundary's is 0."""
        return _tag_ids(self.states)

    @cached_property
    def state_counts(self) -> Array:
        return np.bincount(self.lexicon.states, self.lexicon.counts, len(self.states))

    @cached_property
    def word_counts(self) -> Array:
        counts: Array = np.rint(np.bincount(self.lexicon.words, self.lexicon.counts))
        return counts


def _tag_ids(states: Sequence[State]) -> Array:
    ids: dict[str, int] = {}
    return np.array([ids.setdefault(state.tag, len(ids)) for state in states])


# Given the three fields of some rows, a key for the evidence that should decide their state.
_Clue = Callable[[Array, Array, Array], Array]


def _share_bare_tags(states: Sequence[State], tables: list[Table]) -> list[Table]:
    """Share each bare tag's counts among the layered states with that tag, if it has any."""
    tag = _tag_ids(states)
    layered = np.array([bool(state.upos or state.feats) for state in states])
    bare = ~layered & np.isin(tag, tag[layered])
    if not bare.any():
        return tables
    trigrams, before, after = tables

    # A word's own state follows its layered counts. Failing those, each word type with the
    # tag has one vote: by tokens, every new verb would take after "is" and "has".
    word, state, _ = unpack(before.keys)
    own = Lexicon.add_up(word, state, before.counts)
    by_word = (own.words, own.states, own.states), own.counts
    by_type = (own.words, own.states, own.states), shares(own.words, own.counts)
    sides = []
    for side in (before, after):
        side = _share(side, 1, bare, by_word, lambda w, s, _: pack(w, tag[s], 0))
        side = _share(side, 1, bare, by_type, lambda _, s, __: tag[s])
        neighbor_clues: list[_Clue] = [
            lambda w, s, n: pack(w, s, tag[n]),
            lambda _, s, n: pack(0, s, tag[n]),
            lambda _, __, n: tag[n],
        ]
        for clue in neighbor_clues:
            side = _share(side, 2, bare, (unpack(side.keys), side.counts), clue)
        side = _share(side, 2, bare, by_word, lambda _, __, n: tag[n])
        sides.append(side)

    # Trigram fields also carry a capital, which is kept; they are resolved from the left.
    bare_symbol, kind = np.repeat(bare, 2), np.repeat(2 * tag, 2) + np.tile([0, 1], len(tag))
    trigram_clues: list[tuple[int, _Clue]] = [
        (0, lambda a, b, c: pack(kind[a], kind[b], kind[c])),
        (0, lambda a, _, __: kind[a]),
        (1, lambda a, b, c: pack(a, kind[b], kind[c])),
        (1, lambda a, b, _: pack(a, kind[b], 0)),
        (1, lambda _, b, __: kind[b]),
        (2, lambda a, b, c: pack(a, b, kind[c])),
        (2, lambda _, b, c: pack(0, b, kind[c])),
    ]
    seen = unpack(trigrams.keys), trigrams.counts
    for field, clue in trigram_clues:
        trigrams = _share(trigrams, field, bare_symbol, seen, clue)
    symbols = np.concatenate([2 * own.states, 2 * own.states + 1])
    anywhere = (symbols, symbols, symbols), np.tile(own.counts, 2)
    for field in range(3):
        trigrams = _share(trigrams, field, bare_symbol, anywhere, lambda *row: kind[row[field]])  # noqa: B023
    return [trigrams, *sides]


def _share(
    table: Table,
    field: int,
    bare: Array,
    evidence: tuple[tuple[Array, Array, Array], Array],
    clue: _Clue,
) -> Table:
    """Split the rows that are bare in `field` as the evidence with the same clue is split."""
    rows, weights = evidence
    usable = ~bare[rows[field]]
    clues, groups = np.unique(clue(*rows)[usable], return_inverse=True)
    split = Lexicon.add_up(groups, rows[field][usable], weights[usable])
    if len(split.words) == 0:
        return table
    firsts = run_starts(split.words)
    largest = np.maximum.reduceat(split.counts, firsts)[split.words]
    split = split.where(split.counts >= _LEAST_SHARE * largest)

    fields = unpack(table.keys)
    group = np.where(bare[fields[field]], locate(clues, clue(*fields)), -1)
    moved = np.flatnonzero(group >= 0)
    starts = np.searchsorted(split.words, np.arange(len(clues) + 1))
    which, entries = expand(starts, group[moved])
    new_fields = [values[moved[which]] for values in fields]
    new_fields[field] = split.states[entries]
    new_counts = table.counts[moved[which]] * shares(split.words, split.counts)[entries]
    return tally(
        np.concatenate([table.keys[group < 0], pack(*new_fields)]),
        np.concatenate([table.counts[group < 0], new_counts]),
    )
