"""The methods that keep part of each count, and spread the rest as a lower distribution does."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import number
from hmm_pos.smoothing.base import Encoder, Smoothing, back_off, interpolate, unigram_floor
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
    lam: float = number(0.1, low=1e-12)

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
    k: float = number(8.0, low=1e-6)
    bigram_k: float = number(10.0, low=1e-6)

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
    discount: float = number(0.75, low=1e-6, high=1)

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


class GoodTuringFit(NamedTuple):
    unseen: float  # the probability kept for unseen events
    adjusted: Array  # r* for each r
    intercept: float
    slope: float


def simple_good_turing(r: Array, n: Array) -> GoodTuringFit:
    """Gale and Sampson's method: `n[i]` events were seen `r[i]` times, with `r` ascending.

    Where there is no line, or its slope is not below -1 and so would raise every count, all
    counts are scaled down alike. The unseen mass n_1/N is kept between 0.5/N and N/(N + 1).
    """
    total = float(r @ n)
    unseen = min(n[0] / total if r[0] == 1 else 0.5 / total, total / (total + 1))
    adjusted, intercept, slope = r.astype(float), 0.0, 0.0
    if len(r) > 1:
        around = np.concatenate([[0], r, [2 * r[-1] - r[-2]]])
        slope, intercept = np.polyfit(np.log(r), np.log(2 * n / (around[2:] - around[:-2])), 1)
    if slope < -1:
        adjusted = r * (1 + 1 / r) ** (slope + 1)
        for i in range(len(r) - 1):
            ratio = n[i + 1] / n[i]
            raw = (r[i] + 1) * ratio
            deviation = (r[i] + 1) * np.sqrt(ratio / n[i] * (1 + ratio))
            if r[i + 1] != r[i] + 1 or abs(raw - adjusted[i]) <= 1.65 * deviation:
                break
            adjusted[i] = raw
    scale = (1 - unseen) * total / (adjusted @ n)
    return GoodTuringFit(unseen, adjusted * scale, intercept, slope)


def _whole_counts(level: NgramLevel) -> Array:
    counts: Array = np.maximum(np.rint(level.counts), 1).astype("i8")
    return counts


@dataclass(frozen=True)
class GoodTuring(Smoothing):
    """Simple Good-Turing over all n-grams of an order, then normalised within each context."""

    name = "good-turing"
    backs_off = False

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        r, which, n = np.unique(_whole_counts(level), return_inverse=True, return_counts=True)
        fit = simple_good_turing(r, n)
        each_unseen = fit.unseen * (r @ n) / max(level.n_unseen.sum(), 1)
        kept = level.counts * (fit.adjusted / r)[which]
        return back_off(level, kept, each_unseen * level.n_unseen, lower)


@dataclass(frozen=True)
class Katz(Smoothing):
    """Discount small counts by Good-Turing, and back off with what that frees.

    Where the formula gives no discount in (0, 1], half a count is taken off. A context that
    frees nothing is given one more count to back off with.

    Args:
        k: The greatest count that is discounted.
    """

    name = "katz"
    k: int = number(5, low=1, high=1000)

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        counts = _whole_counts(level)
        n = np.bincount(np.minimum(counts, self.k + 2), minlength=self.k + 3)
        r = np.arange(1, self.k + 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            common = (self.k + 1) * n[self.k + 1] / n[1]
            discounts = ((r + 1) * n[r + 1] / n[r] / r - common) / (1 - common)
        discounts = np.where((discounts > 1e-9) & (discounts <= 1), discounts, 1 - 0.5 / r)
        kept = level.counts * np.append(discounts, 1)[np.minimum(counts, self.k + 1) - 1]
        freed = level.by_context(level.counts - kept)
        return back_off(level, kept, np.where(freed > 1e-9, freed, 1), lower)
