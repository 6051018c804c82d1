"""Good-Turing smoothing, and Katz's back-off, which builds on it."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import check_number
from hmm_pos.smoothing.base import Smoothing, back_off
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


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
    k: int = 5

    def __post_init__(self) -> None:
        check_number(self, "k", 1, 1000, whole=True)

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
