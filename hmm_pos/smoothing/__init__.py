"""Smoothing for n-grams of tags or of words.

The counts of each order come in (`ngrams.NgramLevel`), and probabilities with back-off weights go
out (`ngrams.Estimate`). Start at `base`, and then at `discounting.WittenBell`, the default.
"""

from hmm_pos.smoothing.base import Smoothing as Smoothing
from hmm_pos.smoothing.discounting import MLE as MLE
from hmm_pos.smoothing.discounting import AddLambda as AddLambda
from hmm_pos.smoothing.discounting import GoodTuring as GoodTuring
from hmm_pos.smoothing.discounting import Katz as Katz
from hmm_pos.smoothing.discounting import KneserNey as KneserNey
from hmm_pos.smoothing.discounting import WittenBell as WittenBell
from hmm_pos.smoothing.interpolation import Interpolation as Interpolation
