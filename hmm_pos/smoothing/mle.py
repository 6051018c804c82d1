from dataclasses import dataclass

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.smoothing.base import Smoothing, interpolate
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


@dataclass(frozen=True)
class MLE(Smoothing):
    """Relative frequency. Only a context that was never seen falls back on a shorter one."""

    name = "mle"

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        return interpolate(level, level.counts, np.zeros(len(level.context_keys)), lower)
