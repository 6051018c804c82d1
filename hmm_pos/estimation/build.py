"""Runs the estimators and gathers their results into tables."""

from typing import cast

import numpy as np

from hmm_pos._util.arrays import Array, shares
from hmm_pos.estimation.companions import companion_rates, with_companions, with_siblings
from hmm_pos.estimation.contexts import Contexts
from hmm_pos.estimation.edge_tables import context_tables, trigram_tables
from hmm_pos.estimation.frequencies import Frequencies
from hmm_pos.estimation.grouping import lattice_states
from hmm_pos.estimation.guesser import guesser_tables
from hmm_pos.estimation.lemmas import lemma_tables
from hmm_pos.estimation.listing import Listing, with_listed_tags, within_tags
from hmm_pos.estimation.splitting import splitting_tables
from hmm_pos.estimation.transitions import TransitionEstimator
from hmm_pos.estimation.vocabulary import Vocabulary
from hmm_pos.estimation.word_states import WordStates
from hmm_pos.kernel.features import Features
from hmm_pos.kernel.guesser import Guesser
from hmm_pos.kernel.spelling import describe
from hmm_pos.kernel.words import all_traits
from hmm_pos.model.counts import Counts
from hmm_pos.model.extras import EXTRAS
from hmm_pos.model.file import Model
from hmm_pos.model.states import State
from hmm_pos.model.tables import Tables, check, typed
from hmm_pos.options import Options

_SUSPECT_TAG_COUNT = 100
# Where case is ignored, the small-letter spelling still counts for more than the others: most
# sentences without capitals were written so.
_OTHER_CASINGS = 0.6


def completed(model: Model, counts: Counts, options: Options) -> Model:
    """The model with whichever sets of tables it lacks, estimated from its counts."""
    if model.tables is None:
        model = _with_lattice(model, counts, options)
    extras = dict(model.extras)
    if "features" not in extras:
        extras["features"] = _feature_tables(counts, options) if model.groups else {}
    if "lemmas" not in extras:
        extras["lemmas"] = lemma_tables(counts, model.states)
    if "splitting" not in extras:
        extras["splitting"] = splitting_tables(counts)
    for name in extras.keys() - model.extras.keys():  # the counts may have come from a damaged file
        EXTRAS[name].check(cast(Tables, extras[name]), len(model.states))
    return model._replace(extras=extras)


def _with_lattice(model: Model, counts: Counts, options: Options) -> Model:
    _check_corpus(counts)
    counts = with_listed_tags(counts)
    coarse = lattice_states(counts)
    pooled = counts
    if len(set(coarse.values())) < len(coarse):
        pooled = Counts.assemble(counts.words, list(coarse.values()), counts.tables, counts.tallies)
    states, tables = build_tables(pooled, options)
    groups = []
    if pooled is not counts:
        numbers = {state: i for i, state in enumerate(states)}
        states = Frequencies(counts).states
        groups = [numbers[coarse[state]] for state in states]
    return model._replace(states=states, groups=groups, tables=tables, extras={})


def _feature_tables(counts: Counts, options: Options) -> Tables:
    """From the corpus alone: other sources tell a word's tag, but not its features."""
    counts = with_listed_tags(counts)
    return build_tables(Counts.assemble(counts.words, counts.states, counts.tables, {}), options)[1]


def build_tables(counts: Counts, options: Options) -> tuple[list[State], Tables]:
    """The model's states, numbered as the tables number them, and the tables."""
    frequencies = Frequencies(counts)
    listed = counts.tallies.get("listed", ())
    vocabulary = Vocabulary(frequencies, options.respell, (word for word, *_ in listed))
    contexts = Contexts(vocabulary, options.lexicalized)
    transitions = TransitionEstimator(frequencies, options)

    tables, trigram_rows = transitions.tables(first_row=1)
    tables |= trigram_tables(trigram_rows)
    tables |= context_tables(contexts, frequencies, options.context_weight / options.temperature)
    tables |= contexts.ending_tables()
    tables |= _state_tables(vocabulary, transitions)
    seen, limited = frequencies.word_states, np.zeros(len(vocabulary.words), bool)
    tables |= guesser_tables(options.unknown, vocabulary, seen, options.recase)
    if listed:
        listing = Listing(counts, vocabulary)
        seen = seen.plus(listing.hints(Guesser(typed(tables), options)))
        limited[listing.words] = True
        tables |= guesser_tables(options.unknown, vocabulary, seen, options.recase)
    tables |= _word_tables(vocabulary, seen, limited, contexts, typed(tables), options)
    tables = typed(tables)
    check(tables, len(frequencies.states))  # the counts may have come from a damaged file
    return frequencies.states, tables


