from dataclasses import dataclass

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import check_number
from hmm_pos.smoothing.base import Smoothing, interpolate
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


@dataclass(frozen=True)
class AddLambda(Smoothing):
    """Add `lam` to every count: Lidstone's rule, or Laplace's when it is 1."""

    name = "add-lambda"
    backs_off = False
    lam: float = 0.1

    def __post_init__(self) -> None:
        check_number(self, "lam", 1e-12)

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        added = np.full(len(level.context_keys), self.lam * level.size)
        return interpolate(level, level.counts, added, lower)
