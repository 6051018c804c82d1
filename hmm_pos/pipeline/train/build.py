"""Runs each stage's estimator on the counts, and gathers the tables into a `Model`.

Start at `with_missing_tables`. The *lazy sets* are the tables for splitting, morphology and lemmas,
which a loaded model unpacks only on first use.
"""

from collections.abc import Mapping
from typing import cast

from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.lemmatize.estimate import lemma_tables
from hmm_pos.options import Options
from hmm_pos.split.train.estimate import splitting_tables
from hmm_pos.storage.model_file import MORPHOLOGY, Model, check_lazy
from hmm_pos.tag.emissions.bare_words import with_guessed_layers
from hmm_pos.tag.emissions.from_word_list import with_default_words, with_listed_tags
from hmm_pos.tag.estimate import build_tables
from hmm_pos.tag.states.feature_selection import lattice_states
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.strict import strict_tables

_SUSPECT_TAG_COUNT = 100


def with_missing_tables(model: Model, counts: Counts, options: Options) -> Model:
    """The model with whichever sets of tables it lacks, estimated from its counts."""
    if model.tables is None or (model.groups and MORPHOLOGY not in model.lazy_sets):
        model = with_hmm_tables(model, counts, options, morphology=True)
    lazy_sets = dict(model.lazy_sets)
    lazy_sets.setdefault(MORPHOLOGY, {})
    if "lemmas" not in lazy_sets:
        lazy_sets["lemmas"] = lemma_tables(counts, model.states, model.dictionary, model.groups)
    if "splitting" not in lazy_sets:
        lazy_sets["splitting"] = splitting_tables(counts)
    # The counts may have come from a damaged file.
    for name in lazy_sets.keys() - model.lazy_sets.keys():
        check_lazy(name, cast(Tables, lazy_sets[name]), len(model.states))
    return model._replace(lazy_sets=lazy_sets)


def with_hmm_tables(
    model: Model,
    counts: Counts,
    options: Options,
    draft: Counts | None = None,
    morphology: bool = False,
    grouping: Mapping[State, State] | None = None,
) -> Model:
    """The model with its HMM estimated anew, and without its lazy sets of tables.

    If some features leave the lattice, `morphology` also estimates the second HMM, which chooses
    them. A `grouping` says which features leave, in place of `lattice_states`. `build_tables`
    explains `draft`.
    """
    _check_corpus(counts)
    n_xpos_sentences = sum(counts.tallies.get("xpos", {}).values())
    model = model._replace(tags_are_xpos=2 * n_xpos_sentences > counts.n_sentences)
    if options.strict:
        states, tables = strict_tables(counts, options.end_transition)
        return model._replace(states=states, groups=[], tables=tables, lazy_sets={})
    counts = with_default_words(counts) if options.respell else counts
    counts = with_guessed_layers(with_listed_tags(counts), options)
    if grouping is None:
        grouping = lattice_states(counts)
    coarse = {state: grouping.get(state, state) for state in counts.states}
    if len(set(coarse.values())) == len(coarse):
        states, tables = build_tables(counts, options, model.dictionary, draft)
        return model._replace(states=states, groups=[], tables=tables, lazy_sets={})
    searched, tables = build_tables(counts.pooled(coarse), options, model.dictionary, draft)
    numbers, states = {state: i for i, state in enumerate(searched)}, Frequencies(counts).states
    groups = [numbers[coarse[state]] for state in states]
    model = model._replace(states=states, groups=groups, tables=tables, lazy_sets={})
    if morphology:  # from the corpus alone: other sources give a word's tag, but not its features
        corpus = Counts.assemble(counts.words, counts.states, counts.tables, {})
        _, tables = build_tables(corpus, options, model.dictionary, groups=groups)
        model.lazy_sets[MORPHOLOGY] = tables
    return model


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
