"""The lemmatiser's read-only arrays, and the check that makes them safe to index.

Everything that the lemmatiser knows of strings is in one sorted array of records, searched where
it lies. A record's key has the hash of a string, then a level, then a label. The meaning of its
value depends on the level.
"""

from enum import IntEnum

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Schema, Spec, Tables, check_schema, require, within

VERSION = 5  # raise it when the estimator, a clue or this layout changes
LONGEST = 100  # in characters; a longer word is its own lemma, and a longer lemma is not learnt
LABEL_BITS, LEVEL_BITS = 14, 4
WEIGHT_STEP, WEIGHT_ZERO = 1 / 24, 128  # a weight is stored in one byte


class RecordLevel(IntEnum):
    """What a record says. Where several give a word an edit, the lowest level wins.

    A state has three labels: its own number, its kind (tag and UPOS) and its group (part of
    speech). Group 0 stands for any. The strings of the first two levels keep their case.
    """

    EXACT_STATE = 0
    EXACT_KIND = 1
    STATE = 2
    KIND = 3
    GROUP = 4
    # The string is a lemma in the group. The value's four bytes count the words that give it in
    # small letters, capitalised and in another casing, and then its forms.
    LEMMA = 5
    HEAD = 6  # the string begins words of the group, and the edit replaces it
    TAIL = 7  # the string ends words of the group, and the edit replaces it
    LETTER = 8  # the string is a character that the corpus's plain spellings have


SCHEMA: Schema = {
    "lemma_labels": Spec("u2", "state", 2),  # its kind and its group
    "lemma_uninflected": Spec("u1", "state"),  # whether its words keep their letters
    "lemma_part_lengths": Spec("u1", "state", sums_to="part"),  # its tags and features
    "lemma_parts": Spec("u2", "part"),
    "lemma_keys": Spec("u8", "record"),
    "lemma_values": Spec("i4", "record"),
    # The number of characters to cut; the start and the length of the new text.
    "lemma_edits": Spec("i4", "edit", 3, values=(0, np.inf)),
    "lemma_text": Spec("i4", "character", values=(0, 0x10FFFF)),  # the edits' code points
    "lemma_weights": Spec("u1", "weight"),  # by a feature's hash
    "lemma_dotless": Spec("u1", "scalar"),  # whether the small I is dotless, as in Turkish
    "lemma_auxiliaries": Spec("u1", "byte"),  # see `entries.auxiliary_table`
}


def levels_of(keys: Array) -> Array:
    return np.asarray(keys.astype("u4") >> LABEL_BITS & (1 << LEVEL_BITS) - 1)


def check(tables: Tables, n_states: int) -> None:
    """Raise ValueError unless there are no lemma tables, or every index in them is in range."""
    if not tables:
        return
    sizes = check_schema(tables, SCHEMA, state=n_states, scalar=1)
    require(sizes["weight"].bit_count() == 1, "lemma_weights", "shape")
    keys, values, edits = tables["lemma_keys"], tables["lemma_values"], tables["lemma_edits"]
    require(bool((keys[1:] >= keys[:-1]).all()), "lemma_keys", "order")
    edit_ids = values * (levels_of(keys) != int(RecordLevel.LEMMA))
    require(within(edit_ids, 0, len(edits) - 1), "lemma_values", "values")
    ends = edits[:, 1].astype(np.int64) + edits[:, 2]
    require(within(edits[:, ::2], 0, LONGEST), "lemma_edits", "values")
    require(within(ends, 0, len(tables["lemma_text"])), "lemma_edits", "values")
    require(len(tables["lemma_auxiliaries"]) > 0, "lemma_auxiliaries", "shape")
