# The public names. `__init__.py` reads this list too, and imports each name on first use.

from hmm_pos._util.errors import FormatError as FormatError
from hmm_pos.annotation.table import Annotation as Annotation
from hmm_pos.catalogue.languages import languages as languages
from hmm_pos.corpora import read_corpus as read_corpus
from hmm_pos.corpus.counts import Counts as Counts
from hmm_pos.corpus.meanings import describe as describe
from hmm_pos.corpus.states import Token as Token
from hmm_pos.drop_in.tagging import pos_tag as pos_tag
from hmm_pos.drop_in.tagging import pos_tag_sents as pos_tag_sents
from hmm_pos.drop_in.tokenizing import sent_tokenize as sent_tokenize
from hmm_pos.drop_in.tokenizing import word_tokenize as word_tokenize
from hmm_pos.evaluation import Evaluation as Evaluation
from hmm_pos.evaluation import RawEvaluation as RawEvaluation
from hmm_pos.evaluation import cross_validate as cross_validate
from hmm_pos.evaluation import evaluate as evaluate
from hmm_pos.evaluation import evaluate_raw as evaluate_raw
from hmm_pos.formats.corpus import corpus_files as corpus_files
from hmm_pos.formats.lexicon import read_lexicon as read_lexicon
from hmm_pos.language_model import NgramModel as NgramModel
from hmm_pos.loading import load as load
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
from hmm_pos.storage.container import ModelFileError as ModelFileError
from hmm_pos.streaming.api import tag_files as tag_files
from hmm_pos.streaming.job import TaggingReport as TaggingReport
from hmm_pos.tag.decoding.zero_probability import ImpossibleSentenceError as ImpossibleSentenceError
from hmm_pos.tagger import Tagger as Tagger
from hmm_pos.textbook.models import baum_welch as baum_welch
from hmm_pos.textbook.models import from_probabilities as from_probabilities
from hmm_pos.training import train as train
from hmm_pos.unknown import GoodTuringSuffix as GoodTuringSuffix
from hmm_pos.unknown import GoodTuringUnknown as GoodTuringUnknown
from hmm_pos.unknown import LogLinear as LogLinear
from hmm_pos.unknown import Suffix as Suffix
from hmm_pos.unknown import Weischedel as Weischedel

__version__: str
