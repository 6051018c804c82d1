"""Columns of strings, each held as codes into one stretch of UTF-8: to objects, or to a file's rows.

A column is (content, offsets, codes), and string i is content[offsets[i]:offsets[i + 1]].
"""

import numpy as np

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from hmm_pos.kernel.memory cimport data
from hmm_pos.kernel.utf8 cimport Text, decoded, text_of

cdef enum:
    MOST_COLUMNS = 16
    CHUNK = 16  # bytes copied at once, so that most strings need no loop


cdef struct Cells:
    const char* content
    const int64_t* offsets
    const int32_t* codes
    Text after


def to_objects(content, offsets):
    """The strings, in an array of `str`."""
    cdef const char* text = <char*> data(content, "u1")
    cdef const int64_t* at = <int64_t*> data(offsets, "i8")
    cdef Py_ssize_t i, n = len(offsets) - 1
    strings = [decoded(Text(text + at[i], at[i + 1] - at[i])) for i in range(n)]
    return np.fromiter(strings, object, n)


cdef inline char* put(char* out, const char* text, Py_ssize_t size) noexcept nogil:
    memcpy(out, text, CHUNK)
    if size > CHUNK:
        memcpy(out, text, size)
    return out + size


def join_rows(list columns, stops, bytes between_cells, bytes between_rows, bytes after_sentence):
    """The columns side by side as UTF-8, sentence by sentence; `stops` says where each ends."""
    cdef Cells cells[MOST_COLUMNS]
    cdef const int64_t* stop = <int64_t*> data(stops, "i8")
    cdef Py_ssize_t c, i = 0, sentence, n_sentences = len(stops), width = len(columns)
    cdef Py_ssize_t size = n_sentences * len(after_sentence) + CHUNK
    cdef const Cells* column
    if not 0 < width <= MOST_COLUMNS:
        raise ValueError(f"expected 1 to {MOST_COLUMNS} columns")
    marks = [mark + bytes(CHUNK) for mark in (between_cells, between_rows, after_sentence)]
    owners = []
    for c, (content, offsets, codes) in enumerate(columns):
        owners.append((np.concatenate([content, np.zeros(CHUNK, "u1")]), codes.astype("i4", copy=False)))
        if len(codes) != (stop[n_sentences - 1] if n_sentences else 0):
            raise ValueError("the columns differ in length")
        mark = marks[c == width - 1]
        cells[c] = Cells(<char*> data(owners[c][0], "u1"), <int64_t*> data(offsets, "i8"),
                         <int32_t*> data(owners[c][1], "i4"), Text(<bytes> mark, len(mark) - CHUNK))
        size += np.bincount(codes, minlength=len(offsets) - 1) @ (np.diff(offsets) + cells[c].after.size)
    cdef Text ending = Text(<bytes> marks[2], len(after_sentence))
    result = PyBytes_FromStringAndSize(NULL, size)
    cdef char* first = PyBytes_AS_STRING(result)
    cdef char* out = first
    cdef const int64_t* span
    with nogil:
        for sentence in range(n_sentences):
            if i == stop[sentence]:
                continue
            while i < stop[sentence]:
                for c in range(width):
                    column = &cells[c]
                    span = column.offsets + column.codes[i]
                    out = put(out, column.content + span[0], span[1] - span[0])
                    out = put(out, column.after.data, column.after.size)
                i += 1
            out = put(out - cells[width - 1].after.size, ending.data, ending.size)
    return first[:out - first]
