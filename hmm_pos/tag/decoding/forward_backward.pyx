"""Forward-backward: the sum over a sentence's paths, and each candidate's posterior probability.

`forward_step` computes the forward sums, one word at a time. `backward_pass` needs no backward
sums: it divides each node's posterior among the nodes before it, in proportion to what each added
to its forward sum. The result is the textbook's forward * backward / total.

Sums are kept as logs. Where some transitions are impossible, a path that has fallen behind by more
than a double can hold may still be the only one to reach the end.
"""

from libc.math cimport INFINITY, exp, log
from libc.string cimport memset

from hmm_pos._native.scratch cimport grow
from hmm_pos._native.signals cimport check_signals
from hmm_pos.tag.lattice cimport Scores, column_at, pair_of, pair_score, trigram_score

cdef enum:
    HELD_NODES = 4096  # with more nodes, the backward pass runs as soon as all paths meet
    NEGLIGIBLE = 40  # a term this many natural logs below a sum no longer changes it


cdef struct LogSum:  # top + log(scaled)
    double top, scaled


cdef inline void log_add(LogSum* total, double term) noexcept nogil:
    if term > total.top:
        total.scaled = total.scaled * exp(total.top - term) + 1 if total.scaled else 1
        total.top = term
    elif term > total.top - NEGLIGIBLE:
        total.scaled += exp(term - total.top)


cdef inline double log_value(LogSum total) noexcept nogil:
    return total.top if total.scaled == 1 else total.top + log(total.scaled)


cdef class ForwardBackward(Scratch):
    """Scratch space for one thread.

    A node is a pair of candidates or, if no transition looks two states back, a single one.
    """

    def __cinit__(self, transitions: EdgeTables):
        self.transitions, self.first_order = transitions, transitions.first_order

    cdef double sum_paths(self, const Column* columns, Py_ssize_t n, float beam) except? -1 nogil:
        """Return the log of the sum over all paths, and fill `posteriors`.

        Paths that fall `beam` behind are left out, except Viterbi's, which the columns' `best`
        mark: a path that leads early and then fails could otherwise crowd it out.
        """
        cdef const Scores* scores = &self.transitions.scores
        cdef const Candidate* boundary = &self.transitions.boundary
        cdef const Column* column
        cdef const Column* before
        cdef Py_ssize_t i, needed, place = 0, size = 1
        cdef int32_t first = 0, last = 1, end
        cdef double highest, log_total = 0
        cdef long long done = 0
        for i in range(n):
            size += columns[i].count
        grow(self, &self.posteriors, size * sizeof(double))
        memset(self.posteriors, 0, size * sizeof(double))
        grow(self, &self.nodes, sizeof(ForwardNode))
        memset(self.nodes, 0, sizeof(ForwardNode))
        self.nodes.candidate = self.nodes.previous = boundary
        self.nodes.pair = pair_of(scores, boundary, boundary)
        for i in range(n + self.transitions.has_end):
            if last - first == 1 and last > HELD_NODES:
                backward_pass(self, first, last)
                self.nodes[0], first, last = self.nodes[first], 0, 1
            before = column_at(self.transitions, columns, n, i - 1)
            column = column_at(self.transitions, columns, n, i)
            needed = last + (1 if self.first_order else before.count) * column.count
            if needed > 1 << 30:
                raise MemoryError("the lattice is too big; set max_candidates")
            grow(self, &self.nodes, needed * sizeof(ForwardNode))
            check_signals(&done, <long long> (last - first) * column.count)
            end = forward_step(self, first, last, column, place)
            first, last = last, prune(self, last, end, beam, before, column, &highest)
            log_total += highest
            place += column.count
        return log_total + backward_pass(self, first, last)


