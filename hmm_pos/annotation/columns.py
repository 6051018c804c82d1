"""Columns of strings that are kept as codes, so that no word needs an object of its own."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.annotation.strings import from_objects, to_objects, to_sentences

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
