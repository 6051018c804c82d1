"""Whether a model with many states needs its trigrams, as held-out passages show.

With hundreds of states, few trigrams are seen, and the rescorer makes up for most of those. A
search of bigrams is much faster.
"""

from dataclasses import replace

import numpy as np

from hmm_pos.options import Options
from hmm_pos.pipeline.train.held_out import Fold, right_words
from hmm_pos.smoothing import WittenBell
from hmm_pos.storage.model_file import Model
from hmm_pos.tag.emissions.estimate import pruned_harder
from hmm_pos.tag.tables import MANY_STATES
from hmm_pos.tag.transitions.estimate import without_trigrams

_LEAST_GAIN = 0.02  # the share of the bigrams' errors that trigrams must mend


def with_best_order(
    model: Model, options: Options, folds: list[Fold]
) -> tuple[Model, Options, list[Fold]]:
    """The three arguments, changed to a bigram model's if the trigrams add too little."""
    is_simple = len(model.states) <= MANY_STATES or bool(model.groups)
    if is_simple or not folds or type(options.smoothing) is not WittenBell:
        return model, options, folds
    bigram = replace(options, order=2)
    trial = [fold._replace(first_pass=_as_bigrams(fold.first_pass, bigram)) for fold in folds]
    by_trigrams = np.count_nonzero(~right_words(folds, options))
    by_bigrams = np.count_nonzero(~right_words(trial, bigram))
    if by_trigrams < (1 - _LEAST_GAIN) * by_bigrams:
        return model, options, folds
    return _as_bigrams(model, bigram), bigram, trial


def _as_bigrams(model: Model, options: Options) -> Model:
    assert model.tables is not None
    tables = pruned_harder(without_trigrams(model.tables), options)
    return model._replace(options=options.to_json(), tables=tables)
