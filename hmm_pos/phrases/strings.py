"""Searching and joining coded strings, with no Python object for a word or a phrase."""

from collections.abc import Sequence

import numpy as np

from hmm_pos._util.arrays import Array, starts_of
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.joining import grouped
from hmm_pos.annotation.table import Part


def outlines(column: Coded) -> Array:
    """By string, a number made of its size and its outer bytes, so that few need be decoded."""
    content = np.append(column.content, 0) & 31
    starts, ends = column.offsets[:-1], column.offsets[1:]
    return np.asarray((ends - starts) % 32 * 1024 + content[starts] * 32 + content[ends - 1])


def strings_of(column: Coded, codes: Array) -> Coded:
    """A column of only these strings, with a row for each."""
    return grouped([column._replace(codes=codes.astype("i4"))])


def is_among(column: Coded, values: Sequence[str]) -> Array:
    """By row, whether it has one of a few short strings."""
    is_found, sizes = np.zeros(len(column.offsets), bool), np.diff(column.offsets)
    for value in values:
        wanted = np.frombuffer(value.encode(), "u1")
        codes = np.flatnonzero(sizes == len(wanted))
        letters = column.content[column.offsets[codes, None] + np.arange(len(wanted))]
        is_found[codes] |= (letters == wanted).all(axis=1)
    return is_found.take(column.codes)


def as_written(found: Part, texts: Sequence[str]) -> Coded:
    """The text between each row's "start" and "end"."""
    text, docs = "".join(texts), np.repeat(found.docs, np.diff(found.stops, prepend=0))
    spans = np.column_stack([np.asarray(found.columns[name]) for name in ("start", "end")])
    offsets = np.append(spans + np.cumsum([0, *map(len, texts)])[docs, None], len(text))
    content = np.frombuffer(text.encode("utf-8", "surrogatepass"), "u1")
    if len(content) > len(text):  # from code points to bytes
        offsets = np.flatnonzero(np.append(content & 0xC0 != 0x80, True))[offsets]
    return strings_of(Coded(content, offsets.astype("i8"), docs), 2 * np.arange(len(docs)))


def joined(column: Coded, is_spaced: Array, starts: Array, ends: Array) -> Coded:
    """The strings of each span's words together, with a space after those that have one."""
    bounds = starts_of(ends - starts).astype("i8")
    rows = np.arange(bounds[-1]) + np.repeat(starts - bounds[:-1], ends - starts)
    spaces = is_spaced[rows].astype("i4")
    spaces[bounds[1:] - 1] = 0
    cells = [column._replace(codes=column.codes[rows]), Coded.of(["", " "], spaces)]
    return grouped(cells, bounds[1:])
