from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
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


def whole_counts(level: NgramLevel) -> Array:
    counts: Array = np.maximum(np.rint(level.counts), 1).astype("i8")
    return counts


@dataclass(frozen=True)
class GoodTuring(Smoothing):
    """Simple Good-Turing over all n-grams of an order, then normalised within each context."""

    name = "good-turing"
    backs_off = False

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        r, which, n = np.unique(whole_counts(level), return_inverse=True, return_counts=True)
        fit = simple_good_turing(r, n)
        each_unseen = fit.unseen * (r @ n) / max(level.n_unseen.sum(), 1)
        kept = level.counts * (fit.adjusted / r)[which]
        return back_off(level, kept, each_unseen * level.n_unseen, lower)
