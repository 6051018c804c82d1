"""The arrays that split raw text, and the check that makes them safe to index.

Words are known by the keys of their folded spellings (see `hmm_pos.split.graphemes`).
"""

import numpy as np

from hmm_pos._util.tables import Schema, Tables, axis_sizes, require

VERSION = 3  # raise it when the estimator, the classifiers' features or the layout change
N_RULES, N_ENDINGS, N_OPENINGS = 32, 16, 8  # the room for `Rule`, `Ending` and `Opening`
SEPARATOR = "\t"  # between the words of a spelling
LONGEST_SPELLING = 255  # bytes
TRAITS_COLUMN = 4  # the last column of `split_words`

SCHEMA: Schema = {
    # The default rules' scores, and the hashed weights that all the classifiers add to them.
    # All are log odds times `hmm_pos.rescore.scorer.SCALE`.
    "split_cut_scores": ("i2", "rule", None),
    "split_end_scores": ("i2", "ending", N_OPENINGS),
    "split_weights": ("i2", "weight", None),
    # The keys that open a gap to the classifier: mostly pairs of letters that the corpus cuts
    # apart. `is_open`, in `hmm_pos.split.word_boundaries`, reads them.
    "split_pair_keys": ("u8", "pair", None),
    # Five bytes for each word: how often it was seen in all, in lower case, and with a capital
    # inside a sentence; its commonest tag; and its `Trait`s.
    "split_word_keys": ("u8", "word", None),
    "split_words": ("u1", "word", TRAITS_COLUMN + 1),
    # Multiword tokens, and their respelt pieces. A token that its words spell has a bit for each
    # cut. Any other row has three spellings in `split_text`: lower case, capitalised and capitals.
    "split_token_keys": ("u8", "token", None),
    "split_token_cuts": ("u8", "token", None),
    "split_token_lengths": ("u1", "token", 3),
    "split_text": ("u1", "byte", None),
}


def with_schema_types(tables: Tables) -> Tables:
    return {name: np.ascontiguousarray(array, SCHEMA[name][0]) for name, array in tables.items()}


def check(tables: Tables) -> None:
    """Raise ValueError unless every shape agrees and every index is in range."""
    sizes = axis_sizes(tables, SCHEMA, rule=N_RULES, ending=N_ENDINGS)
    require(sizes["weight"].bit_count() == 1, "split_weights", "shape")
    n_bytes = tables["split_token_lengths"].sum(dtype="i8")
    require(n_bytes == sizes["byte"], "split_token_lengths", "sum")
    # A spelling is handed on as UTF-8, so each must begin at a character.
    text, lengths = tables["split_text"], tables["split_token_lengths"].ravel().astype("i8")
    text.tobytes().decode("utf-8", "surrogatepass")  # its error is a ValueError
    first_bytes = text[(lengths.cumsum() - lengths)[lengths > 0]]
    require(not (first_bytes & 0xC0 == 0x80).any(), "split_token_lengths", "values")
