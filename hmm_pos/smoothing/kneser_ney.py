from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import check_number
from hmm_pos.smoothing.base import Encoder, Smoothing, interpolate, unigram_floor
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


@dataclass(frozen=True)
class KneserNey(Smoothing):
    """Interpolated Kneser-Ney: take `discount` off each count.

    Below the top order, an n-gram counts once for each distinct symbol seen before it.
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
