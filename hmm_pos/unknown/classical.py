"""The counting methods: Good-Turing, Weischedel's and TnT's.

Each smooths the tag distribution of an ending by that of the next shorter one. The log of the
longest known ending's distribution is then a sum of one sparse row per length, up to a
constant, so these methods fill the same table as the log-linear guesser.
"""

from dataclasses import dataclass

import numpy as np

from hmm_pos._util.arrays import Array, locate, pack, shares, tally, unpack
from hmm_pos._util.method import number
from hmm_pos.unknown import features
from hmm_pos.unknown.base import Corpus, RareWords, UnknownWords, Weights

_IMPOSSIBLE = -60.0  # a weight that no evidence overcomes
_CAPITAL, _EMPTY_ENDING = 0, 1  # where the endings templates put these two features

_Entries = tuple[Array, Array, Array]  # features, outputs, weights


def _counts_at(examples: RareWords, place: int) -> tuple[Array, Array, Array, Array]:
    """The (feature, output, count) triples at one place of the template, and the feature before."""
    long_enough = np.diff(examples.starts)[examples.owners] > place
    at = examples.starts[examples.owners[long_enough]] + place
    keys = pack(examples.features[at], examples.outputs[long_enough], 0)
    unique, first, entry = np.unique(keys, return_index=True, return_inverse=True)
    counts = np.bincount(entry, examples.counts[long_enough], len(unique))
    return *unpack(unique)[:2], counts, examples.features[at[first] - 1]


def _full_rows(rows: Array, width: int, weights: Array) -> _Entries:
    return np.repeat(rows, width), np.tile(np.arange(width), len(rows)), weights.ravel()


def _ending_chain(examples: RareWords, theta: float | None = None) -> list[_Entries]:
    """Rows that add up to log P(state | longest known ending) / P(state | empty ending).

    The shorter ending has the weight `theta`, as in TnT, or else Witten-Bell's.
    """
    rows, outputs, counts, _ = _counts_at(examples, _EMPTY_ENDING)
    probabilities = shares(rows, counts)
    chain = []
    for place in range(_EMPTY_ENDING + 1, int(np.diff(examples.starts).max())):
        shorter = pack(rows, outputs, 0)
        rows, outputs, counts, parents = _counts_at(examples, place)
        lower = probabilities[locate(shorter, pack(parents, outputs, 0))]
        totals = np.bincount(rows, counts)[rows]
        lent = theta * totals if theta else np.bincount(rows, np.minimum(counts, 1))[rows]
        probabilities = (counts + lent * lower) / (totals + lent)
        chain.append((rows, outputs, np.log1p(counts / (lent * lower))))
    return chain


def _likelihoods(examples: RareWords, place: int) -> _Entries:
    """log P(feature | state) for a feature with few values, adding half a count to each."""
    rows, outputs, counts, _ = _counts_at(examples, place)
    values, rows = np.unique(rows, return_inverse=True)
    table = np.full((len(values), len(examples.states)), 0.5)
    table[rows, outputs] += counts
    return _full_rows(values, table.shape[1], np.log(table / table.sum(axis=0)))


def _good_turing_prior(examples: RareWords, vocabulary: Corpus) -> _Entries:
    """P(state | unknown) in proportion to n_1(state), or to the tag prior if that is all 0."""
    mass = examples.singletons
    if not mass.any():
        mass = vocabulary.frequencies.state_counts[examples.states]
    logs = np.log(mass / mass.sum(), out=np.full(len(mass), _IMPOSSIBLE), where=mass > 0)
    roots = np.unique(examples.features[examples.starts[:-1] + _EMPTY_ENDING])
    return _full_rows(roots, len(mass), np.tile(logs, len(roots)))


def _weights(examples: RareWords, parts: list[_Entries]) -> Weights:
    rows, outputs, values = map(np.concatenate, zip(*parts, strict=True))
    keys, values = tally(pack(rows, outputs, 0), values)
    return Weights(*unpack(keys)[:2], values, np.zeros(len(examples.states)))


