"""The contract of a smoothing method."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.method import Method
from hmm_pos.smoothing.ngrams import Estimate, NgramLevel

Encoder = Callable[[Sequence[Sequence[Any]]], Array]


@dataclass(frozen=True)
class Smoothing(Method):
    """The base of smoothing methods. A subclass is a frozen dataclass that implements `smooth`.

    Attributes:
        name: The method's name as an option. Defining the class registers it.
        backs_off: If false, the lower distribution is always uniform.
    """

    option = "smoothing"
    registry: ClassVar[dict[str, Any]] = {}
    backs_off: ClassVar[bool] = True

    def smooth(self, level: NgramLevel, lower: Array) -> Estimate:
        """Smooth the n-grams of one length, usually by `interpolate` or `back_off`.

        Args:
            level: Their counts.
            lower: By n-gram, the probability of its outcome one level down.

        Returns:
            The n-grams' probabilities, and each context's back-off weight.
        """
        raise NotImplementedError

    def estimate(self, levels: list[NgramLevel], encode: Encoder) -> list[Estimate]:
        """Smooth every level. A method that must see them all at once overrides this.

        Args:
            levels: The counts of each length, from unigrams up.
            encode: Turns sentences into rows of n-grams, numbered as the training data is.

        Returns:
            An estimate for each level.
        """
        estimates: list[Estimate] = []
        for level in levels:
            if estimates and self.backs_off:
                lower = estimates[-1].probabilities[level.parents]
            else:
                lower = np.full(len(level.counts), 1 / level.size)
            estimates.append(self.smooth(level, lower))
        return estimates


def interpolate(level: NgramLevel, kept: Array, freed: Array, lower: Array) -> Estimate:
    """Keep a count for each n-gram, and spread each context's `freed` count as `lower` does."""
    totals = level.by_context(kept) + freed
    return Estimate((kept + freed[level.contexts] * lower) / totals[level.contexts], freed / totals)


def back_off(level: NgramLevel, kept: Array, freed: Array, lower: Array) -> Estimate:
    """Like `interpolate`, but `freed` goes only to a context's unseen outcomes, if it has any."""
    unseen_mass = np.maximum(1 - level.by_context(lower), 1e-15)
    freed = np.where(level.n_unseen > 0, freed, 0)
    totals = level.by_context(kept) + freed
    return Estimate(kept / totals[level.contexts], freed / totals / unseen_mass)


def unigram_floor(level: NgramLevel, lower: Array) -> Estimate:
    """Relative frequencies, but the unseen symbols share a count: Good-Turing's n_1, or else 1."""
    return back_off(level, level.counts, np.maximum(level.by_context(level.counts == 1), 1), lower)
