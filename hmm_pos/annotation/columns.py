"""Columns of strings that are kept as codes, so that no word needs an object of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.annotation.strings import from_objects, join_rows, to_objects, to_sentences

_SURROGATE = re.compile(b"\xed[\xa0-\xbf][\x80-\xbf]")


class Coded(NamedTuple):
    """Row i has string `codes[i]`; string j is the UTF-8 `content[offsets[j]:offsets[j + 1]]`."""

    content: Array
    offsets: Array
    codes: Array

    @classmethod
    def of(cls, strings: Sequence[str], codes: Array) -> "Coded":
        return cls(*from_objects(strings), codes)

    def strings(self) -> Array:
        return to_objects(self.content, self.offsets)

    def objects(self) -> Array:
        rows: Array = self.strings().take(self.codes)
        return rows

    def arrow_strings(self) -> Any:
        """The strings for Arrow. A lone surrogate becomes U+FFFD, which has as many bytes."""
        import pyarrow as pa

        content = _SURROGATE.sub("\ufffd".encode(), self.content.tobytes())
        buffers = pa.py_buffer(self.offsets), pa.py_buffer(content)
        return pa.LargeStringArray.from_buffers(len(self.offsets) - 1, *buffers)


@dataclass(frozen=True)
class Spans:
    """Word i is the UTF-8 `content[starts[i]:ends[i]]`; sentence j ends before word `stops[j]`."""

    content: bytes
    starts: Array
    ends: Array
    stops: Array

    def __iter__(self) -> Iterator[list[str]]:
        return iter(to_sentences(self.content, self.starts, self.ends, self.stops))


class LabelSet:
    """The distinct values of one layer of a model, sorted, and which of them each state has."""

    def __init__(self, by_state: Sequence[str], more: Sequence[str] = ()) -> None:
        self.names = sorted({*by_state[1:], *more})  # state 0 is the sentence boundary
        self.numbers = {name: i for i, name in enumerate(self.names)}
        self._by_state = np.array([self.numbers.get(name, 0) for name in by_state], "i2")
        self._empty = Coded.of(self.names, self._by_state[:0])

    def column(self, codes: Array) -> Coded:
        return Coded(self._empty.content, self._empty.offsets, codes)

    def of_states(self, states: Array) -> Coded:
        return self.column(self._by_state.take(states))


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
