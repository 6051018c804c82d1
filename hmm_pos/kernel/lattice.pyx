"""The trigram lattice: Viterbi and forward-backward over one edge score.

It knows only numbers. Each smoothed distribution is a constant (its back-off weight) plus a
sparse row of corrections for the events that were seen, all in logs, so an edge score is a
sum of constants and row lookups. State and symbol 0 are the sentence boundary.
"""

import numpy as np

from libc.math cimport INFINITY, exp, log
from libc.stdlib cimport free
from libc.string cimport memset

from hmm_pos.kernel.memory cimport data, reserve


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
        self.owners = dict(tables), cells, pairs
        self.scores.cells = <Cell*> data(cells, "i4")
        self.scores.pairs = <Pair*> data(pairs, "i4")
        self.scores.pair_offsets = <int32_t*> data(tables["pair_offsets"], "i4")
        self.symbol_scores = <float*> data(tables["symbol_scores"], "f4")
        self.symbol_backoffs = <float*> data(tables["symbol_backoffs"], "f4")
        self.boundary.enter = self.symbol_scores[0]
        self.boundary.leave = self.symbol_backoffs[0]
        self.has_end = options.end_transition


cdef Pair NO_PAIR = Pair(0, 0, 0, 0)


cdef union Bits:
    float real
    int32_t integer


cdef inline float entry(const Scores* scores, int32_t row, int column) noexcept nogil:
    """A row's entry, or 0. Hits are unpredictable, so this masks instead of branching."""
    cdef const Cell* cell = &scores.cells[row + column]
    cdef Bits bits
    bits.real = cell.value
    bits.integer &= -<int32_t> (cell.column == column)
    return bits.real


