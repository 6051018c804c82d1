"""The steps of training, in order: from a model's counts to all its tables and rescorers."""

from collections.abc import Callable, Iterable

from hmm_pos._util.progress import report
from hmm_pos.corpus.counts import Counts
from hmm_pos.options import Options
from hmm_pos.pipeline.train.build import with_hmm_tables, with_missing_tables
from hmm_pos.pipeline.train.dictionary_trial import useful_dictionary
from hmm_pos.pipeline.train.held_out import LEAST_SENTENCES, held_out_folds
from hmm_pos.pipeline.train.order_trial import with_best_order
from hmm_pos.pipeline.train.self_training import self_trained
from hmm_pos.pipeline.train.split_training import with_split_rescorers
from hmm_pos.pipeline.train.tag_training import with_tag_rescorers
from hmm_pos.storage.model_file import Model

_LEAST_TO_JUDGE = 100  # sentences; with fewer, the folds say too little of text or a dictionary


def learnt_model(
    model: Model,
    counts: Counts,
    options: Options,
    untagged: Callable[[Model], Iterable[list[str]]] | None = None,
    tries_dictionary: bool = False,
    tries_bigrams: bool = False,
) -> Model:
    """The model of `counts`. Rescorers that `model` has are trained further, not replaced.

    `untagged` gives the sentences of the untagged text, as a model splits it. With
    `tries_dictionary`, the model keeps its dictionary only as far as that helps. With
    `tries_bigrams`, it may come back with the order 2 among its options.
    """
    report("Estimating the model", 0.1)
    kept = counts.without_passages()
    model = with_missing_tables(model._replace(counts=kept, tables=None), counts, options)
    if not (options.rescore or untagged or tries_dictionary):
        return model
    least = _LEAST_TO_JUDGE if untagged or tries_dictionary else LEAST_SENTENCES
    folds = held_out_folds(model, counts, options, least)
    if tries_dictionary:
        report("Trying the dictionary", 0.6)
        dictionary = useful_dictionary(model, counts, options, folds)
        if dictionary is not model.dictionary:
            model = model._replace(dictionary=dictionary)
            return learnt_model(model, counts, options, untagged, tries_bigrams=tries_bigrams)
    if options.rescore and tries_bigrams:
        model, options, folds = with_best_order(model, options, folds)
    if options.rescore:
        report("Learning where sentences end", 0.65)
        model = with_split_rescorers(model, options, folds)
    if untagged:
        report("Learning from the untagged text", 0.75)
        with_text, folds = self_trained(model, kept, options, untagged(model), folds)
        if with_text is not kept:  # the tables for features, lemmas and splitting ignore the text
            retrained = with_hmm_tables(model, with_text, options)
            model = retrained._replace(counts=with_text, lazy_sets=model.lazy_sets)
    if options.rescore:
        report("Learning to rescore tags", 0.8)
        model = with_tag_rescorers(model, options, folds)
    return model
