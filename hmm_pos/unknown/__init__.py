"""Methods for words that training never saw."""

from hmm_pos.unknown.base import UnknownWords
from hmm_pos.unknown.classical import GoodTuringSuffix, GoodTuringUnknown, Suffix, Weischedel
from hmm_pos.unknown.log_linear import LogLinear

__all__ = [
    "GoodTuringSuffix",
    "GoodTuringUnknown",
    "LogLinear",
    "Suffix",
    "UnknownWords",
    "Weischedel",
]
