"""The methods that keep part of each count, and spread the rest as a lower distribution does."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import check_number
from hmm_pos.smoothing.base import Encoder, Smoothing, interpolate, unigram_floor
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


@dataclass(frozen=True)
class MLE(Smoothing):
    """Relative frequency. Only a context that was never seen falls back on a shorter one."""

    name = "mle"

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        return interpolate(level, level.counts, np.zeros(len(level.context_keys)), lower)


@dataclass(frozen=True)
class AddLambda(Smoothing):
    """Add a constant to every count: Lidstone's rule, or Laplace's when it is 1.

    Args:
        lam: The constant.
    """

    name = "add-lambda"
    backs_off = False
    lam: float = 0.1

    def __post_init__(self) -> None:
        check_number(self, "lam", 1e-12)

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        added = np.full(len(level.context_keys), self.lam * level.size)
        return interpolate(level, level.counts, added, lower)


@dataclass(frozen=True)
class WittenBell(Smoothing):
    """Give the lower order some counts for each distinct outcome that a context has had.

    Args:
        k: That number of counts, for trigrams and longer n-grams. The original method has 1.
        bigram_k: The same, for bigrams.
    """

    name = "witten-bell"
    k: float = 8.0
    bigram_k: float = 10.0

    def __post_init__(self) -> None:
        check_number(self, "k", 1e-6)
        check_number(self, "bigram_k", 1e-6)

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        if level.order == 1:
            return unigram_floor(level, lower)
        k = self.bigram_k if level.order == 2 else self.k
        return interpolate(level, level.counts, k * level.by_context(level.presence), lower)


@dataclass(frozen=True)
class KneserNey(Smoothing):
    """Interpolated Kneser-Ney: absolute discounting with continuation counts.

    Below the top order, an n-gram counts once for each distinct symbol seen before it.

    Args:
        discount: What is taken off each count, up to 1.
    """

    name = "kneser-ney"
    discount: float = 0.75

    def __post_init__(self) -> None:
        check_number(self, "discount", 1e-6, 1)

    def estimate(self, levels: list[NgramLevel], encode: Encoder) -> list[Estimate]:
        continued = []
        for level, above in pairwise(levels):
            counts = np.bincount(above.parents, above.presence)
            if level.order > 1:  # nothing comes before the start, so such n-grams keep their counts
                counts = np.where(level.grams[:, 0] == 0, level.counts, counts)
            continued.append(level._replace(counts=counts))
        return super().estimate([*continued, levels[-1]], encode)

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        if level.order == 1:
            return unigram_floor(level, lower)
        taken = self.discount * level.presence
        return interpolate(level, level.counts - taken, level.by_context(taken), lower)
