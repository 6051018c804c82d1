"""Which features stay in the lattice.

A feature multiplies the states, and thins every count. It stays only if it helps to predict the
tags on both sides of a word, as a pronoun's case does. A feature that predicts only one side merely
copies that neighbour, as an English past tense copies its subject's person. Such features are
chosen afterwards, within the winning states.

All features stay if together they predict much that the word alone does not. They then also agree
with each other, in ways that this measure misses.
"""

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, first_seen_ids, pack, unpack
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State

# Gains are in natural logs, for each token of the corpus.
# A feature stays on a UPOS if it gains this much on each side, for each state that it adds.
_LEAST_GAIN = 0.0012
_RICH_GAIN = 0.025  # if all features together gain more than this, all stay
_LEAST_SAVING = 1.5  # the states must shrink by this factor to be worth a second search
_TAG_K, _VALUE_K, _WORD_K = 10.0, 30.0, 10.0  # smoothing: the counts given to the back-off


def lattice_states(counts: Counts) -> dict[State, State]:
    """For each state, itself with only the features that help to find tags."""
    unchanged = {state: state for state in counts.states}
    features = {state: _named_features(state) for state in counts.states}
    names = sorted({name for parts in features.values() for name in parts})
    if not names:
        return unchanged
    tags = first_seen_ids(state[:2] for state in counts.states)
    classes = first_seen_ids(state.upos for state in counts.states)
    sides = [_Side(side, tags) for side in (counts.before, counts.after)]
    if sum(side.new_gain(np.arange(len(tags))) for side in sides) > _RICH_GAIN * counts.n_tokens:
        return unchanged

    def sizes(values: Array) -> Array:
        return np.bincount(classes[np.unique(values, return_index=True)[1]])

    stays = {}  # by name, and then by UPOS
    for name in names:
        values = first_seen_ids((s[:2], parts.get(name)) for s, parts in features.items())
        gains = np.min([np.bincount(classes, side.gains(values)) for side in sides], axis=0)
        added = np.maximum(sizes(values) - sizes(tags), 1)
        stays[name] = gains > _LEAST_GAIN * counts.n_tokens * added
    coarse = dict(unchanged)
    for (state, parts), number in zip(features.items(), classes, strict=True):
        if parts:
            kept = (part for name, part in parts.items() if stays[name][number])
            coarse[state] = state._replace(feats="|".join(kept))
    return coarse if _LEAST_SAVING * len(set(coarse.values())) <= len(coarse) else unchanged


def _named_features(state: State) -> dict[str, str]:
    """A state's features by name. Without a UPOS it has none to drop, or it would look bare."""
    parts = state.feats.split("|") if state.feats and state.upos else []
    return {part.partition("=")[0]: part for part in parts}


class _Side:
    """The tags on one side of each word. Every estimate leaves out the token that it is for."""

    def __init__(self, side: CountTable, tags: Array) -> None:
        self._words, self._states, neighbors = unpack(side.keys)
        self._tags, self._neighbors = tags[self._states], tags[neighbors]
        self._counts = side.counts
        self._n_tag, self._n_word = self._others(self._tags), self._others(self._words, self._tags)
        prior = (self._others(self._neighbors) + 1) / side.counts.sum()
        together = self._others(self._tags, self._neighbors)
        self._by_tag = (together + _TAG_K * prior) / (self._n_tag + _TAG_K)
        self._baseline = self._predicted(self._tags)

    def _predicted(self, value: Array) -> Array:
        together = self._others(value, self._neighbors)
        return np.asarray((together + _VALUE_K * self._by_tag) / (self._others(value) + _VALUE_K))

    def _others(self, first: Array, second: Array | int = 0) -> Array:
        """For each row, the count of the other tokens that have the same key or pair of keys."""
        _, groups = np.unique(pack(first, second, 0), return_inverse=True)
        return np.maximum(np.bincount(groups, self._counts)[groups] - 1, 0)

    def gains(self, values: Array) -> Array:
        """By state: how much better its value predicts the neighbours than its tag does."""
        gain = np.log(self._predicted(values[self._states]) / self._baseline)
        return np.bincount(self._states, self._counts * gain, len(values))

    def new_gain(self, values: Array) -> float:
        """The total of those gains, counting only what the word itself does not already say."""
        value = values[self._states]
        weights = self._counts * _WORD_K / (self._n_word + _WORD_K)

        def differing(alike: Array, among: Array) -> Array:
            share = 1 - alike / np.maximum(among, 1)
            return np.bincount(self._tags, weights * (self._n_word > 0) * share)

        # How far a word leaves the value open: 0 if its tokens agree, 1 if only as any two do.
        same_word = differing(self._others(self._words, value), self._n_word)
        same_tag = differing(self._others(value), self._n_tag)
        unsure = np.clip(same_word / np.maximum(same_tag, 1e-9), 0, 1)[self._tags]
        gain = np.log(unsure + (1 - unsure) * self._predicted(value) / self._baseline)
        return float(weights @ gain)
