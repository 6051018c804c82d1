"""The lattice's edge score, which Viterbi, forward-backward and n-best all use.

A lattice has a `Column` for each word, and in it a `Candidate` for each state that the word may
take. `edge_score` (in lattice.pxd) scores a candidate after two others, as a sum of weighted logs:

    transition + emission + what each of the last two words says about the other's state

The third term comes from the words' contexts (see emissions/contexts.py). Transitions run between
symbols, which are the states unless `capital_states` splits them. State 0 and symbol 0 are the
sentence boundary.

Each smoothed distribution is a constant, its back-off weight, plus a sparse row of corrections for
the events that were seen. So an edge score is a sum of constants and row lookups. Most rows belong
to contexts. Those that are needed are expanded to one byte for each state and side, so that the
commonest states share a line of the processor's cache.
"""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.stdlib cimport calloc, free

from hmm_pos._native.atomic cimport atomic_add, atomic_read, atomic_write
from hmm_pos._native.memory cimport HUGE_PAGE, LINE, advise_huge, aligned, allocate, data, in_odd_lines

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.options import Options
from hmm_pos.tag.tables import CLASSES, CONTEXT_WIDTH

cdef size_t stored_width = CONTEXT_WIDTH, n_classes = CLASSES


def interleave(lengths: Array, columns: Array) -> Array:
    """Offsets at which sparse rows fit into one array, with no two entries in one place.

    The transitions are stored so (row displacement): a lookup reads place `offset + column`. Rows
    with entries get distinct offsets from 1 up, and empty ones get 0. Each row takes the first fit
    after the row before it, which keeps the search linear.
    """
    offsets = np.zeros(len(lengths), "i4")
    cdef int32_t* offset = <int32_t*> data(offsets, "i4")
    cdef const uint16_t* length = <uint16_t*> data(lengths, "u2")
    cdef const uint16_t* column = <uint16_t*> data(columns, "u2")
    cdef bytearray taken = bytearray()
    cdef Py_ssize_t row, i, at = 0
    cdef Py_ssize_t width = int(columns.max(initial=0)) + 1
    for row in range(len(lengths)):
        if length[row] == 0:
            continue
        PyErr_CheckSignals()
        if len(taken) <= at + 2 * width:
            taken += bytes(at + 2 * width + 1)
        i = 0
        at += 1
        while i < length[row]:
            if taken[at + column[i]]:
                at, i = at + 1, 0
            else:
                i += 1
        for i in range(length[row]):
            taken[at + column[i]] = 1
        offset[row] = at
        column += length[row]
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

    def __init__(self, tables: Tables, options: Options):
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
        self.owners = dict(tables), cells, pairs, starts, steps
        self.n_symbols = width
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
        make_room_for_contexts(self, n_classes * len(lengths))
        write_context(self, context_of(&self.scores, &self.boundary), 0, 0, 0)
        self.boundary.enter = context_of(&self.scores, &self.boundary).enter
        self.end = Column(&self.boundary, 1, &self.boundary)
        self.has_end, self.first_order = options.end_transition, options.order < 3

    def __dealloc__(self) -> None:
        free(self.context_memory)
        free(self.context_places)

    cdef uint32_t context(self, int symbol, Py_ssize_t of_class, Py_ssize_t of_word) except 0 nogil:
        """The place of the sum of two stored contexts: a class's, and a word's or 0.

        Two threads that both find it missing each expand it, and either copy will do.
        """
        cdef size_t at = n_classes * of_word + of_class % n_classes if of_word else of_class
        cdef uint32_t* known = &self.context_places[at]
        cdef uint32_t place = atomic_read(known)
        if place == 0:
            place = atomic_add(&self.contexts_used, context_units(self))
            if place > self.contexts_room:
                raise MemoryError("the model has too many contexts")
            write_context(self, <Context*> (self.scores.contexts + place), symbol, of_class, of_word)
            atomic_write(known, place)
        return place


cdef inline uint32_t context_units(EdgeTables self) noexcept nogil:
    """The size of an expanded context, in the units of `Candidate.context`."""
    return in_odd_lines(sizeof(Context) + 2 * self.scores.width) // sizeof(uint64_t)


cdef int make_room_for_contexts(EdgeTables self, size_t count) except -1:
    """Reserve room for each context in each class. Most is never touched, and takes no memory."""
    self.contexts_used = context_units(self)  # the boundary's comes first
    self.contexts_room = min((count + 256) * context_units(self), <size_t> 1 << 31)
    cdef size_t size = sizeof(uint64_t) * (<size_t> self.contexts_room + context_units(self))
    self.context_places = <uint32_t*> allocate(count, sizeof(uint32_t))
    self.context_memory = calloc(size + LINE, 1)
    if self.context_memory == NULL:
        raise MemoryError()
    self.scores.contexts = <uint64_t*> aligned(<char*> self.context_memory, LINE)
    if size > HUGE_PAGE:  # a short text should not pay for a huge page
        advise_huge(<char*> self.scores.contexts + HUGE_PAGE // 4, size - HUGE_PAGE // 4)
    return 0


cdef void write_context(
    EdgeTables self, Context* out, int symbol, Py_ssize_t of_class, Py_ssize_t of_word
) noexcept nogil:
    """Expand the sum of two stored contexts into `out`, which is all zeros."""
    cdef const uint8_t* first = self.context_backoffs + 2 * of_class
    cdef const uint8_t* second = self.context_backoffs + 2 * of_word
    cdef size_t i
    out.enter = self.symbol_scores[symbol] - self.scores.steps[first[0] + second[0]]
    out.leave = self.symbol_backoffs[symbol] - self.scores.steps[first[1] + second[1]]
    add_context(self, rows_of(out), of_class)
    add_context(self, rows_of(out), of_word)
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
