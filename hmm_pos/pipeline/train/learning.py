"""The steps of training, in order: from a model's counts to all its tables and rescorers.

Three steps are trials. They keep a dictionary, trigrams or untagged text only if that helps with
held-out passages.
"""

import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.progress import report, warn
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts, Tally
from hmm_pos.corpus.states import State
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.lemmatize.estimate import lemma_tables
from hmm_pos.lemmatize.lemmatizer import Lemmatizer
from hmm_pos.options import Options
from hmm_pos.pipeline.train.build import with_hmm_tables, with_missing_tables
from hmm_pos.pipeline.train.held_out import LEAST_SENTENCES, Fold, first_pass, held_out_folds
from hmm_pos.pipeline.train.self_training import UntaggedText
from hmm_pos.pipeline.train.split_training import with_split_rescorers
from hmm_pos.pipeline.train.tag_training import with_tag_rescorers
from hmm_pos.smoothing import WittenBell
from hmm_pos.storage.model_file import Model
from hmm_pos.tag.emissions.estimate import pruned_harder
from hmm_pos.tag.tables import MANY_STATES
from hmm_pos.tag.transitions import without_trigrams

_LEAST_TO_JUDGE = 100  # sentences; with fewer, the folds say too little of text or a dictionary
# A gain is clear if it is this many standard deviations of chance.
_DICTIONARY_DEVIATIONS, _UNTAGGED_DEVIATIONS = 2.0, 1.0
# A dictionary with fewer entries, and with fewer of the corpus's words, cannot be judged.
_LEAST_ENTRIES, _LEAST_WORDS = 2000, 50
_LEAST_SHARE = 0.2  # a dictionary of the corpus's language has at least this share of its words
_LEAST_TRIGRAM_GAIN = 0.02  # the share of the bigrams' errors that trigrams must mend
_TRUSTS = 0.3, 1.0  # the shares of the untagged text that are tried, besides none
# A fold's first pass has less tagged text than the model, and no rescorer, so it gains more from
# untagged text. Text that mends less than this share of its errors does not help the model.
_LEAST_UNTAGGED_GAIN = 0.03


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
    blank = model._replace(counts=counts.without_passages(), tables=None)
    model = with_missing_tables(blank, counts, options)
    if not (options.rescore or untagged or tries_dictionary):
        return model
    least = _LEAST_TO_JUDGE if untagged or tries_dictionary else LEAST_SENTENCES
    training = _Training(model, counts, options, held_out_folds(model, counts, options, least))
    if tries_dictionary:
        report("Trying the dictionary", 0.6)
        if (dictionary := training.useful_dictionary()) is not model.dictionary:
            model = model._replace(dictionary=dictionary)
            return learnt_model(model, counts, options, untagged, tries_bigrams=tries_bigrams)
    if options.rescore and tries_bigrams:
        training.try_bigrams()
    if options.rescore:
        report("Learning where sentences end", 0.65)
        training.model = with_split_rescorers(training.model, training.options, training.folds)
    if untagged:
        report("Learning from the untagged text", 0.75)
        with tempfile.TemporaryFile() as file:
            training.try_untagged(UntaggedText(file, untagged(training.model), training.options))
    if options.rescore:
        report("Learning to rescore tags", 0.8)
        training.model = with_tag_rescorers(training.model, training.options, training.folds)
    return training.model


