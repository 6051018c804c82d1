"""Runs the estimators and gathers their results into tables."""

from collections.abc import Sequence
from itertools import chain
from typing import cast

import numpy as np

from hmm_pos._util.arrays import shares
from hmm_pos.estimation.bare_words import with_guessed_layers
from hmm_pos.estimation.contexts import Contexts
from hmm_pos.estimation.edge_tables import context_tables, trigram_tables
from hmm_pos.estimation.frequencies import Frequencies
from hmm_pos.estimation.grouping import lattice_states
from hmm_pos.estimation.lemmas import lemma_tables
from hmm_pos.estimation.listing import with_listed_tags
from hmm_pos.estimation.splitting import splitting_tables
from hmm_pos.estimation.strict import strict_tables
from hmm_pos.estimation.transitions import TransitionEstimator
from hmm_pos.estimation.vocabulary import Vocabulary
from hmm_pos.estimation.word_tables import word_tables
from hmm_pos.model.counts import Counts
from hmm_pos.model.extras import EXTRAS
from hmm_pos.model.file import Model
from hmm_pos.model.states import State
from hmm_pos.model.tables import Tables, check, typed
from hmm_pos.options import Options

_SUSPECT_TAG_COUNT = 100


def completed(model: Model, counts: Counts, options: Options) -> Model:
    """The model with whichever sets of tables it lacks, estimated from its counts."""
    if model.tables is None:
        model = with_lattice(model, counts, options)
    extras = dict(model.extras)
    if "features" not in extras:
        extras["features"] = _feature_tables(counts, options, model.groups) if model.groups else {}
    if "lemmas" not in extras:
        extras["lemmas"] = lemma_tables(counts, model.states)
    if "splitting" not in extras:
        extras["splitting"] = splitting_tables(counts)
    for name in extras.keys() - model.extras.keys():  # the counts may have come from a damaged file
        EXTRAS[name].check(cast(Tables, extras[name]), len(model.states))
    return model._replace(extras=extras)


def with_lattice(
    model: Model, counts: Counts, options: Options, draft: Counts | None = None
) -> Model:
    """The model with its main tables estimated anew, and no others."""
    _check_corpus(counts)
    n_xpos_sentences = sum(counts.tallies.get("xpos", {}).values())
    model = model._replace(tags_are_xpos=2 * n_xpos_sentences > counts.n_sentences)
    if options.strict:
        states, tables = strict_tables(counts, options.end_transition)
        return model._replace(states=states, groups=[], tables=tables, extras={})
    counts = with_guessed_layers(with_listed_tags(counts), options)
    coarse = lattice_states(counts)
    pooled = counts
    if len(set(coarse.values())) < len(coarse):
        pooled = counts.pooled(coarse)
    states, tables = build_tables(pooled, options, draft)
    groups = []
    if pooled is not counts:
        numbers = {state: i for i, state in enumerate(states)}
        states = Frequencies(counts).states
        groups = [numbers[coarse[state]] for state in states]
    return model._replace(states=states, groups=groups, tables=tables, extras={})


def _feature_tables(counts: Counts, options: Options, groups: list[int]) -> Tables:
    """From the corpus alone: other sources tell a word's tag, but not its features."""
    counts = with_guessed_layers(with_listed_tags(counts), options)
    counts = Counts.assemble(counts.words, counts.states, counts.tables, {})
    return build_tables(counts, options, groups=groups)[1]


def build_tables(
    counts: Counts, options: Options, draft: Counts | None = None, groups: Sequence[int] = ()
) -> tuple[list[State], Tables]:
    """The model's states, numbered as the tables number them, and the tables.

    A `draft` is a first tagging of untagged text, trusted only about each word's neighbours.
    With `groups`, the tables will only choose within those, and leave out what that never needs.
    """
    frequencies = Frequencies(counts)
    listed = (word for word, *_ in counts.tallies.get("listed", ()))
    vocabulary = Vocabulary(
        frequencies, options.respell, chain(listed, draft.words if draft else ())
    )
    contexts = Contexts(vocabulary, options.lexicalized)
    temperature = options.temperature_for(
        counts.n_tokens, counts.untagged.n_tokens if counts.untagged else 0
    )
    transitions = TransitionEstimator(frequencies, options, temperature)

    tables, trigram_rows = transitions.tables(first_row=1)
    tables |= trigram_tables(trigram_rows) | {"temperature": np.array([temperature])}
    tables |= context_tables(contexts, frequencies, options.context_weight / temperature)
    tables |= contexts.ending_tables()
    tables |= _state_tables(vocabulary, transitions)
    tables |= word_tables(counts, vocabulary, contexts, tables, options, draft, groups)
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
