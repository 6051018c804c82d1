"""Turning columns of coded strings into Python objects, or into the rows of a file.

A column is (content, offsets, codes), and string i is content[offsets[i]:offsets[i + 1]].
"""

from collections.abc import Sequence

import numpy as np

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from hmm_pos._native.memory cimport data
from hmm_pos._native.utf8 cimport Text, decoded, encoded

from hmm_pos._util.arrays import Array

cdef enum:
    MOST_COLUMNS = 32
    CHUNK = 16  # bytes copied at once, so that most strings need no loop


cdef struct StringColumn:
    const char* content
    const int64_t* offsets
    const int32_t* codes
    Py_ssize_t size, n_strings
    Text after


def to_objects(content: Array, offsets: Array) -> Array:
    """The strings, in an array of `str`."""
    cdef const char* text = <char*> data(content, "u1")
    cdef const int64_t* at = <int64_t*> data(offsets, "i8")
    cdef Py_ssize_t i, n = len(offsets) - 1
    strings = [decoded(Text(text + at[i], at[i + 1] - at[i])) for i in range(n)]
    return np.fromiter(strings, object, n)


def from_objects(strings: Sequence[str]) -> tuple[Array, Array]:
    """The reverse of `to_objects`: the content and the offsets."""
    cdef list parts = [encoded(str(string)) for string in strings]
    offsets = np.empty(len(parts) + 1, "i8")
    cdef int64_t* at = <int64_t*> data(offsets, "i8")
    cdef Py_ssize_t i
    at[0] = 0
    for i in range(len(parts)):
        at[i + 1] = at[i] + len(<bytes> parts[i])
    return np.frombuffer(b"".join(parts), "u1"), offsets


def to_sentences(content: bytes, starts: Array, ends: Array, stops: Array) -> list[list[str]]:
    """The spans of `content` as lists of `str`. `stops` says where each list ends."""
    cdef const int64_t* start = <int64_t*> data(starts, "i8")
    cdef const int64_t* end = <int64_t*> data(ends, "i8")
    cdef const char* text = content
    cdef Py_ssize_t i, stop, first = 0
    sentences = []
    for stop in stops.tolist():
        sentences.append([decoded(Text(text + start[i], end[i] - start[i])) for i in range(first, stop)])
        first = stop
    return sentences


def decimals(numbers: Array) -> tuple[Array, Array]:
    """Numbers that are not negative, written in decimal, as a column's content and offsets."""
    cdef const int64_t* number = <int64_t*> data(numbers, "i8")
    cdef Py_ssize_t i, size = 0, place, n = len(numbers)
    cdef uint64_t rest
    content, offsets = np.empty(20 * n, "u1"), np.zeros(n + 1, "i8")
    cdef char* out = <char*> data(content, "u1")
    cdef int64_t* ends = <int64_t*> data(offsets, "i8") + 1
    with nogil:
        for i in range(n):
            size, rest = size + 1, number[i]
            while rest >= 10:
                size, rest = size + 1, rest // 10
            ends[i], rest = size, number[i]
            for place in range(size - 1, ends[i - 1] - 1, -1):
                out[place], rest = c"0" + rest % 10, rest // 10
    return content[:size], offsets


cdef inline char* append_text(char* out, Text text, bint has_slack) noexcept nogil:
    """Copy `text` to `out`. `has_slack` says that `CHUNK` bytes can be read and written."""
    if has_slack and text.size <= CHUNK:
        memcpy(out, text.data, CHUNK)
    else:
        memcpy(out, text.data, text.size)
    return out + text.size


cdef Py_ssize_t total_size(const StringColumn* column, Py_ssize_t n_rows) except -1 nogil:
    """The bytes that the column takes in the output. Checks the bounds that writing relies on."""
    cdef Py_ssize_t i, size = n_rows * column.after.size
    cdef const int64_t* span
    for i in range(n_rows):
        span = column.offsets + column.codes[i]
        if not (0 <= column.codes[i] < column.n_strings and 0 <= span[0] <= span[1] <= column.size):
            raise IndexError("a string lies outside its column")
        size += span[1] - span[0]
    return size


cdef Text padded(bytes mark, list owners):
    owners.append(mark + bytes(CHUNK))
    return Text(<bytes> owners[len(owners) - 1], len(mark))


def join_rows(
    columns: Sequence[tuple[Array, Array, Array]], marks: Sequence[bytes], stops: Array, between: bytes,
    before: bytes, after: bytes,
) -> tuple[bytes, Array]:
    """Groups of rows as UTF-8, and the offsets of the groups in it.

    A row is marks[0], its string in columns[0], marks[1], and so on to a last mark. `stops` says
    where each group ends. A group is `before + between.join(rows) + after`, unless it is empty.
    """
    cdef StringColumn cells[MOST_COLUMNS]
    cdef const int64_t* stop = <int64_t*> data(stops, "i8")
    cdef Py_ssize_t c, i = 0, group, size = 0, n_groups = len(stops), width = len(columns)
    cdef Py_ssize_t n_rows = stop[n_groups - 1] if n_groups else 0
    if not 0 < width <= MOST_COLUMNS or len(marks) != width + 1:
        raise ValueError(f"expected 1 to {MOST_COLUMNS} columns, with a mark on both sides of each")
    owners = []
    cdef Text opening = padded(before + marks[0], owners)
    cdef Text ending = padded(marks[width] + after, owners)
    cdef Text gap = padded(marks[width] + between + marks[0], owners)
    for c, (content, offsets, codes) in enumerate(columns):
        if len(codes) != n_rows:
            raise ValueError("the columns differ in length")
        codes = np.ascontiguousarray(codes, "i4")
        owners.append(codes)
        cells[c] = StringColumn(
            <char*> data(content, "u1"), <int64_t*> data(offsets, "i8"), <int32_t*> data(codes, "i4"),
            len(content), len(offsets) - 1, padded(marks[c + 1] if c + 1 < width else b"", owners),
        )
    for group in range(n_groups):
        if stop[group] < i:
            raise ValueError("the groups are out of order")
        if stop[group] > i:
            size += opening.size + (stop[group] - i - 1) * gap.size + ending.size
        i = stop[group]
    with nogil:
        for c in range(width):
            size += total_size(&cells[c], n_rows)

    result, bounds = PyBytes_FromStringAndSize(NULL, size), np.zeros(n_groups + 1, "i8")
    cdef int64_t* ends = <int64_t*> data(bounds, "i8") + 1
    cdef char* first = PyBytes_AS_STRING(result)
    cdef char* out = first
    cdef Py_ssize_t start, last = size - CHUNK
    cdef const int64_t* span
    cdef Text mark
    with nogil:
        i = 0
        for group in range(n_groups):
            start, mark = i, opening
            for i in range(start, stop[group]):
                for c in range(width):
                    out = append_text(out, mark, out - first <= last)
                    span = cells[c].offsets + cells[c].codes[i]
                    out = append_text(out, Text(cells[c].content + span[0], span[1] - span[0]),
                                      (out - first <= last) & (span[0] + CHUNK <= cells[c].size))
                    mark = cells[c].after
                mark = gap
            i = stop[group]
            if i > start:
                out = append_text(out, ending, out - first <= last)
            ends[group] = out - first
    return result, bounds