@dataclass
class _Training:
    """A model in training. A trial that changes the model changes its folds in the same way."""

    model: Model
    counts: Counts
    options: Options
    folds: list[Fold]

    def useful_dictionary(self) -> Tables:
        """The model's dictionary if it helps; a copy that the guesser ignores; or else nothing."""
        dictionary, words = self.model.dictionary, self.counts.words
        n_found = sum(map(bool, map(Dictionary(dictionary).lemma_of, words)))
        for_lemmas = dictionary | {"dictionary_guesses": np.zeros(1, "u1")}
        if len(dictionary["dictionary_lemmas"]) < _LEAST_ENTRIES and n_found < _LEAST_WORDS:
            return for_lemmas
        helps_lemmas, helps_tags = n_found >= _LEAST_SHARE * len(words), False
        if self.folds:
            fold = self.folds[0]  # the second fold would double the time
            if "lemmas" in fold.other_counts.tallies:
                before, after = _right_lemmas(fold, {}), _right_lemmas(fold, dictionary)
                helps_lemmas = _is_clear_gain(before, after, _DICTIONARY_DEVIATIONS)
            bare = first_pass(self.model._replace(dictionary={}), fold.other_counts, self.options)
            before = _right_words([fold._replace(first_pass=bare)], self.options)
            after = _right_words([fold], self.options)
            deviations = 0 if helps_lemmas else _DICTIONARY_DEVIATIONS
            helps_tags = _is_clear_gain(before, after, deviations)
        if helps_tags or helps_lemmas:
            return dictionary if helps_tags else for_lemmas
        warn(
            f"the dictionary is not used, and not stored: it has {n_found:,} of the corpus's "
            f"{len(words):,} words, and does not help with them; check its language"
        )
        return {}

    def try_bigrams(self) -> None:
        """Drop the trigrams if they add too little, as a search of bigrams is much faster.

        With hundreds of states, few trigrams are seen, and the rescorer makes up for most of those.
        """
        is_simple = len(self.model.states) <= MANY_STATES or bool(self.model.groups)
        if is_simple or not self.folds or type(self.options.smoothing) is not WittenBell:
            return
        bigram = replace(self.options, order=2)

        def as_bigrams(model: Model) -> Model:
            assert model.tables is not None
            tables = pruned_harder(without_trigrams(model.tables), bigram)
            return model._replace(options=bigram.to_json(), tables=tables)

        trial = [fold._replace(first_pass=as_bigrams(fold.first_pass)) for fold in self.folds]
        by_trigrams = np.count_nonzero(~_right_words(self.folds, self.options))
        by_bigrams = np.count_nonzero(~_right_words(trial, bigram))
        if by_trigrams >= (1 - _LEAST_TRIGRAM_GAIN) * by_bigrams:
            self.model, self.options, self.folds = as_bigrams(self.model), bigram, trial

    def try_untagged(self, text: UntaggedText) -> None:
        """Trust the text as far as it helps on the folds, or in full if there are none."""
        if not text.n_chunks:
            return
        trust = self._best_trust(text) if self.folds else 1
        if trust == 0:
            warn(
                "the untagged text is not used, and not stored: it did not help to tag held-out "
                "passages of the corpus"
            )
            return
        counts = self.counts.with_untagged(text.counted(self.model, self.counts), trust)
        retrained = with_hmm_tables(self.model, counts, self.options)
        # The tables for features, lemmas and splitting ignore the text.
        self.model = retrained._replace(counts=counts, lazy_sets=self.model.lazy_sets)

    def _best_trust(self, text: UntaggedText) -> float:
        """More trust must bring a clear gain. The folds are left with the best."""
        guessed = [(fold, text.counted(fold.first_pass, fold.other_counts)) for fold in self.folds]
        best, was_right = 0.0, _right_words(self.folds, self.options)
        least_accuracy = was_right.mean() + _LEAST_UNTAGGED_GAIN * (1 - was_right.mean())
        for trust in _TRUSTS:
            trial = []
            for fold, text_counts in guessed:
                counts = fold.other_counts.with_untagged(text_counts, trust)
                trial.append(fold._replace(first_pass=first_pass(self.model, counts, self.options)))
            is_right = _right_words(trial, self.options)
            is_clear = _is_clear_gain(was_right, is_right, _UNTAGGED_DEVIATIONS)
            if is_clear and is_right.mean() > least_accuracy:
                best, was_right, self.folds = trust, is_right, trial
        return best


def _right_words(folds: list[Fold], options: Options) -> Array:
    """For each word of the folds: whether the first pass gives it the corpus's tag and features."""
    is_right = []
    for fold in folds:
        for number, gold in zip(fold.tagged(options).tolist(), fold.gold_states, strict=True):
            state = fold.first_pass.states[number]
            is_right.append(state == gold if gold.upos else state.tag == gold.tag)
    return np.array(is_right)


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


def _is_clear_gain(was_right: Array, is_right: Array, deviations: float) -> bool:
    """Whether more is right now, by more than so many standard deviations of chance."""
    gain, n_changed = is_right.sum() - was_right.sum(), (is_right != was_right).sum()
    return bool(gain > deviations * n_changed**0.5)
