from dataclasses import dataclass

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import check_number
from hmm_pos.smoothing.base import Smoothing, back_off
from hmm_pos.smoothing.good_turing import whole_counts
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


@dataclass(frozen=True)
class Katz(Smoothing):
    """Discount counts up to `k` by Good-Turing, and back off with what that frees.

    Where the formula gives no discount in (0, 1], half a count is taken off. A context that
    frees nothing is given one more count to back off with.
    """

    name = "katz"
    k: int = 5

    def __post_init__(self) -> None:
        check_number(self, "k", 1, 1000, whole=True)

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        counts = whole_counts(level)
        n = np.bincount(np.minimum(counts, self.k + 2), minlength=self.k + 3)
        r = np.arange(1, self.k + 1)
        with np.errstate(divide="ignore", invalid="ignore"):
            common = (self.k + 1) * n[self.k + 1] / n[1]
            discounts = ((r + 1) * n[r + 1] / n[r] / r - common) / (1 - common)
        discounts = np.where((discounts > 1e-9) & (discounts <= 1), discounts, 1 - 0.5 / r)
        kept = level.counts * np.append(discounts, 1)[np.minimum(counts, self.k + 1) - 1]
        freed = level.by_context(level.counts - kept)
        return back_off(level, kept, np.where(freed > 1e-9, freed, 1), lower)
