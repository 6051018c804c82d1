from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from hmm_pos._util.arguments import as_sentences
from hmm_pos._util.arrays import Array
from hmm_pos.corpus.states import parse_token
from hmm_pos.smoothing.base import Encoder, Smoothing, interpolate, unigram_floor
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel, find_grams

_LEAST_WEIGHT = 1e-6  # a fitted weight of zero would make unseen events impossible
_EM_ROUNDS = 200


@dataclass(frozen=True)
class Interpolation(Smoothing):
    """A weighted mean of the relative frequencies of every order.

    The default weights come from deleted interpolation. An unseen context passes its weight down.

    Args:
        weights: One for each order, unigram first. They sum to 1.
        held_out: Sentences to which EM fits the weights instead.
    """

    name = "interpolation"
    weights: Sequence[float] | None = None
    held_out: Sequence[Sequence[Any]] | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.weights is not None and self.held_out is not None:
            raise ValueError("give interpolation either weights or held_out sentences, not both")
        if self.weights is not None:
            weights = np.array(self.weights, ndmin=1)
            numbers = weights.ndim == 1 and weights.dtype.kind in "fi"
            if not (numbers and weights.min(initial=0) >= 0 and abs(weights.sum() - 1) < 1e-6):
                raise ValueError(f"weights must be 0 or more and sum to 1; got {self.weights!r}")
            object.__setattr__(self, "weights", tuple(map(float, weights)))
        if self.held_out is not None:
            held_out = tuple(
                tuple(_without_word(token, number) for token in as_sentences(sentence))
                for number, sentence in enumerate(as_sentences(self.held_out), 1)
            )
            if not any(held_out):
                raise ValueError("held_out has no sentences; pass some, or leave it out")
            object.__setattr__(self, "held_out", held_out)

    def _weights_for(self, levels: list[NgramLevel], encode: Encoder) -> Array:
        if self.weights is None:
            found = _em(levels, encode(self.held_out)) if self.held_out else _deleted(levels)
            return found.clip(_LEAST_WEIGHT)
        if len(self.weights) != len(levels):
            raise ValueError(
                f"order={len(levels)} needs {len(levels)} interpolation weights, unigram first; "
                f"got {len(self.weights)}"
            )
        return np.array(self.weights)

    def estimate(self, levels: list[NgramLevel], encode: Encoder) -> list[Estimate]:
        weights = self._weights_for(levels, encode)
        estimates = [unigram_floor(levels[0], np.full(len(levels[0].counts), 1 / levels[0].size))]
        for level in levels[1:]:
            so_far = weights[: level.order].sum()
            share = weights[level.order - 1] / so_far if so_far else 1.0
            kept, freed = share * level.counts, (1 - share) * level.totals
            lower = estimates[-1].probabilities[level.parents]
            estimates.append(interpolate(level, kept, freed, lower))
        return estimates


def _without_word(token: Any, sentence: int) -> Any:
    """Held-out sentences are saved with a tagger, which needs of a word only its capital."""
    if isinstance(token, str):
        return token
    word, state = parse_token(token, sentence)
    return ("X" if word[:1].isupper() else "x", *state)


def _deleted(levels: list[NgramLevel]) -> Array:
    """Each n-gram votes, by its count, for the order that best predicts it once it is deleted."""
    top = levels[-1]
    ids = np.arange(len(top.counts))
    ratios = np.zeros((len(levels), len(ids)))
    for level in reversed(levels):
        others = level.totals[level.contexts[ids]] - 1
        np.divide(level.counts[ids] - 1, others, out=ratios[level.order - 1], where=others > 0)
        ids = level.parents[ids]
    winners = ratios == ratios.max(axis=0)  # a tie splits the vote
    weights: Array = (winners / winners.sum(axis=0)) @ top.counts / top.counts.sum()
    return weights


def _em(levels: list[NgramLevel], grams: Array) -> Array:
    """Maximise the likelihood of the held-out n-grams whose context and outcome were seen."""
    found = find_grams(levels, grams)
    usable = (found[-1][0] >= 0) & (found[0][1] >= 0)
    if not usable.any():
        raise ValueError("held_out shares nothing with the training data; check its tag set")
    frequencies = np.array([
        np.append(level.counts / level.totals[level.contexts], 0)[ids[usable]]
        for level, (_, ids) in zip(levels, found, strict=True)
    ])  # fmt: skip
    weights = np.full(len(levels), 1 / len(levels))
    for _ in range(_EM_ROUNDS):
        parts = weights[:, None] * frequencies
        weights = (parts / parts.sum(axis=0)).mean(axis=1)
    return weights
