"""Methods for words that training never saw.

In training, a corpus's rare words come in, and a weight for each spelling feature and state goes
out. Start at `base`, which `classical` and `log_linear` implement. In tagging, `guesser.pyx` adds
up the weights of a word's `features` to guess its states.
"""

from hmm_pos.unknown.base import UnknownWords as UnknownWords
from hmm_pos.unknown.classical import GoodTuringSuffix as GoodTuringSuffix
from hmm_pos.unknown.classical import GoodTuringUnknown as GoodTuringUnknown
from hmm_pos.unknown.classical import Suffix as Suffix
from hmm_pos.unknown.classical import Weischedel as Weischedel
from hmm_pos.unknown.log_linear import LogLinear as LogLinear
