"""The default guesser: softmax regression from a word's spelling and relatives to its state."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from hmm_pos._native.hashing import pair_keys
from hmm_pos._util.arrays import Array, expand, pack, shares, starts_of, unpack
from hmm_pos._util.method import number
from hmm_pos.corpus.states import State
from hmm_pos.unknown import features
from hmm_pos.unknown.base import Corpus, RareWords, UnknownWords, Weights
from hmm_pos.unknown.fitting import fit_softmax

_FULL_ROW_COUNT = 20  # a rarer feature has weights only for the outputs it was seen with
_LEAST_SHARE = 1 / 20_000  # a feature needs this share of the examples to have any weights
_LEAST_WEIGHT = 0.1  # smaller weights are dropped, at no cost in accuracy
_LEAST_STEPS = 70_000  # a small corpus gets more passes, up to five times as many
_MOST_RATE_RISE = 0.7  # if the steps are still too few, the learning rate rises by up to 70%
_FEW_EXAMPLES = 50  # with fewer examples for each state, states share weights through their parts
_GOOD_TURING_WEIGHT = 0.7


@dataclass(frozen=True)
class LogLinear(UnknownWords):
    """Softmax regression on a word's spelling and related words, trained by AdaGrad.

    Args:
        rare: It learns from the words seen at most this often.
        passes: The passes over those words. A small corpus gets up to five times as many.
        rate: The learning rate.
        l2: The weight of the L2 penalty.
        dropout: The share of the features that each step leaves out.
    """

    name = "log-linear"
    template = features.SPELLING
    n_extensions = 8
    caseless_step = 4
    least_share = 1 / 6000
    rare: int = number(30, low=1)
    passes: int = number(3, low=1, high=100)
    rate: float = number(0.12, low=1e-6, high=2)
    l2: float = number(0.01, low=0, high=1)
    dropout: float = number(0.1, low=0, high=0.9)

    def settings(self) -> tuple[int, int]:
        return self.rare, 0

    def fit(self, examples: RareWords, vocabulary: Corpus) -> Weights:
        n_examples, n_states = len(examples.starts) - 1, len(examples.states)
        states = [vocabulary.frequencies.states[i] for i in examples.states]
        links = _shared_parts(states if n_examples < _FEW_EXAMPLES * n_states else [])
        width = int(links[:, 1].max(initial=n_states - 1)) + 1
        targets = shares(examples.owners, examples.counts)
        row_starts, outputs = _weight_slots(examples, links, width)
        # A hash of the step shuffles the same way on every machine and in every NumPy.
        passes = max(self.passes, min(_LEAST_STEPS // n_examples, 5 * self.passes))
        steps = np.arange(passes * n_examples).reshape(passes, n_examples)
        order = np.argsort(pair_keys(pair_keys(steps, 0), 0), axis=1).ravel()
        boost = 1 + _MOST_RATE_RISE * max(1 - len(order) / _LEAST_STEPS, 0)
        rate, l2 = self.rate * boost, self.l2 / boost
        values = fit_softmax(
            (examples.starts, examples.features),
            (starts_of(np.bincount(examples.owners)), examples.outputs, targets),
            (row_starts, outputs),
            links, n_states, width, order.astype("i8"), rate, l2, self.dropout,
        )  # fmt: skip

        # Shift the prior from that of all rare words to that of the words seen once.
        cased = examples.owners < examples.n_cased
        seen = np.bincount(examples.outputs[cased], targets[cased], n_states)
        bias = np.zeros(width)
        bias[:n_states] = _GOOD_TURING_WEIGHT * np.log((examples.singletons + 0.5) / (seen + 1))
        kept = np.flatnonzero(np.abs(values) >= _LEAST_WEIGHT)
        rows = np.searchsorted(row_starts, kept, "right") - 1
        return Weights(rows, outputs[kept], values[kept], bias, links)


def _shared_parts(states: list[State]) -> Array:
    """Link each state to an extra output for each part it shares with another, as `Case=Nom`."""
    parts = [state.parts for state in states]
    counts = Counter(part for pieces in parts for part in pieces)
    shared = sorted(part for part, count in counts.items() if count > 1)[: 4 * len(states)]
    ids = {part: len(states) + i for i, part in enumerate(shared)}
    links = [(i, ids[part]) for i, pieces in enumerate(parts) for part in pieces if part in ids]
    return np.array(links, "u2").reshape(-1, 2)


def _weight_slots(examples: RareWords, links: Array, width: int) -> tuple[Array, Array]:
    """The outputs that each feature has a weight for, as a ragged array: starts, and outputs."""
    counts = np.bincount(examples.features, minlength=len(examples.feature_keys))
    which, at = expand(examples.starts, examples.owners)
    rows, outputs = examples.features[at], examples.outputs[which]
    rare = (counts[rows] < _FULL_ROW_COUNT) & (counts[rows] > _LEAST_SHARE * len(examples.starts))
    rows, outputs, _ = unpack(np.unique(pack(rows[rare], outputs[rare], 0), return_counts=True)[0])
    which, link = expand(np.searchsorted(links[:, 0], np.arange(width + 1)), outputs)
    keys = np.concatenate([pack(rows, outputs, 0), pack(rows[which], links[link, 1], 0)])
    rows, outputs, _ = unpack(np.unique(keys, return_counts=True)[0])
    # Full rows may hold tens of millions of slots, so they are filled in without keys or sorting.
    is_full = counts >= _FULL_ROW_COUNT
    sizes = np.where(is_full, width, np.bincount(rows, minlength=len(counts)))
    in_full_row = np.repeat(is_full, sizes)
    slots = np.empty(len(in_full_row), "u2")
    slots[in_full_row] = np.tile(np.arange(width, dtype="u2"), is_full.sum())
    slots[~in_full_row] = outputs
    return starts_of(sizes), slots