cdef inline const Pair* pair_of(
    const Scores* scores, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    cdef const Pair* pair = &scores.pairs[scores.pair_offsets[previous.symbol] + candidate.symbol]
    return pair if pair.column == candidate.symbol else &NO_PAIR


cdef inline float pair_score(
    const Scores* scores, const Pair* pair, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    """The part of an edge's score that does not depend on the state two words back."""
    return (
        (previous.leave + candidate.enter + pair.value)
        + (entry(scores, candidate.left_rows[0], previous.state)
           + entry(scores, candidate.left_rows[1], previous.state))
        + (entry(scores, previous.right_rows[0], candidate.state)
           + entry(scores, previous.right_rows[1], candidate.state))
    )


cdef inline float trigram_score(
    const Scores* scores, const Node* source, const Candidate* candidate
) noexcept nogil:
    """The rest of it."""
    return source.backoff + entry(scores, source.row, candidate.symbol)


cdef inline float edge_score(
    const Scores* scores, const Node* source, const Candidate* candidate
) noexcept nogil:
    cdef const Pair* pair = pair_of(scores, source.candidate, candidate)
    return (
        pair_score(scores, pair, source.candidate, candidate)
        + trigram_score(scores, source, candidate)
    )


cdef inline Node follow(
    const Scores* scores, const Candidate* previous, Candidate* candidate, int32_t back
) noexcept nogil:
    cdef const Pair* pair = pair_of(scores, previous, candidate)
    return Node(candidate, 0, pair.backoff, pair.row, back)


cdef inline int32_t advance(
    const Scores* scores, Node* nodes, int32_t first, int32_t last, const Column* column,
    float beam,
) noexcept nogil:
    """Append the level that follows nodes[first:last], and return where it ends.

    Nodes with the same candidate are adjacent. Of equal paths the first wins, which is the
    one through the likelier candidates.
    """
    cdef Candidate* candidate
    cdef const Candidate* previous
    cdef const Pair* pair
    cdef int32_t i, source, back, end = last, kept = last
    cdef float score, top, best = -INFINITY
    for i in range(column.count):
        candidate = &column.candidates[i]
        source = first
        while source < last:
            previous = nodes[source].candidate
            back = source
            top = nodes[source].score + trigram_score(scores, &nodes[source], candidate)
            source += 1
            while source < last and nodes[source].candidate == previous:
                score = nodes[source].score + trigram_score(scores, &nodes[source], candidate)
                back = source if score > top else back
                top = score if score > top else top
                source += 1
            pair = pair_of(scores, previous, candidate)
            top += pair_score(scores, pair, previous, candidate)
            best = top if top > best else best
            nodes[end] = Node(candidate, top, pair.backoff, pair.row, back)
            end += 1
    for i in range(last, end):
        score = nodes[i].score - best
        nodes[kept] = nodes[i]
        nodes[kept].score = score
        kept += not score < -beam  # so that even a NaN leaves the level with a node
    return kept


cdef inline int32_t first_source(Lattice self, int32_t node, int32_t floor) noexcept:
    """The first of the adjacent nodes that have an edge to `node`."""
    cdef int32_t source = self.nodes[node].back
    while source > floor and self.nodes[source - 1].candidate == self.nodes[source].candidate:
        source -= 1
    return source


cdef inline int32_t last_source(Lattice self, int32_t node, int32_t ceiling) noexcept:
    cdef int32_t source = self.nodes[node].back + 1
    while source < ceiling and self.nodes[source].candidate == self.nodes[source - 1].candidate:
        source += 1
    return source


cdef class Lattice:
    """Scratch space for one sentence at a time, used by one thread at a time."""

    def __cinit__(self, Transitions transitions not None):
        self.transitions = transitions

    def __dealloc__(self):
        free(self.nodes)
        free(self.levels)
        free(self.masses)
        free(self.flows)

    cdef int build(self, const Column* columns, Py_ssize_t n, float beam) except -1 nogil:
        """Keep every node whose best path is within `beam` of the best at its word."""
        cdef Scores scores = self.transitions.scores
        cdef Candidate* boundary = &self.transitions.boundary
        cdef Column end = Column(boundary, 1, NULL)
        cdef const Column* column
        cdef Py_ssize_t i, needed, previous_count = 1
        cdef int32_t first = 0, last = 1
        self.n_levels = 1 + n + self.transitions.has_end
        reserve(<void**> &self.levels, &self.level_capacity, self.n_levels + 1, sizeof(int32_t))
        reserve(<void**> &self.nodes, &self.node_capacity, 1, sizeof(Node))
        self.nodes[0] = follow(&scores, boundary, boundary, 0)
        self.levels[0], self.levels[1] = first, last
        for i in range(self.n_levels - 1):
            column = &columns[i] if i < n else &end
            needed = last + previous_count * column.count
            if needed > self.node_capacity:
                if needed > 1 << 30:
                    with gil:
                        raise MemoryError("the lattice is too big; set beam or max_candidates")
                reserve(<void**> &self.nodes, &self.node_capacity, needed, sizeof(Node))
            if column.count == 1 and last - first == 1:  # one way on: nothing to compare
                self.nodes[last] = follow(
                    &scores, self.nodes[first].candidate, column.candidates, first
                )
                first, last = last, last + 1
            else:
                first, last = last, advance(&scores, self.nodes, first, last, column, beam)
            self.levels[i + 2] = last
            previous_count = column.count
        return 0

    cdef int best_path(self, Column* columns, Py_ssize_t n, float beam) except -1 nogil:
        """Set each column's `best`."""
        self.build(columns, n, beam)
        cdef Py_ssize_t i
        cdef int32_t node = self.levels[self.n_levels - 1]
        for i in range(node + 1, self.levels[self.n_levels]):
            if self.nodes[i].score > self.nodes[node].score:
                node = i
        if self.transitions.has_end:
            node = self.nodes[node].back
        for i in range(n - 1, -1, -1):
            columns[i].best = self.nodes[node].candidate
            node = self.nodes[node].back
        return 0

    cdef bint has_best_path(self, const Column* columns, Py_ssize_t n) noexcept:
        """Whether the built lattice has the path that the columns' `best` mark."""
        cdef Py_ssize_t i, node
        cdef const Candidate* previous = &self.transitions.boundary
        cdef const Candidate* wanted
        for i in range(self.n_levels - 1):
            wanted = columns[i].best if i < n else &self.transitions.boundary
            for node in range(self.levels[i + 1], self.levels[i + 2]):
                if (self.nodes[node].candidate == wanted
                        and self.nodes[self.nodes[node].back].candidate == previous):
                    break
            else:
                return False
            previous = wanted
        return True

    cdef double sum_paths(self) except? -1:
        """Return the log of the sum over the built paths; leave each node's share in `masses`."""
        cdef const Scores* scores = &self.transitions.scores
        cdef const int32_t* levels = self.levels
        cdef const Node* nodes = self.nodes
        cdef Py_ssize_t i, level, n_flows = 0, n_nodes = levels[self.n_levels]
        reserve(<void**> &self.masses, &self.mass_capacity, 3 * n_nodes, sizeof(double))
        cdef double* share = self.masses
        cdef double* forward = self.masses + n_nodes  # scaled to sum to 1 at each level
        cdef double* inflow = self.masses + 2 * n_nodes  # the same before scaling
        cdef double mass, total, log_total = 0
        cdef int32_t node, source, first, last
        cdef Flow flow
        memset(self.masses, 0, 3 * n_nodes * sizeof(double))
        forward[0] = 1
        for level in range(1, self.n_levels):
            total = 0
            for node in range(levels[level], levels[level + 1]):
                first = first_source(self, node, levels[level - 1])
                last = last_source(self, node, levels[level])
                reserve(<void**> &self.flows, &self.flow_capacity, n_flows + last - first,
                        sizeof(Flow))
                for source in range(first, last):
                    mass = forward[source] * exp(
                        edge_score(scores, &nodes[source], nodes[node].candidate)
                    )
                    self.flows[n_flows] = Flow(source, node, mass)
                    n_flows += 1
                    inflow[node] += mass
                total += inflow[node]
            for node in range(levels[level], levels[level + 1]):
                forward[node] = inflow[node] / total
            log_total += log(total)
        for node in range(levels[self.n_levels - 1], n_nodes):
            share[node] = forward[node]
        # Each node hands its share back to its sources, in proportion to what they sent it.
        for i in range(n_flows - 1, -1, -1):
            flow = self.flows[i]
            if flow.mass > 0:
                share[flow.source] += share[flow.target] * (flow.mass / inflow[flow.target])
        return log_total

    cdef list edges(self, Py_ssize_t level):
        """(source node, target node, target state, score) for the edges into a level."""
        cdef const Scores* scores = &self.transitions.scores
        cdef const Candidate* candidate
        cdef int32_t node, source
        cdef list edges = []
        for node in range(self.levels[level], self.levels[level + 1]):
            candidate = self.nodes[node].candidate
            for source in range(first_source(self, node, self.levels[level - 1]),
                                last_source(self, node, self.levels[level])):
                edges.append((source, node, candidate.state,
                              edge_score(scores, &self.nodes[source], candidate)))
        return edges

    cdef tuple terms(self, const Candidate* first, const Candidate* second, const Candidate* third):
        """The score of `third` after the other two, as (transition, emission, context)."""
        cdef const Scores* scores = &self.transitions.scores
        cdef Node source = follow(scores, first, <Candidate*> second, 0)
        cdef float transition = (
            self.transitions.symbol_scores[third.symbol]
            + self.transitions.symbol_backoffs[second.symbol]
            + pair_of(scores, second, third).value
            + trigram_score(scores, &source, third)
        )
        cdef float total = edge_score(scores, &source, third)
        return transition, third.emission, total - transition - third.emission
