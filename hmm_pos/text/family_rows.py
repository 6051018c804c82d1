"""The columns of the guesser's `families` table, for the Python code that fills it.

A family is the words that differ only in case or in their digits. Compiled code reads a row as the
struct `Family` in unknown/features.pxd, which has these fields in this order.
"""

import numpy as np

from hmm_pos._util.arrays import Array

N_CASINGS, N_TAGS = 2, 3  # a row has the main tags of the family's commonest casings
FAMILY_ROW = np.dtype([
    ("commonest_casing", "u2"),
    ("tags", "u2", (N_CASINGS, N_TAGS)),
    ("frequent", "u2"),
    ("title_surprise", "u2"),
    ("upper_surprise", "u2"),
])  # fmt: skip


def as_table(rows: Array) -> Array:
    """An array of `FAMILY_ROW` as the plain columns that a model stores."""
    return rows.view("u2").reshape(len(rows), FAMILY_ROW.itemsize // 2)
