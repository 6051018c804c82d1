"""The read-only arrays that the HMM runs on, and the check that makes them safe to index.

Sparse tables are ragged: a `_lengths` array says how many entries each row has, and the entries
of all rows lie end to end. Scores are natural logs with their weights already applied.
"""

import numpy as np

from hmm_pos._util.tables import Schema, Spec, Tables, check_schema, require, typed, within
from hmm_pos.unknown.features import MAX_ENDING, MAX_EXTENSIONS

# Raise this whenever an estimator, a feature or this layout changes: tables of another version
# are then rebuilt from the counts as the model loads.
VERSION = 5


# Each state has this many classes of word: SMALL, CAPITAL or HIDDEN, each frequent or not.
CLASSES = 6
MANY_STATES = 256  # a search among more states than this is slow
CONTEXT_WIDTH = 255  # a context tells this many neighbouring states apart; the last is all others
# A state with this share of its group's word types is the default for the group's rare words.
DEFAULT_STATE_SHARE = 0.9
_SCORES = -1e4, 1e4

SCHEMA: Schema = {
    "temperature": Spec("f8", "scalar", values=(0.25, 100)),
    # By state, and then by the word's case (SMALL, CAPITAL or HIDDEN): the transition symbol, and
    # the log of its count.
    "class_symbols": Spec("u2", "state", 3, values=(0, "symbol")),
    "class_log_counts": Spec("f4", "state", 3, values=_SCORES),
    "state_shares": Spec("f4", "state", values=(0, 1)),  # each state's share of the word types
    "state_tags": Spec("u2", "state", values=(0, "state")),
    # Transitions: the unigram score of a symbol, its back-off as a context, and its bigrams,
    # each with the row of the trigrams that continue it.
    "symbol_scores": Spec("f4", "symbol", values=_SCORES),
    "symbol_backoffs": Spec("f4", "symbol", values=_SCORES),
    "pair_offsets": Spec("i4", "symbol"),
    "pair_lengths": Spec("u2", "symbol", sums_to="pair"),
    "pair_columns": Spec("u2", "pair", values=(0, "symbol")),
    "pair_values": Spec("f4", "pair", values=(-2e30, 1e4)),  # a strict model's zeros are -1e30
    "pair_rows": Spec("i4", "pair", values=(0, "row")),
    # Rows of trigrams, row 0 being empty. Offsets say where each lies once all are interleaved.
    "row_offsets": Spec("i4", "row"),
    "row_lengths": Spec("u2", "row", sums_to="cell"),
    "row_backoffs": Spec("f4", "row", values=_SCORES),
    "row_columns": Spec("u2", "cell", values=(0, "symbol")),
    "row_values": Spec("f4", "cell", values=_SCORES),
    # Contexts: first those of the classes, then those of words and endings. Each has a sparse row
    # for the previous state and one for the next. A row has a negated back-off weight and
    # corrections to add to it, both in multiples of `context_step`.
    "context_step": Spec("f4", "scalar", values=(0, 1)),
    "context_backoffs": Spec("u1", "context", 2),
    "context_lengths": Spec("u1", "context", 2, sums_to="neighbor"),
    "context_columns": Spec("u1", "neighbor", values=(0, "state")),
    "context_values": Spec("u1", "neighbor"),
    "ending_keys": Spec("u8", "ending"),
    "ending_contexts": Spec("i4", "ending", values=(0, "context")),
    # Known words and their candidates.
    "alphabet": Spec("u2", "character"),  # see hmm_pos.text.alphabet
    "alphabet_shares": Spec("f4", "character", values=_SCORES),
    "word_keys": Spec("u8", "word"),
    "word_lengths": Spec("u2", "word", sums_to="candidate"),
    "word_traits": Spec("u2", "word"),
    "candidate_states": Spec("u2", "candidate", values=(1, "state")),
    "candidate_log_masses": Spec("f4", "candidate", values=_SCORES),
    "candidate_contexts": Spec("i4", "candidate", values=(0, "context")),
    # The guesser: what its features read, then its weights and outputs.
    "template": Spec("i4", "setting", values=(0, MAX_ENDING)),  # its number; the longest ending
    "family_keys": Spec("u8", "family"),
    "families": Spec("u2", "family", 10),
    "extensions": Spec("i4", "extension", 3, values=(0, 0x10FFFF)),
    "feature_keys": Spec("u8", "feature"),
    "feature_lengths": Spec("u2", "feature", sums_to="weight"),
    "feature_columns": Spec("u2", "weight", values=(0, "output")),
    "feature_weights": Spec("f4", "weight", values=_SCORES),
    "guess_states": Spec("u2", "guess", values=(1, "state")),
    "guess_links": Spec("u2", "link", 2, values=(0, "output")),
    "unknown_bias": Spec("f4", "output", values=_SCORES),
    "unknown_mass": Spec("f4", "scalar", values=(1e-30, 1e30)),
}


def with_schema_types(tables: Tables) -> Tables:
    return typed(tables, SCHEMA)


def check(tables: Tables, n_states: int) -> None:
    """Raise ValueError unless every shape agrees and every index is in range."""
    require(n_states >= 2, "symbol_scores", "shape")
    sizes = check_schema(tables, SCHEMA, state=n_states, setting=2, scalar=1)
    require(n_states <= sizes["symbol"] <= 2 * n_states, "symbol_scores", "shape")
    require(1 <= sizes["guess"] <= sizes["output"] < 1 << 16, "guess_states", "shape")
    require(sizes["row"] >= 1, "row_offsets", "shape")
    require(sizes["context"] >= CLASSES * n_states, "context_lengths", "shape")
    require(sizes["extension"] <= MAX_EXTENSIONS, "extensions", "shape")
    require(within(tables["context_columns"], 0, CONTEXT_WIDTH - 1), "context_columns", "values")
    require(within(tables["word_lengths"], 1, n_states), "word_lengths", "values")
    require(within(tables["feature_lengths"], 0, sizes["output"]), "feature_lengths", "values")
    lifts = tables["class_symbols"].T - np.arange(n_states)
    require(bool((lifts >= 0).all()), "class_symbols", "values")
    for name in "pair", "row":
        # Each row starts within one row's width of the one before, which bounds the memory.
        offsets = tables[f"{name}_offsets"]
        steps = np.diff(offsets[offsets != 0].astype("i8"), prepend=0)
        require(within(steps, 1, sizes["symbol"] + 1), f"{name}_offsets", "values")