def _check_corpus(counts: Counts) -> None:
    if counts.n_tokens == 0:
        raise ValueError(
            "no tagged sentences to train on; pass a list such as [[('a', 'DT'), ('cat', 'NN')]]"
        )
    if counts.n_tokens == len(counts.states) - 1 >= _SUSPECT_TAG_COUNT:
        raise ValueError(
            f"found {counts.n_tokens:,} different tags, one for every token; "
            "check that the tag column holds tags, not IDs"
        )


def _state_tables(vocabulary: Vocabulary, transitions: TransitionEstimator) -> Tables:
    frequencies = vocabulary.frequencies
    seen, size = frequencies.word_states, len(frequencies.states)
    symbols = transitions.symbols[seen.states, vocabulary.capitals[seen.words]]
    symbol_counts = np.bincount(symbols, seen.counts, transitions.size)
    class_counts = np.column_stack([symbol_counts[transitions.symbols], frequencies.state_counts])
    types = np.bincount(seen.states, shares(seen.words, seen.counts), size)
    return {
        "class_symbols": np.column_stack([transitions.symbols, transitions.commoner_symbols]),
        "class_log_counts": np.log(np.where(class_counts > 0, class_counts, 1)),
        "state_shares": types / types.sum(),
        "state_tags": frequencies.state_tags,
    }


def _word_tables(
    vocabulary: Vocabulary,
    counted: WordStates,
    limited: Array,
    contexts: Contexts,
    tables: Tables,
    options: Options,
) -> Tables:
    """The candidates of each known form, and then of each word with its case ignored.

    A word that is `limited` takes no tag beyond those that it is `counted` with.
    """
    guesser, features = Guesser(tables, options), Features(tables)
    frequencies = vocabulary.frequencies
    companions = companion_rates(frequencies.word_states, options.known_smoothing)

    def section(keys: Array, words: Array, own: WordStates, shut: Array, caseless: bool) -> Tables:
        spellings, seen = [vocabulary.spellings[word] for word in words.tolist()], own
        if options.known_smoothing:
            seen = with_companions(seen, companions)
            seen = with_siblings(seen, frequencies.states, options.known_smoothing)
        starts = np.searchsorted(seen.words, np.arange(len(words) + 1)).astype("i8")
        lengths, states, masses = guesser.choose_all(
            spellings, caseless, starts, seen.states.astype("i4"), seen.counts.astype("f4")
        )
        found = WordStates(np.repeat(np.arange(len(words)), lengths), states, masses)
        if shut.any():
            found = within_tags(found, own, shut, frequencies.state_tags)
        return {
            "word_keys": keys,
            "word_lengths": np.bincount(found.words, minlength=len(words)),
            "word_traits": all_traits(features, spellings),
            "candidate_states": found.states,
            "candidate_log_masses": np.log(np.maximum(found.counts, 1e-30)),
            "candidate_contexts": contexts.ids(words[found.words], found.states),
        }

    forms, words, seen = vocabulary.cased(counted)
    cased = section(describe(forms)[0], words, seen, limited[words], False)
    if not options.recase:
        return cased
    words, seen = vocabulary.caseless(counted, _OTHER_CASINGS)
    keys = vocabulary.caseless_keys[words]
    caseless = section(keys, words, seen, np.isin(keys, vocabulary.caseless_keys[limited]), True)
    return {name: np.concatenate([cased[name], caseless[name]]) for name in cased}
