"""The trigram lattice's one edge score, which the search, the sums and n-best all use.

It knows only numbers. Each smoothed distribution is a constant (its back-off weight) plus a
sparse row of corrections for the events that were seen, all in logs, so an edge score is a
sum of constants and row lookups. State and symbol 0 are the sentence boundary.
"""

import numpy as np

from hmm_pos.kernel.memory cimport data


def _spread(offsets, lengths, columns, fields, width):
    """Lay interleaved rows out as cells, with room for any column of any row."""
    cells = np.zeros((int(offsets.max()) + width, 1 + len(fields)), "i4")
    cells[:width, 0] = -1  # a free cell has column 0 and value 0, which is a true "no entry"
    places = np.repeat(offsets, lengths) + columns
    for index, field in enumerate([columns.astype("i4"), *fields]):
        cells[places, index] = field.view("i4")
    return cells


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
        self.owners = dict(tables), cells, pairs
        self.scores.cells = <Cell*> data(cells, "i4")
        self.scores.pairs = <Pair*> data(pairs, "i4") + 1
        self.scores.pair_offsets = <int32_t*> data(tables["pair_offsets"], "i4")
        self.symbol_scores = <float*> data(tables["symbol_scores"], "f4")
        self.symbol_backoffs = <float*> data(tables["symbol_backoffs"], "f4")
        self.boundary.enter = self.symbol_scores[0]
        self.boundary.leave = self.symbol_backoffs[0]
        self.end = Column(&self.boundary, 1, &self.boundary)
        self.has_end = options.end_transition
