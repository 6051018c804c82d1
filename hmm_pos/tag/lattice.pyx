"""The lattice's edge score, which Viterbi, forward-backward and n-best all use.

A lattice has a `Column` for each word, and in it a `Candidate` for each state that the word may
take. `edge_score` (in lattice.pxd) scores a candidate after two others, as a sum of weighted logs:

    transition + emission + what each of the last two words says about the other's state

The third term comes from the words' contexts (see emissions/contexts.py). Transitions run between
symbols, which are the states unless `capital_states` splits them. State 0 and symbol 0 are the
sentence boundary.

Each smoothed distribution is a constant, its back-off weight, plus a sparse row of corrections for
the events that were seen. So an edge score is a sum of constants and row lookups. Most rows belong
to contexts. A worker expands the contexts that it needs to one byte for each state and side, so
that the commonest states share a line of the processor's cache.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport free
from libc.string cimport memset

from hmm_pos._native.memory cimport data, reserve_zeroed

from hmm_pos.tag.tables import CONTEXT_WIDTH

cdef size_t stored_width = CONTEXT_WIDTH


def interleave(lengths, columns):
    """Offsets at which sparse rows fit into one array, with no two entries in one place.

    The transitions are stored so (row displacement): a lookup reads place `offset + column`. Rows
    with entries get distinct offsets from 1 up, and empty ones get 0. Each row takes the first fit
    after the row before it, which keeps the search linear.
    """
    offsets = np.zeros(len(lengths), "i4")
    cdef int32_t* offset = <int32_t*> data(offsets, "i4")
    cdef const uint16_t* length = <uint16_t*> data(lengths, "u2")
    cdef const uint16_t* column = <uint16_t*> data(columns, "u2")
    cdef char* taken = NULL
    cdef Py_ssize_t row, i, at = 0, capacity = 0
    cdef Py_ssize_t width = int(columns.max(initial=0)) + 1
    try:
        for row in range(len(lengths)):
            if length[row] == 0:
                continue
            PyErr_CheckSignals()
            reserve_zeroed(<void**> &taken, &capacity, at + 2 * width + 1, 1)
            i = 0
            at += 1
            while i < length[row]:
                if taken[at + column[i]]:
                    at, i = at + 1, 0
                else:
                    i += 1
            for i in range(length[row]):
                taken[at + column[i]] = True
            offset[row] = at
            column += length[row]
    finally:
        free(taken)
    return offsets


def _interleaved_cells(offsets, lengths, columns, fields, width):
    """The array that `interleave` planned, long enough to look up any column of any row."""
    cells = np.zeros((int(offsets.max()) + width, 1 + len(fields)), "i4")
    cells[:width, 0] = -1  # a free cell has column 0 and value 0, which is a true "no entry"
    places = np.repeat(offsets, lengths) + columns
    for index, field in enumerate([columns.astype("i4"), *fields]):
        cells[places, index] = field.view("i4")
    return cells


cdef class EdgeTables:
    """The tables of the edge score, laid out for lookup."""

    def __init__(self, tables, options):
        width = len(tables["symbol_scores"])
        offsets, rows = tables["row_offsets"], tables["pair_rows"]
        cells = _interleaved_cells(
            offsets, tables["row_lengths"], tables["row_columns"], [tables["row_values"]], width
        )
        pairs = _interleaved_cells(
            tables["pair_offsets"], tables["pair_lengths"], tables["pair_columns"],
            [tables["pair_values"], offsets[rows], tables["row_backoffs"][rows]], width,
        )
        pairs = np.concatenate([np.zeros((1, 4), "i4"), pairs])
        lengths = tables["context_lengths"]
        starts = np.zeros(len(lengths) + 1, "u4")
        np.cumsum(lengths[:, 0].astype("u4") + lengths[:, 1], out=starts[1:])
        steps = np.arange(2 * 255 + 1, dtype="f4") * tables["context_step"][0]
        self.scores.width = min(len(tables["state_tags"]), <int> DENSE)
        boundary = np.empty(context_size(&self.scores), "u1")
        self.owners = dict(tables), cells, pairs, starts, steps, boundary
        self.n_symbols, self.n_pairs, self.n_contexts = width, len(pairs), len(lengths)
        self.context_starts = <uint32_t*> data(starts, "u4")
        self.context_lengths = <uint8_t*> data(lengths, "u1")
        self.context_backoffs = <uint8_t*> data(tables["context_backoffs"], "u1")
        self.context_columns = <uint8_t*> data(tables["context_columns"], "u1")
        self.context_values = <uint8_t*> data(tables["context_values"], "u1")
        self.scores.steps = <float*> data(steps, "f4")
        self.scores.cells = <TrigramCell*> data(cells, "i4")
        self.scores.pairs = <Pair*> data(pairs, "i4") + 1
        self.scores.pair_offsets = <int32_t*> data(tables["pair_offsets"], "i4")
        self.symbol_scores = <float*> data(tables["symbol_scores"], "f4")
        self.symbol_backoffs = <float*> data(tables["symbol_backoffs"], "f4")
        self.write_context(<Context*> data(boundary, "u1"), 0, 0, 0)
        self.boundary.context = <Context*> data(boundary, "u1")
        self.boundary.enter = self.boundary.context.enter
        self.end = Column(&self.boundary, 1, &self.boundary)
        self.has_end = options.end_transition

    cdef void write_context(
        self, Context* out, int symbol, Py_ssize_t shared, Py_ssize_t own
    ) noexcept nogil:
        """Expand two stored contexts into `out`: the sum of a class's (`shared`) and a word's."""
        cdef const uint8_t* first = self.context_backoffs + 2 * shared
        cdef const uint8_t* second = self.context_backoffs + 2 * own
        cdef size_t i
        out.enter = self.symbol_scores[symbol] - self.scores.steps[first[0] + second[0]]
        out.leave = self.symbol_backoffs[symbol] - self.scores.steps[first[1] + second[1]]
        memset(rows_of(out), 0, 2 * self.scores.width)
        add_context(self, rows_of(out), shared)
        add_context(self, rows_of(out), own)
        for i in range(2 * stored_width, 2 * self.scores.width):
            rows_of(out)[i] = rows_of(out)[i - 2]


cdef inline void add_context(EdgeTables self, uint8_t* rows, Py_ssize_t number) noexcept nogil:
    cdef Py_ssize_t i, at, start = self.context_starts[number]
    cdef Py_ssize_t middle = start + self.context_lengths[2 * number]
    cdef const uint8_t* columns = self.context_columns
    cdef const uint8_t* values = self.context_values
    for i in range(start, <Py_ssize_t> self.context_starts[number + 1]):
        at = 2 * columns[i] + (i >= middle)
        rows[at] = min(rows[at] + values[i], 255)
