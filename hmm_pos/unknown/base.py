"""The contract of an unknown-word method."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple, Protocol

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import Method
from hmm_pos.corpus.states import State


class StateCounts(Protocol):
    states: list[State]

    @property
    def state_counts(self) -> Array: ...


class Corpus(Protocol):
    """What a method may ask of the whole corpus, beyond its rare words."""

    @property
    def frequencies(self) -> StateCounts: ...


class Examples(NamedTuple):
    """The rare words that a method learns from. Outputs are their states and singletons'."""

    starts: Array  # example i has features[starts[i]:starts[i + 1]]
    features: Array  # as positions in `feature_keys`
    feature_keys: Array
    n_cased: int  # the examples after these have their case hidden
    owners: Array  # these three by (example, output) pair, sorted by example
    outputs: Array
    counts: Array
    states: Array  # these two by output
    singletons: Array  # how many words were seen once with that state: see `seen_once`


class Weights(NamedTuple):
    """A word's score for an output is the sum of its features' weights for it."""

    features: Array  # these three by entry, sorted by feature and then by output
    outputs: Array
    values: Array
    bias: Array  # by output, added for unknown words only
    links: Array = np.empty((0, 2), "u2")  # (state output, shared part output) pairs


@dataclass(frozen=True)
class UnknownWords(Method):
    """A method chooses a feature template from the kernel, and implements `fit`."""

    option = "unknown"
    registry: ClassVar[dict[str, Any]] = {}
    template: ClassVar[int]
    n_extensions: ClassVar[int] = 0
    caseless_step: ClassVar[int] = 1  # every so-manieth rare word is also shown without case
    least_share: ClassVar[float] = 0  # of the rare words, for a state to be guessed at all

    def settings(self) -> tuple[int, int]:
        """The count up to which a word is rare, and the longest ending to look at."""
        raise NotImplementedError

    def fit(self, examples: Examples, vocabulary: Corpus) -> Weights:
        raise NotImplementedError

    def seen_once(self, with_state: Array, in_all: Array) -> Array:
        """Which (word, state) pairs are singletons, given their counts and their words'."""
        return np.asarray(in_all == 1)

    def unknown_mass(self, singletons: float) -> float:
        """How many tokens of the corpus an unknown word stands for: Good-Turing's n_1."""
        return max(singletons, 1)
