"""Joining the strings of coded columns, with no Python object for a word."""

from collections.abc import Sequence

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.strings import join_rows

RowPart = Coded | str  # a string is the same in every row


def grouped(
    cells: Sequence[RowPart],
    stops: Array | None = None,
    between: str = "",
    before: str = "",
    after: str = "",
) -> Coded:
    """For each group that has rows, `before + between.join(rows) + after`.

    A row is its cells, end to end. `stops` says where each group ends; by default, at each row.
    """
    content, offsets = _join(cells, stops, between, before, after)
    return each_string(np.frombuffer(content, "u1"), offsets)


def joined(
    cells: Sequence[RowPart],
    stops: Array | None = None,
    between: str = "",
    before: str = "",
    after: str = "",
) -> bytes:
    """All that `grouped` gives, end to end."""
    return _join(cells, stops, between, before, after)[0]


def _join(cells: Sequence[RowPart], stops: Array | None, *around: str) -> tuple[bytes, Array]:
    columns: list[tuple[Array, Array, Array]] = []
    marks = [b""]
    for cell in cells:
        if isinstance(cell, str):
            marks[-1] += cell.encode()
        else:
            columns.append(cell)
            marks.append(b"")
    if stops is None:
        stops = np.arange(1, len(columns[0][2]) + 1, dtype="i8")
    return join_rows(columns, marks, stops, *map(str.encode, around))


def each_string(content: Array, offsets: Array) -> Coded:
    """A column with a row for each string."""
    return Coded(content, offsets, np.arange(len(offsets) - 1, dtype="i4"))
