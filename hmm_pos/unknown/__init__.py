"""Methods for words that training never saw.

In training, a corpus's rare words come in, and a weight for each spelling feature and state goes
out. Start at `base`, which `classical` and `log_linear` implement. In tagging, `guesser.pyx` adds
up the weights of a word's `features` to guess its states.
"""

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
