"""The contract of an unknown-word method."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, TypeAlias

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import Method

if TYPE_CHECKING:
    from hmm_pos.tag.emissions.vocabulary import Vocabulary

Corpus: TypeAlias = "Vocabulary"  # what a method may ask of the whole corpus, beyond its rare words


class RareWords(NamedTuple):
    """The rare words that a method learns from. An output is a state that may be guessed."""

    starts: Array  # example i has features[starts[i]:starts[i + 1]]
    features: Array  # as positions in `feature_keys`
    feature_keys: Array
    n_cased: int  # the examples after these have their case hidden
    owners: Array  # `owners`, `outputs` and `counts` list (example, output) pairs, in order
    outputs: Array
    counts: Array
    states: Array  # by output: its state
    singletons: Array  # by output: how many words were seen once with it (see `seen_once`)


class Weights(NamedTuple):
    """A word's score for an output is the sum of its features' weights for it."""

    features: Array  # `features`, `outputs` and `values` list the weights, in order
    outputs: Array
    values: Array
    bias: Array  # by output, added for unknown words only
    links: Array = np.empty((0, 2), "u2")  # (state output, shared part output) pairs


@dataclass(frozen=True)
class UnknownWords(Method):
    """The base of unknown-word methods. A subclass is a frozen dataclass that implements `fit`.

    Attributes:
        name: The method's name as an option. Defining the class registers it.
        template: Which features a word has: one of the templates in `hmm_pos.unknown.features`.
    """

    option = "unknown"
    registry: ClassVar[dict[str, Any]] = {}
    template: ClassVar[int]
    n_extensions: ClassVar[int] = 0
    caseless_step: ClassVar[int] = 1  # one rare word in this many is also an example without case
    least_share: ClassVar[float] = 0  # a state needs this share of the rare words to be guessed

    def settings(self) -> tuple[int, int]:
        """The count up to which a word is rare, and the longest ending to look at."""
        raise NotImplementedError

    def fit(self, examples: RareWords, vocabulary: Corpus) -> Weights:
        """Learn to guess a word's state from its features.

        Args:
            examples: The rare words, with their features and states.
            vocabulary: The whole corpus's words and frequencies.

        Returns:
            The weights of the features.
        """
        raise NotImplementedError

    def seen_once(self, with_state: Array, in_all: Array) -> Array:
        """Which (word, state) pairs are singletons, given their counts and their words'."""
        return np.asarray(in_all == 1)

    def unknown_mass(self, singletons: float) -> float:
        """How many tokens of the corpus an unknown word stands for: Good-Turing's n_1."""
        return max(singletons, 1)
