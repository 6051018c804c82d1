"""A fast, accurate trigram HMM part-of-speech tagger.

Names are imported on first use, because every spaCy pipeline imports this module.
"""

from importlib import import_module
from pkgutil import extend_path
from typing import TYPE_CHECKING

# After `pip install .`, the checkout would otherwise hide the compiled modules.
__path__ = extend_path(__path__, __name__)
__version__ = "0.3.0"

if TYPE_CHECKING:
    from hmm_pos.annotation.table import Annotation as Annotation
    from hmm_pos.english import pos_tag as pos_tag
    from hmm_pos.english import pos_tag_sents as pos_tag_sents
    from hmm_pos.evaluation import Evaluation as Evaluation
    from hmm_pos.evaluation import RawEvaluation as RawEvaluation
    from hmm_pos.evaluation import cross_validate as cross_validate
    from hmm_pos.evaluation import evaluate as evaluate
    from hmm_pos.evaluation import evaluate_raw as evaluate_raw
    from hmm_pos.formats import FormatError as FormatError
    from hmm_pos.formats.corpus import read_corpus as read_corpus
    from hmm_pos.formats.lexicon import read_lexicon as read_lexicon
    from hmm_pos.kernel.possible import ImpossibleSentenceError as ImpossibleSentenceError
    from hmm_pos.language_model import NgramModel as NgramModel
    from hmm_pos.model.container import ModelFileError as ModelFileError
    from hmm_pos.model.counts import Counts as Counts
    from hmm_pos.model.states import Token as Token
    from hmm_pos.options import PRESETS as PRESETS
    from hmm_pos.options import Options as Options
    from hmm_pos.review.errors import likely_errors as likely_errors
    from hmm_pos.review.sentences import worth_correcting as worth_correcting
    from hmm_pos.smoothing import MLE as MLE
    from hmm_pos.smoothing import AddLambda as AddLambda
    from hmm_pos.smoothing import GoodTuring as GoodTuring
    from hmm_pos.smoothing import Interpolation as Interpolation
    from hmm_pos.smoothing import Katz as Katz
    from hmm_pos.smoothing import KneserNey as KneserNey
    from hmm_pos.smoothing import WittenBell as WittenBell
    from hmm_pos.tagger import Tagger as Tagger
    from hmm_pos.tagger import load as load
    from hmm_pos.textbook import baum_welch as baum_welch
    from hmm_pos.textbook import from_probabilities as from_probabilities
    from hmm_pos.training import train as train
    from hmm_pos.unknown import GoodTuringSuffix as GoodTuringSuffix
    from hmm_pos.unknown import GoodTuringUnknown as GoodTuringUnknown
    from hmm_pos.unknown import LogLinear as LogLinear
    from hmm_pos.unknown import Suffix as Suffix
    from hmm_pos.unknown import Weischedel as Weischedel

_EXPORTS = {
    "annotation.table": "Annotation",
    "model.counts": "Counts",
    "english": "pos_tag pos_tag_sents",
    "evaluation": "Evaluation RawEvaluation cross_validate evaluate evaluate_raw",
    "formats": "FormatError",
    "formats.corpus": "read_corpus",
    "formats.lexicon": "read_lexicon",
    "kernel.possible": "ImpossibleSentenceError",
    "language_model": "NgramModel",
    "model.container": "ModelFileError",
    "model.states": "Token",
    "options": "Options PRESETS",
    "review.errors": "likely_errors",
    "review.sentences": "worth_correcting",
    "smoothing": "AddLambda GoodTuring Interpolation Katz KneserNey MLE WittenBell",
    "tagger": "Tagger load",
    "textbook": "baum_welch from_probabilities",
    "training": "train",
    "unknown": "GoodTuringSuffix GoodTuringUnknown LogLinear Suffix Weischedel",
}
_MODULES = {name: module for module, names in _EXPORTS.items() for name in names.split()}


def __dir__() -> list[str]:
    return sorted({*globals(), *_MODULES})


if not TYPE_CHECKING:
    __all__ = sorted(_MODULES)

    def __getattr__(name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module 'hmm_pos' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"hmm_pos.{_MODULES[name]}"), name)
        return value
