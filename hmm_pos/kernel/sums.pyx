"""Forward-backward: the sum over a sentence's paths, and each candidate's share of it."""

from libc.math cimport exp, log
from libc.stdlib cimport free
from libc.string cimport memset

from hmm_pos.kernel.lattice cimport Scores, column_at, pair_of, pair_score, trigram_score
from hmm_pos.kernel.memory cimport reserve

cdef enum:
    HELD_NODES = 4096  # beyond so many, they are settled as soon as all paths meet


cdef class Sums:
    """Scratch space for one thread."""

    def __cinit__(self, Transitions transitions not None):
        self.transitions = transitions

    def __dealloc__(self):
        free(self.nodes)
        free(self.shares)

    cdef double add_up(self, const Column* columns, Py_ssize_t n, float beam) except? -1 nogil:
        """Return the log of the sum, and fill `shares`.

        Paths that fall `beam` behind are left out, except the one that the columns' `best` mark:
        a path that leads early and then fails could otherwise crowd it out.
        """
        cdef const Scores* scores = &self.transitions.scores
        cdef const Candidate* boundary = &self.transitions.boundary
        cdef const Column* column
        cdef const Column* before
        cdef Py_ssize_t i, needed, place = 0, size = 1
        cdef int32_t first = 0, last = 1, end
        cdef double total, log_total = 0, least = exp(-<double> beam)
        for i in range(n):
            size += columns[i].count
        reserve(<void**> &self.shares, &self.share_capacity, size, sizeof(double))
        memset(self.shares, 0, size * sizeof(double))
        reserve(<void**> &self.nodes, &self.node_capacity, 1, sizeof(Node))
        self.nodes[0] = Node(boundary, pair_of(scores, boundary, boundary), 0, 0, 1, 0, 0)
        for i in range(n + self.transitions.has_end):
            if last - first == 1 and last > HELD_NODES:
                settle(self, first, last)
                self.nodes[0], first, last = self.nodes[first], 0, 1
            before = column_at(self.transitions, columns, n, i - 1)
            column = column_at(self.transitions, columns, n, i)
            needed = last + before.count * column.count
            if needed > 1 << 30:
                with gil:
                    raise MemoryError("the lattice is too big; set max_candidates")
            reserve(<void**> &self.nodes, &self.node_capacity, needed, sizeof(Node))
            end = flow(scores, self.nodes, first, last, column, place)
            first, last = last, prune(self.nodes, last, end, least, before, column, &total)
            log_total += log(total)
            place += column.count
        settle(self, first, last)
        return log_total


cdef inline int32_t flow(
    const Scores* scores, Node* nodes, int32_t first, int32_t last, const Column* column,
    Py_ssize_t place,
) noexcept nogil:
    """Append the nodes that follow nodes[first:last], those of one candidate together."""
    cdef const Candidate* candidate
    cdef const Candidate* previous
    cdef const Pair* pair
    cdef int32_t i, source, start, end = last
    cdef double mass, shared
    for i in range(column.count):
        candidate, source = &column.candidates[i], first
        while source < last:
            previous, start, mass = nodes[source].candidate, source, 0
            pair = pair_of(scores, previous, candidate)
            shared = pair_score(scores, pair, previous, candidate)
            while source < last and nodes[source].candidate == previous:
                mass += nodes[source].forward * exp(
                    shared + trigram_score(scores, nodes[source].pair, candidate)
                )
                source += 1
            nodes[end] = Node(candidate, pair, start, source, mass, 0, place + i)
            end += 1
    return end


cdef inline int32_t prune(
    Node* nodes, int32_t first, int32_t last, double least, const Column* before,
    const Column* column, double* total,
) noexcept nogil:
    """Drop the nodes below `least` times the heaviest, and scale the rest by their `total`."""
    cdef int32_t i, kept = first
    cdef double heaviest = 0
    for i in range(first, last):
        heaviest = max(heaviest, nodes[i].forward)
    total[0] = 0
    for i in range(first, last):
        if not nodes[i].forward < least * heaviest or (
            nodes[i].candidate == column.best and nodes[nodes[i].first].candidate == before.best
        ):
            total[0] += nodes[i].forward
            nodes[kept] = nodes[i]
            kept += 1
    for i in range(first, kept):
        nodes[i].forward /= total[0]
    return kept


cdef void settle(Sums self, int32_t first, int32_t last) noexcept nogil:
    """From the last nodes back, hand each one's share to its sources, as they contributed."""
    cdef const Scores* scores = &self.transitions.scores
    cdef Node* nodes = self.nodes
    cdef const Node* node
    cdef int32_t i, source
    cdef double total
    for i in range(first, last):
        nodes[i].share = nodes[i].forward
    for i in range(last - 1, 0, -1):
        node = &nodes[i]
        self.shares[node.place] += node.share
        if node.last - node.first == 1:
            nodes[node.first].share += node.share
        elif node.share > 0:
            total = 0
            for source in range(node.first, node.last):
                total += sent(scores, &nodes[source], node)
            for source in range(node.first, node.last):
                nodes[source].share += node.share * (sent(scores, &nodes[source], node) / total)


cdef inline double sent(const Scores* scores, const Node* source, const Node* node) noexcept nogil:
    """Up to a factor that all of a node's sources share."""
    return source.forward * exp(trigram_score(scores, source.pair, node.candidate))
