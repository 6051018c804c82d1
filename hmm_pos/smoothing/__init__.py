"""Smoothing for n-grams of tags or of words, one method to a module.

The counts of each order come in (`ngrams.NgramLevel`), and probabilities with back-off weights go
out (`ngrams.Estimate`). Start at `base`, and then at `witten_bell`, the default.
"""

from hmm_pos.smoothing.add_lambda import AddLambda
from hmm_pos.smoothing.base import Smoothing
from hmm_pos.smoothing.good_turing import GoodTuring
from hmm_pos.smoothing.interpolation import Interpolation
from hmm_pos.smoothing.katz import Katz
from hmm_pos.smoothing.kneser_ney import KneserNey
from hmm_pos.smoothing.mle import MLE
from hmm_pos.smoothing.witten_bell import WittenBell

__all__ = [
    "MLE",
    "AddLambda",
    "GoodTuring",
    "Interpolation",
    "Katz",
    "KneserNey",
    "Smoothing",
    "WittenBell",
]
