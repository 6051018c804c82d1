"""Whether a dictionary helps the lemmatiser and the guesser, as held-out passages show."""

import logging

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.corpus.states import State
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.lemmatize.estimate import lemma_tables
from hmm_pos.lemmatize.lemmatizer import Lemmatizer
from hmm_pos.options import Options
from hmm_pos.pipeline.train.held_out import Fold, first_pass, is_clear_gain, right_words
from hmm_pos.storage.model_file import Model

_DEVIATIONS = 2.0  # a gain is clear if it is this many standard deviations of chance
# A dictionary with fewer entries, and with fewer of the corpus's words, cannot be judged.
_LEAST_ENTRIES, _LEAST_WORDS = 2000, 50
_LEAST_SHARE = 0.2  # a dictionary of the corpus's language has at least this share of its words


def useful_dictionary(model: Model, counts: Counts, options: Options, folds: list[Fold]) -> Tables:
    """The model's dictionary if it helps; a copy that the guesser ignores; or else nothing."""
    dictionary = model.dictionary
    lookup = Dictionary(dictionary)
    n_words = sum(bool(lookup.lemma_of(word)) for word in counts.words)
    for_lemmas = dictionary | {"dictionary_guesses": np.zeros(1, "u1")}
    if len(dictionary["dictionary_lemmas"]) < _LEAST_ENTRIES and n_words < _LEAST_WORDS:
        return for_lemmas
    helps_lemmas, helps_tags = n_words >= _LEAST_SHARE * len(counts.words), False
    if folds:
        fold = folds[0]  # the second fold would double the time
        bare = first_pass(model._replace(dictionary={}), fold.other_counts, options)
        before = right_words([fold._replace(first_pass=bare)], options)
        after = right_words([fold], options)
        if "lemmas" in fold.other_counts.tallies:
            was_right, is_right = _right_lemmas(fold, {}), _right_lemmas(fold, dictionary)
            helps_lemmas = is_clear_gain(was_right, is_right, _DEVIATIONS)
        helps_tags = is_clear_gain(before, after, 0 if helps_lemmas else _DEVIATIONS)
    if helps_tags or helps_lemmas:
        return dictionary if helps_tags else for_lemmas
    logging.getLogger("hmm_pos").warning(
        f"the dictionary is not used, and not stored: it has {n_words:,} of the corpus's "
        f"{len(counts.words):,} words, and does not help with them; check its language"
    )
    return {}


def _right_lemmas(fold: Fold, dictionary: Tables) -> Array:
    """For each distinct word and state of a fold: whether it gets the corpus's lemma."""
    states = fold.first_pass.states
    tables = lemma_tables(fold.other_counts, states, dictionary)
    numbers = {state: i for i, state in enumerate(states)}
    held_out = Counts(fold.sentences, sample=False).tallies.get("lemmas", Tally())
    if not tables:
        return np.zeros(len(held_out), bool)
    lemmatize = Lemmatizer(tables | dictionary).lemmatize
    found = [lemmatize(word, numbers.get(State(*layers), 0)) for word, *layers, _ in held_out]
    return np.array([lemma == key[-1] for lemma, key in zip(found, held_out, strict=True)])