cdef inline int32_t forward_step(
    ForwardBackward self, int32_t first, int32_t last, const Column* column, Py_ssize_t place
) noexcept nogil:
    """Append the next word's nodes, grouped by candidate, and return where they end.

    nodes[first:last] are the previous word's.
    """
    cdef const Scores* scores = &self.transitions.scores
    cdef ForwardNode* nodes = self.nodes
    cdef ForwardNode* node = nodes + last
    cdef int32_t i, source
    for i in range(column.count):
        source = first
        while source < last:
            node.candidate, node.previous = &column.candidates[i], nodes[source].candidate
            node.pair = pair_of(scores, node.previous, node.candidate)
            node.first, node.posterior, node.place = source, 0, place + i
            if self.first_order:
                node.previous, source = &self.transitions.boundary, last
            while source < last and nodes[source].candidate == node.previous:
                source += 1
            node.last = source
            node.forward = node.incoming = incoming_sum(self, node)
            if not self.first_order:
                node.forward += pair_score(scores, node.pair, node.previous, node.candidate)
            node += 1
    return node - nodes


cdef inline double incoming_score(
    ForwardBackward self, const ForwardNode* source, const ForwardNode* node
) noexcept nogil:
    """What a source adds to a node, without the part of the edge that all its sources share."""
    cdef const Scores* scores = &self.transitions.scores
    if self.first_order:
        return source.forward + pair_score(
            scores, pair_of(scores, source.candidate, node.candidate), source.candidate,
            node.candidate,
        )
    return source.forward + trigram_score(scores, source.pair, node.candidate)


cdef inline double incoming_sum(ForwardBackward self, const ForwardNode* node) noexcept nogil:
    cdef LogSum total = LogSum(-INFINITY, 0)
    cdef int32_t source
    for source in range(node.first, node.last):
        log_add(&total, incoming_score(self, &self.nodes[source], node))
    return log_value(total)


cdef inline int32_t prune(
    ForwardBackward self, int32_t first, int32_t last, float beam, const Column* before, const Column* column,
    double* highest,
) noexcept nogil:
    """Subtract the `highest` forward score from each node's, and drop those outside the beam."""
    cdef ForwardNode* nodes = self.nodes
    cdef int32_t i, kept = first
    highest[0] = -INFINITY
    for i in range(first, last):
        highest[0] = max(highest[0], nodes[i].forward)
    for i in range(first, last):
        nodes[i].forward -= highest[0]
        if not nodes[i].forward < -beam or (
            nodes[i].candidate == column.best
            and (self.first_order or nodes[i].previous == before.best)
        ):
            nodes[kept] = nodes[i]
            kept += 1
    return kept


cdef double backward_pass(ForwardBackward self, int32_t first, int32_t last) except? -1 nogil:
    """From the last nodes back, divide each one's posterior among its sources.

    Returns the log of the last nodes' forward sum.
    """
    cdef ForwardNode* nodes = self.nodes
    cdef const ForwardNode* node
    cdef ForwardNode* source
    cdef int32_t i, j
    cdef double share
    cdef double* expected = NULL
    cdef long long done = 0
    cdef LogSum total = LogSum(-INFINITY, 0)
    for i in range(first, last):
        log_add(&total, nodes[i].forward)
    for i in range(first, last):
        nodes[i].posterior = exp(nodes[i].forward - total.top) / total.scaled
    for i in range(last - 1, 0, -1):
        node = &nodes[i]
        if not node.posterior > 0:
            continue
        check_signals(&done, node.last - node.first)
        self.posteriors[node.place] += node.posterior
        if self.expected_rows is not None:
            expected = expected_row(self, node)
        for j in range(node.first, node.last):
            source, share = &nodes[j], node.posterior
            if node.last - node.first > 1:
                share *= exp(incoming_score(self, source, node) - node.incoming)
            source.posterior += share
            if expected != NULL:
                expected[(source.candidate if self.first_order else source.previous).state] += share
    return log_value(total)


cdef double* expected_row(ForwardBackward self, const ForwardNode* node) except NULL with gil:
    """The expected count of each state just before the node's state, or its pair of states."""
    key = node.previous.state, node.candidate.state
    row = self.expected_rows.get(key)
    if row is None:
        row = self.expected_rows[key] = bytearray(self.transitions.n_symbols * sizeof(double))
    return <double*> <char*> <bytearray> row
