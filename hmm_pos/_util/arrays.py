"""The NumPy idioms that counting and estimation share.

A table of counted triples is a sorted array of keys and an array of counts. A key packs the
triple: a first field of 31 bits, then two of 16.
"""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]


class CountTable(NamedTuple):
    keys: Array
    counts: Array

    def where(self, mask: Array | slice) -> "CountTable":
        return CountTable(self.keys[mask], self.counts[mask])


def pack(first: Any, second: Any, third: Any) -> Array:
    keys: Array = np.asarray(first, "i8") << 32 | np.asarray(second, "i8") << 16 | third
    return keys


def unpack(keys: Array) -> tuple[Array, Array, Array]:
    return keys >> 32, keys >> 16 & 0xFFFF, keys & 0xFFFF


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values begins."""
    changes = np.ones(len(ordered), bool)
    changes[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(changes)


def tally(keys: Array, counts: Array | None = None) -> CountTable:
    """Sort the keys, and add up the counts (1 each, if not given) of equal ones."""
    if counts is None:
        return CountTable(*np.unique(keys, return_counts=True))
    # Stable, so that fractions are added in the same order on every machine.
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = run_starts(keys)
    return CountTable(keys[starts], np.add.reduceat(counts[order], starts))


def added(tables: Iterable[CountTable]) -> CountTable:
    return tally(*map(np.concatenate, zip(*tables, strict=True)))


def locate(ordered: Array, keys: Array) -> Array:
    """The position of each key in a sorted array, or -1."""
    if len(ordered) == 0:
        return np.full(len(keys), -1)
    at = np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)
    return np.where(ordered[at] == keys, at, -1)


def starts_of(lengths: Array) -> Array:
    """Where each row of a ragged array starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype="i8")])


def expand(starts: Array, rows: Array) -> tuple[Array, Array]:
    """For the entries of the chosen rows of a ragged array: (which choice, which entry)."""
    lengths = starts[rows + 1] - starts[rows]
    choices = np.repeat(np.arange(len(rows)), lengths)
    return choices, np.arange(len(choices)) + (starts[rows] - starts_of(lengths)[:-1])[choices]


def ranks(groups: Array, weights: Array) -> Array:
    """Each item's place in its group, 0 for the heaviest; the earlier item wins a tie."""
    order = np.lexsort((-weights, groups))
    firsts = run_starts(groups[order])
    places = np.empty(len(groups), "i8")
    sizes = np.diff(firsts, append=len(groups))
    places[order] = np.arange(len(groups)) - np.repeat(firsts, sizes)
    return places


def shares(groups: Array, weights: Array) -> Array:
    """Each item's fraction of its group's weight."""
    fractions: Array = weights / np.bincount(groups, weights)[groups]
    return fractions


def first_seen_ids(keys: Iterable[Hashable]) -> Array:
    """An id for each key. Equal keys share one, and ids count up in order of first appearance."""
    ids: dict[Hashable, int] = {}
    return np.array([ids.setdefault(key, len(ids)) for key in keys])
