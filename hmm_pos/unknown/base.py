"""The contract of an unknown-word method."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from hmm_pos.arrays import Array, starts_of
from hmm_pos.kernel.features import Features
from hmm_pos.method import Method
from hmm_pos.tables import Tables, typed

if TYPE_CHECKING:
    from hmm_pos.estimation.frequencies import Lexicon
    from hmm_pos.estimation.vocabulary import Vocabulary


class Examples(NamedTuple):
    """The rare words that a method learns from. Outputs are the states that any of them had."""

    starts: Array  # example i has features[starts[i]:starts[i + 1]]
    features: Array  # as positions in `feature_keys`
    feature_keys: Array
    n_cased: int  # the examples after these have their case hidden
    owners: Array  # these three by (example, output) pair, sorted by example
    outputs: Array
    counts: Array
    states: Array  # these two by output
    singletons: Array  # how many words were seen once, with that state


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

    def fit(self, examples: Examples, vocabulary: "Vocabulary") -> Weights:
        raise NotImplementedError

    def unknown_mass(self, singletons: float) -> float:
        """How many tokens of the corpus an unknown word stands for: Good-Turing's n_1."""
        return max(singletons, 1)

    def tables(self, vocabulary: "Vocabulary", recase: bool) -> Tables:
        rare, max_ending = self.settings()
        tables = typed({
            "template": np.array([self.template, max_ending]),
            "family_keys": vocabulary.family_keys,
            "families": vocabulary.family_table(),
            "extensions": vocabulary.common_extensions(self.n_extensions),
        })  # fmt: skip
        examples = self._examples(Features(tables), vocabulary, rare, recase)
        weights = self.fit(examples, vocabulary)
        return tables | _fill_long_rows(weights, examples.feature_keys) | {
            "guess_states": examples.states,
            "guess_links": weights.links,
            "unknown_bias": weights.bias,
            "unknown_mass": np.array([self.unknown_mass(examples.singletons.sum())]),
        }  # fmt: skip

    def _examples(
        self, features: Features, vocabulary: "Vocabulary", rare: int, recase: bool
    ) -> Examples:
        frequencies = vocabulary.frequencies
        totals, lexicon = frequencies.word_counts, frequencies.lexicon
        chosen = totals <= rare if totals.min() <= rare else totals > 0
        types = np.bincount(lexicon.states, chosen[lexicon.words])
        guessable = types >= min(self.least_share * chosen.sum(), types.max())
        groups = [(np.arange(len(totals)), lexicon, chosen)]
        if recase:
            words, pooled = vocabulary.caseless()
            chosen = vocabulary.family_counts[vocabulary.families[words]] <= rare
            groups.append(
                (words, pooled, chosen & (np.arange(len(words)) % self.caseless_step == 0))
            )
        parts, sizes = [], [0]
        for hidden, (words, counted, chosen) in enumerate(groups):
            counted = counted.where(guessable[counted.states])
            chosen = chosen & (np.bincount(counted.words, minlength=len(words)) > 0)
            spellings = [vocabulary.spellings[word] for word in words[chosen].tolist()]
            targets: Lexicon = counted.where(chosen[counted.words])
            owners = sizes[-1] + np.cumsum(chosen)[targets.words] - 1
            parts.append((*features.extract_all(spellings, bool(hidden)), owners, *targets[1:]))
            sizes.append(sizes[-1] + len(spellings))
        keys, lengths, owners, states, counts = map(np.concatenate, zip(*parts, strict=True))
        feature_keys, feature_ids = np.unique(keys, return_inverse=True)
        states, outputs = np.unique(states, return_inverse=True)
        once = lexicon.where(totals[lexicon.words] == 1)
        return Examples(
            starts=starts_of(lengths),
            features=feature_ids.astype("i8"),
            feature_keys=feature_keys,
            n_cased=sizes[1],
            owners=owners,
            outputs=outputs.astype("i8"),
            counts=counts,
            states=states,
            singletons=np.bincount(once.states, once.counts, len(frequencies.states))[states],
        )


def _fill_long_rows(weights: Weights, keys: Array) -> Tables:
    """Drop empty rows, and pad long ones to full width, where they can be added as vectors."""
    width = len(weights.bias)
    used, rows, lengths = np.unique(weights.features, return_inverse=True, return_counts=True)
    full = lengths > width // 4
    within = np.arange(len(rows)) - starts_of(lengths)[rows]
    lengths = np.where(full, width, lengths)
    starts = starts_of(lengths)
    places = starts[rows] + np.where(full[rows], weights.outputs, within)
    columns, values = np.zeros(starts[-1], "u2"), np.zeros(starts[-1], "f4")
    columns[places], values[places] = np.where(full[rows], 0, weights.outputs), weights.values
    return {
        "feature_keys": keys[used],
        "feature_lengths": lengths,
        "feature_columns": columns,
        "feature_weights": values,
    }
