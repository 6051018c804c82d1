from dataclasses import dataclass

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import check_number
from hmm_pos.smoothing.base import Smoothing, interpolate, unigram_floor
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel


@dataclass(frozen=True)
class WittenBell(Smoothing):
    """Lean on the lower order by `k` counts for each distinct outcome that a context has had.

    `k` serves trigrams and longer n-grams. With both set to 1, this is the original method.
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
