"""The trigram lattice's one edge score, which the search, the sums and n-best all use.

It knows only numbers. Each smoothed distribution is a constant (its back-off weight) plus a
sparse row of corrections for the events that were seen, all in logs, so an edge score is a
sum of constants and row lookups. Context rows are by far the most, and are kept as bytes, so
that those in use fit the processor's cache. State and symbol 0 are the sentence boundary.
"""

import numpy as np

from hmm_pos.kernel.memory cimport data

from hmm_pos.model.tables import CLASSES, CONTEXT_WIDTH


def _spread(offsets, lengths, columns, fields, width):
    """Lay interleaved rows out as cells, with room for any column of any row."""
    cells = np.zeros((int(offsets.max()) + width, 1 + len(fields)), "i4")
    cells[:width, 0] = -1  # a free cell has column 0 and value 0, which is a true "no entry"
    places = np.repeat(offsets, lengths) + columns
    for index, field in enumerate([columns.astype("i4"), *fields]):
        cells[places, index] = field.view("i4")
    return cells


cdef object lay_out_contexts(Transitions self, tables):
    """Spread the sparse context rows out as bytes, and return what owns the memory."""
    cdef const uint8_t* count = <uint8_t*> data(tables["context_lengths"], "u1")
    cdef const uint8_t* backoff = <uint8_t*> data(tables["context_backoffs"], "u1")
    cdef const uint8_t* column = <uint8_t*> data(tables["context_columns"], "u1")
    cdef const uint8_t* value = <uint8_t*> data(tables["context_values"], "u1")
    cdef Py_ssize_t n_states = len(tables["state_tags"]), n = len(tables["context_lengths"])
    cdef Py_ssize_t n_classes = CLASSES * n_states, width = min(n_states, CONTEXT_WIDTH)
    cdef Py_ssize_t i, side, j, start, entry = 0, size = 0
    cdef int lengths[2]
    contexts = np.empty(n, "u8")
    cdef Context* context = <Context*> data(contexts, "u8")
    for i in range(n):
        for side in range(2):
            lengths[side] = 0 if i >= n_classes else width - 1
            for j in range(entry, entry + count[2 * i + side] * (i >= n_classes)):
                lengths[side] = max(lengths[side], column[j] + 1)
            entry += count[2 * i + side]
        context[i] = Context(size, lengths[0], lengths[1], backoff[2 * i], backoff[2 * i + 1])
        size += lengths[0] + lengths[1] + 2
    if size >> 32:
        raise ValueError("the contexts take over 4 GB; train with lexicalized=False")
    rows = np.zeros(size, "u1")
    cdef uint8_t* row = <uint8_t*> data(rows, "u1")
    entry = 0
    for i in range(n):
        for side in range(2):
            start = context[i].start + side * (context[i].left_length + 1)
            for j in range(entry, entry + count[2 * i + side]):
                row[start + column[j]] = value[j]
            entry += count[2 * i + side]
    self.contexts, self.scores.contexts, self.scores.width = context, row, width
    self.scores.step = tables["context_step"][0]
    return contexts, rows


cdef class Transitions:
    """The tables of the edge score, laid out for lookup."""

    def __init__(self, tables, options):
        width = len(tables["symbol_scores"])
        offsets, rows = tables["row_offsets"], tables["pair_rows"]
        cells = _spread(
            offsets, tables["row_lengths"], tables["row_columns"], [tables["row_values"]], width
        )
        pairs = _spread(
            tables["pair_offsets"], tables["pair_lengths"], tables["pair_columns"],
            [tables["pair_values"], offsets[rows], tables["row_backoffs"][rows]], width,
        )
        pairs = np.concatenate([np.zeros((1, 4), "i4"), pairs])
        self.owners = dict(tables), cells, pairs, lay_out_contexts(self, tables)
        self.scores.cells = <Cell*> data(cells, "i4")
        self.scores.pairs = <Pair*> data(pairs, "i4") + 1
        self.scores.pair_offsets = <int32_t*> data(tables["pair_offsets"], "i4")
        self.symbol_scores = <float*> data(tables["symbol_scores"], "f4")
        self.symbol_backoffs = <float*> data(tables["symbol_backoffs"], "f4")
        self.boundary.enter = self.symbol_scores[0]
        self.boundary.leave = self.symbol_backoffs[0]
        self.end = Column(&self.boundary, 1, &self.boundary)
        self.has_end = options.end_transition
