"""The read-only arrays that the HMM runs on, and the check that makes them safe to index.

Sparse tables are ragged: a `_lengths` array says how many entries each row has, and the entries
of all rows lie end to end. Scores are natural logs with their weights already applied.
"""

import numpy as np

from hmm_pos._util.tables import Schema, Tables, axis_sizes, require, within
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

SCHEMA: Schema = {
    "temperature": ("f8", "scalar", None),
    # By state, and then by the word's case (SMALL, CAPITAL or HIDDEN): the transition symbol, and
    # the log of its count.
    "class_symbols": ("u2", "state", 3),
    "class_log_counts": ("f4", "state", 3),
    "state_shares": ("f4", "state", None),  # each state's share of the word types
    "state_tags": ("u2", "state", None),
    # Transitions: the unigram score of a symbol, its back-off as a context, and its bigrams,
    # each with the row of the trigrams that continue it.
    "symbol_scores": ("f4", "symbol", None),
    "symbol_backoffs": ("f4", "symbol", None),
    "pair_offsets": ("i4", "symbol", None),
    "pair_lengths": ("u2", "symbol", None),
    "pair_columns": ("u2", "pair", None),
    "pair_values": ("f4", "pair", None),
    "pair_rows": ("i4", "pair", None),
    # Rows of trigrams, row 0 being empty. Offsets say where each lies once all are interleaved.
    "row_offsets": ("i4", "row", None),
    "row_lengths": ("u2", "row", None),
    "row_backoffs": ("f4", "row", None),
    "row_columns": ("u2", "cell", None),
    "row_values": ("f4", "cell", None),
    # Contexts: first those of the classes, then those of words and endings. Each has a sparse row
    # for the previous state and one for the next. A row has a negated back-off weight and
    # corrections to add to it, both in multiples of `context_step`.
    "context_step": ("f4", "scalar", None),
    "context_backoffs": ("u1", "context", 2),
    "context_lengths": ("u1", "context", 2),
    "context_columns": ("u1", "neighbor", None),
    "context_values": ("u1", "neighbor", None),
    "ending_keys": ("u8", "ending", None),
    "ending_contexts": ("i4", "ending", None),
    # Known words and their candidates.
    "alphabet": ("u2", "character", None),  # see hmm_pos.text.alphabet
    "alphabet_shares": ("f4", "character", None),
    "word_keys": ("u8", "word", None),
    "word_lengths": ("u2", "word", None),
    "word_traits": ("u2", "word", None),
    "candidate_states": ("u2", "candidate", None),
    "candidate_log_masses": ("f4", "candidate", None),
    "candidate_contexts": ("i4", "candidate", None),
    # The guesser: what its features read, then its weights and outputs.
    "template": ("i4", "setting", None),  # the template, and the longest ending
    "family_keys": ("u8", "family", None),
    "families": ("u2", "family", 10),
    "extensions": ("i4", "extension", 3),
    "feature_keys": ("u8", "feature", None),
    "feature_lengths": ("u2", "feature", None),
    "feature_columns": ("u2", "weight", None),
    "feature_weights": ("f4", "weight", None),
    "guess_states": ("u2", "guess", None),
    "guess_links": ("u2", "link", 2),
    "unknown_bias": ("f4", "output", None),
    "unknown_mass": ("f4", "scalar", None),
}
_LARGEST_SCORE = 1e4


def with_schema_types(tables: Tables) -> Tables:
    return {name: np.ascontiguousarray(array, SCHEMA[name][0]) for name, array in tables.items()}


def check(tables: Tables, n_states: int) -> None:
    """Raise ValueError unless every shape agrees and every index is in range."""
    sizes = axis_sizes(tables, SCHEMA, state=n_states, setting=2, scalar=1)
    for name, (dtype, _, _) in SCHEMA.items():
        if dtype == "f4" and name not in ("unknown_mass", "pair_values"):
            require(within(tables[name], -_LARGEST_SCORE, _LARGEST_SCORE), name, "values")

    for name, axis in (
        ("pair", "pair"),
        ("row", "cell"),
        ("context", "neighbor"),
        ("word", "candidate"),
        ("feature", "weight"),
    ):
        require(tables[f"{name}_lengths"].sum(dtype="i8") == sizes[axis], f"{name}_lengths", "sum")
    require(2 <= n_states <= sizes["symbol"] <= 2 * n_states, "symbol_scores", "shape")
    require(1 <= sizes["guess"] <= sizes["output"] < 1 << 16, "guess_states", "shape")
    require(sizes["row"] >= 1, "row_offsets", "shape")
    require(sizes["context"] >= CLASSES * n_states, "context_lengths", "shape")
    require(sizes["extension"] <= MAX_EXTENSIONS, "extensions", "shape")
    ranges = {
        "temperature": (0.25, 100),
        "class_symbols": (0, sizes["symbol"] - 1),
        "state_shares": (0, 1),
        "state_tags": (0, n_states - 1),
        "pair_columns": (0, sizes["symbol"] - 1),
        "pair_values": (-2e30, _LARGEST_SCORE),  # a strict model's zeros are -1e30
        "pair_rows": (0, sizes["row"] - 1),
        "row_columns": (0, sizes["symbol"] - 1),
        "context_step": (0, 1),
        "context_columns": (0, min(n_states, CONTEXT_WIDTH) - 1),
        "ending_contexts": (0, sizes["context"] - 1),
        "word_lengths": (1, n_states),
        "candidate_states": (1, n_states - 1),
        "candidate_contexts": (0, sizes["context"] - 1),
        "template": (0, MAX_ENDING),
        "extensions": (0, 0x10FFFF),
        "feature_lengths": (0, sizes["output"]),
        "feature_columns": (0, sizes["output"] - 1),
        "guess_states": (1, n_states - 1),
        "guess_links": (0, sizes["output"] - 1),
        "unknown_mass": (1e-30, 1e30),
    }
    for name, (low, high) in ranges.items():
        require(within(tables[name], low, high), name, "values")
    lifts = tables["class_symbols"].T - np.arange(n_states)
    require(bool((lifts >= 0).all()), "class_symbols", "values")
    for name in "pair", "row":
        # Each row starts within one row's width of the one before, which bounds the memory.
        offsets = tables[f"{name}_offsets"]
        steps = np.diff(offsets[offsets != 0].astype("i8"), prepend=0)
        require(within(steps, 1, sizes["symbol"] + 1), f"{name}_offsets", "values")
