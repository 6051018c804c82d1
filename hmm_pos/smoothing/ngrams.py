"""Sparse n-gram counts and smoothed distributions, over tags or over words."""

from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, locate


class NgramLevel(NamedTuple):
    """The n-grams of one length, sorted by context and then by outcome."""

    order: int
    size: int  # the number of possible outcomes
    context_keys: Array  # by context: its shorter context's id << 32 | its earliest symbol
    keys: Array  # by n-gram: its context's id << 32 | its outcome
    grams: Array  # by n-gram: its symbols
    contexts: Array  # by n-gram: its context's id
    parents: Array  # by n-gram: the one in the level below that lacks its earliest symbol
    counts: Array

    def by_context(self, values: Array) -> Array:
        """The sum of `values` over each context's n-grams."""
        return np.bincount(self.contexts, values, len(self.context_keys))

    @property
    def totals(self) -> Array:
        return self.by_context(self.counts)

    @property
    def presence(self) -> Array:
        """1 for each n-gram, or less where a bare tag's count was shared among states."""
        presence: Array = np.minimum(self.counts, 1)
        return presence

    @property
    def n_unseen(self) -> Array:
        """By context, how many outcomes it was never seen with."""
        return self.size - np.bincount(self.contexts)


class Estimate(NamedTuple):
    """One level, smoothed: an unseen outcome gets its context's back-off times P(lower)."""

    probabilities: Array  # by n-gram
    backoffs: Array  # by context


def count_levels(grams: Array, counts: Array, size: int) -> list[NgramLevel]:
    """The levels from unigrams up, given rows of full-length n-grams (repeats are added up)."""
    levels = []
    context_keys = np.zeros(1, "i8")
    context_of_row = gram_of_row = np.zeros(len(grams), "i8")
    for order in range(1, grams.shape[1] + 1):
        if order > 1:
            longer = context_of_row << 32 | grams[:, -order]
            context_keys, context_of_row = np.unique(longer, return_inverse=True)
        parent_of_row = gram_of_row
        keys, gram_of_row = np.unique(context_of_row << 32 | grams[:, -1], return_inverse=True)
        rows = np.empty(len(keys), "i8")
        rows[gram_of_row] = np.arange(len(grams))
        levels.append(
            NgramLevel(
                order=order,
                size=size,
                context_keys=context_keys,
                keys=keys,
                grams=grams[rows, -order:],
                contexts=keys >> 32,
                parents=parent_of_row[rows],
                counts=np.bincount(gram_of_row, counts),
            )
        )
    return levels


def find_grams(levels: list[NgramLevel], grams: Array) -> list[tuple[Array, Array]]:
    """For each level that the rows are long enough for: their (context, n-gram) ids, or -1."""
    found = []
    contexts = np.zeros(len(grams), "i8")
    for level in levels[: grams.shape[1]]:
        if level.order > 1:
            contexts = locate(level.context_keys, contexts << 32 | grams[:, -level.order])
        found.append((contexts, locate(level.keys, contexts << 32 | grams[:, -1])))
    return found


def windows(sequences: list[list[int]], order: int) -> Array:
    """The n-gram that ends at each symbol and at each sequence's end; 0 pads both sides."""
    padded: list[int] = []
    ends: list[int] = []
    for sequence in sequences:
        padded += [0] * (order - 1)
        ends += range(len(padded), len(padded) + len(sequence) + 1)
        padded += [*sequence, 0]
    grams: Array = np.array(padded, "i8")[np.array(ends, "i8")[:, None] + np.arange(1 - order, 1)]
    return grams
