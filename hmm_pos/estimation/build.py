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
        extras["features"] = build_tables(counts, options)[1] if model.groups else {}
    if "splitting" not in extras:
        extras["splitting"] = splitting_tables(counts)
    for name in extras.keys() - model.extras.keys():  # the counts may have come from a damaged file
        EXTRAS[name].check(cast(Tables, extras[name]), len(model.states))
    return model._replace(extras=extras)


def _with_lattice(model: Model, counts: Counts, options: Options) -> Model:
    _check_corpus(counts)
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


def build_tables(counts: Counts, options: Options) -> tuple[list[State], Tables]:
    """The model's states, numbered as the tables number them, and the tables."""
    frequencies = Frequencies(counts)
    vocabulary = Vocabulary(frequencies, options.respell)
    contexts = Contexts(vocabulary, options.lexicalized)
    transitions = TransitionEstimator(frequencies, options)

    tables, trigram_rows = transitions.tables(first_row=1)
    tables |= trigram_tables(trigram_rows)
    tables |= context_tables(contexts, frequencies, options.context_weight / options.temperature)
    tables |= contexts.ending_tables()
    tables |= _state_tables(vocabulary, transitions)
    tables |= guesser_tables(options.unknown, vocabulary, options.recase)
    tables |= _word_tables(vocabulary, contexts, typed(tables), options)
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
    vocabulary: Vocabulary, contexts: Contexts, tables: Tables, options: Options
) -> Tables:
    """The candidates of each known form, and then of each word with its case ignored."""
    guesser, features = Guesser(tables, options), Features(tables)
    companions = companion_rates(vocabulary.frequencies.word_states, options.known_smoothing)

    def section(keys: Array, words: Array, seen: WordStates, caseless: bool) -> Tables:
        spellings = [vocabulary.spellings[word] for word in words.tolist()]
        if options.known_smoothing:
            seen = with_companions(seen, companions)
            seen = with_siblings(seen, vocabulary.frequencies.states, options.known_smoothing)
        starts = np.searchsorted(seen.words, np.arange(len(words) + 1)).astype("i8")
        lengths, states, masses = guesser.choose_all(
            spellings, caseless, starts, seen.states.astype("i4"), seen.counts.astype("f4")
        )
        return {
            "word_keys": keys,
            "word_lengths": lengths,
            "word_traits": all_traits(features, spellings),
            "candidate_states": states,
            "candidate_log_masses": np.log(np.maximum(masses, 1e-30)),
            "candidate_contexts": contexts.ids(np.repeat(words, lengths), states),
        }

    forms, words, seen = vocabulary.cased
    cased = section(describe(forms)[0], words, seen, False)
    if not options.recase:
        return cased
    words, seen = vocabulary.caseless(_OTHER_CASINGS)
    caseless = section(vocabulary.caseless_keys[words], words, seen, True)
    return {name: np.concatenate([cased[name], caseless[name]]) for name in cased}
