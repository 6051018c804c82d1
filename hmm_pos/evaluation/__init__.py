"""Scoring a tagger against a gold corpus: on its words, or from its raw text."""

from hmm_pos.evaluation.folds import cross_validate
from hmm_pos.evaluation.raw import RawEvaluation, evaluate_raw
from hmm_pos.evaluation.tags import Evaluation, evaluate

__all__ = ["Evaluation", "RawEvaluation", "cross_validate", "evaluate", "evaluate_raw"]
