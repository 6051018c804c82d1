"""The tables of a strict model: a bigram HMM of relative frequencies, whose zeros stay zeros.

Nothing backs off, so every pair of states has a cell of its own, and a score is the log of one
probability, rounded once.
"""

import numpy as np

from hmm_pos._util.arrays import unpack
from hmm_pos._util.tables import Tables
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import State
from hmm_pos.tag.emissions.word_tables import all_traits
from hmm_pos.tag.states.frequencies import Frequencies
from hmm_pos.tag.tables import CLASSES, SCHEMA, check, with_schema_types
from hmm_pos.text.spelling import describe
from hmm_pos.unknown import features

IMPOSSIBLE = -1e30  # the log of 0: finite, so that no search meets a NaN


def strict_tables(counts: Counts, end_transition: bool) -> tuple[list[State], Tables]:
    """The model's states, numbered as the tables number them, and the tables."""
    if "listed" in counts.tallies:
        raise ValueError("a strict model knows only its corpus; leave out strict or the word list")
    frequencies = Frequencies(counts)
    size = len(frequencies.states)
    sizes = {"state": size, "symbol": size, "context": CLASSES * size, "row": 1, "scalar": 1}
    # The arrays that a strict model has no use for stay 0: back-offs, trigrams, contexts, and the
    # mass of a tag that a word never had.
    tables = {
        name: np.zeros((sizes.get(axis, 0), *([width] if width else [])), dtype)
        for name, (dtype, axis, width, *_) in SCHEMA.items()
    }
    tables |= {
        "temperature": np.ones(1),
        "class_symbols": np.repeat(np.arange(size), 3).reshape(size, 3),
        "state_tags": frequencies.state_tags,
        # The guesser is asked only about words in the lexicon, and favours no state.
        "template": np.array([features.ENDINGS, 0]),
        "guess_states": np.arange(1, size),
        "unknown_bias": np.zeros(size - 1),
        "unknown_mass": np.ones(1),
    }
    tables = with_schema_types(tables | _transition_tables(frequencies, end_transition))
    tables |= with_schema_types(_emission_tables(frequencies, tables))
    check(tables, size)
    return frequencies.states, tables


def _transition_tables(frequencies: Frequencies, end_transition: bool) -> Tables:
    size = len(frequencies.states)
    _, previous, following = unpack(frequencies.trigrams.keys)
    pairs = np.zeros((size, size))
    np.add.at(pairs, (previous // 2, following // 2), frequencies.trigrams.counts)
    pairs[:, 0] *= end_transition
    rows, columns = np.nonzero(pairs)
    values = np.full((size, size), IMPOSSIBLE)
    values[rows, columns] = np.log(pairs[rows, columns]) - np.log(pairs.sum(axis=1)[rows])
    return {
        "pair_offsets": size * np.arange(size),
        "pair_lengths": np.full(size, size),
        "pair_columns": np.tile(np.arange(size), size),
        "pair_values": values.ravel(),
        "pair_rows": np.zeros(size * size),
    }


def _emission_tables(frequencies: Frequencies, tables: Tables) -> Tables:
    words, states, counts = frequencies.word_states
    likeliest_first = np.lexsort((-counts, words))
    # Counts are divided by the largest state count. In a model from given tables every state's
    # count then becomes 1, whose log adds no rounding error.
    log_unit = np.log(frequencies.state_counts.max())
    log_counts = np.concatenate([[0], np.log(frequencies.state_counts[1:]) - log_unit])
    return {
        "class_log_counts": np.repeat(log_counts, 3).reshape(-1, 3),
        "word_keys": describe(frequencies.words)[0],
        "word_lengths": np.bincount(words),
        "word_traits": all_traits(features.SpellingFeatures(tables), frequencies.words),
        "candidate_states": states[likeliest_first],
        "candidate_log_masses": np.log(counts[likeliest_first]) - log_unit,
        "candidate_contexts": np.zeros(len(words)),
    }