@dataclass(frozen=True)
class _GoodTuring(UnknownWords):
    def seen_once(self, with_state: Array, in_all: Array) -> Array:
        """n_1(t) counts the words seen once with t, whatever other tags they had.

        A bare tag's count may have been shared among its states, and then its parts count.
        """
        return with_state < 1 + 1e-6


@dataclass(frozen=True)
class GoodTuringUnknown(_GoodTuring):
    """P(unknown | t) = n_1(t) / (n0 * N(t)), where n_1(t) words were seen once with the tag t.

    Args:
        n0: The number of unknown words. It changes no tag.
    """

    name = "good-turing"
    template = features.ENDINGS
    n0: int = number(1, low=1)

    def settings(self) -> tuple[int, int]:
        return 1, 0

    def unknown_mass(self, singletons: float) -> float:
        return super().unknown_mass(singletons) / self.n0

    def fit(self, examples: RareWords, vocabulary: Corpus) -> Weights:
        return _weights(examples, [_good_turing_prior(examples, vocabulary)])


@dataclass(frozen=True)
class _ByEnding(UnknownWords):
    max_length: int = number(5, low=0, high=features.MAX_ENDING)
    rare: int = number(10, low=1)

    def settings(self) -> tuple[int, int]:
        return self.rare, self.max_length


@dataclass(frozen=True)
class GoodTuringSuffix(_ByEnding, _GoodTuring):
    """Good-Turing's P(unknown | t), times P(longest known ending | t).

    Args:
        max_length: The longest ending, in letters.
        rare: It learns endings from the words seen at most this often.
    """

    name = "good-turing-suffix"
    template = features.ENDINGS

    def fit(self, examples: RareWords, vocabulary: Corpus) -> Weights:
        prior = _good_turing_prior(examples, vocabulary)
        return _weights(examples, [prior, *_ending_chain(examples)])


@dataclass(frozen=True)
class Weischedel(_ByEnding, _GoodTuring):
    """P(unknown | t) * P(capitalised | t) * P(ending, hyphen | t).

    Args:
        max_length: The longest ending, in letters.
        rare: It learns endings from the words seen at most this often.
    """

    name = "weischedel"
    template = features.ENDINGS_BY_HYPHEN
    max_length: int = number(3, low=0, high=features.MAX_ENDING)

    def fit(self, examples: RareWords, vocabulary: Corpus) -> Weights:
        cased = examples.owners < examples.n_cased
        with_case = examples._replace(
            owners=examples.owners[cased],
            outputs=examples.outputs[cased],
            counts=examples.counts[cased],
        )
        parts = [
            _good_turing_prior(examples, vocabulary),
            _likelihoods(with_case, _CAPITAL),
            _likelihoods(with_case, _EMPTY_ENDING),
            *_ending_chain(examples),
        ]
        return _weights(examples, parts)


@dataclass(frozen=True)
class Suffix(_ByEnding):
    """TnT's model: endings of capitalised and other rare words apart, smoothed with weight θ.

    Args:
        max_length: The longest ending, in letters.
        rare: It learns endings from the words seen at most this often.
    """

    name = "suffix"
    template = features.ENDINGS_BY_CAPITAL
    max_length: int = number(10, low=0, high=features.MAX_ENDING)

    def fit(self, examples: RareWords, vocabulary: Corpus) -> Weights:
        totals = vocabulary.frequencies.state_counts[1:]
        spread = np.std(totals / totals.sum(), ddof=1) if len(totals) > 1 else 0
        theta = max(spread, 1e-3)  # equally common tags would leave no smoothing at all
        rows, outputs, counts, _ = _counts_at(examples, _EMPTY_ENDING)
        roots, root = np.unique(rows, return_inverse=True)
        table = np.full((len(roots), len(examples.states)), _IMPOSSIBLE)
        table[root, outputs] = np.log(shares(rows, counts))
        chain = _ending_chain(examples, theta)
        return _weights(examples, [_full_rows(roots, table.shape[1], table), *chain])
