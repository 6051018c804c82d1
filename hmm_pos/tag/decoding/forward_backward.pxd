from libc.stdint cimport int32_t

from hmm_pos.tag.lattice cimport Candidate, Column, Pair, EdgeTables
from hmm_pos.tag.decoding.expected_counts cimport TripleCounter

cdef enum:  # a beam that finds the best path still drops paths that matter to a sum
    SUM_BEAM_FACTOR = 2


cdef struct ForwardNode:  # the paths that come to a candidate from the nodes `first:last`
    const Candidate* candidate
    const Candidate* previous  # of all those nodes; the boundary if it makes no difference
    const Pair* pair
    int32_t first, last
    double incoming  # the log of the sum of what they `incoming_score`
    double forward  # the log of the paths' sum, less that of the word's highest node
    double posterior  # of all paths
    Py_ssize_t place  # of its candidate in `posteriors`


cdef class ForwardBackward:
    cdef EdgeTables transitions
    cdef bint first_order
    cdef TripleCounter trigrams  # if set, it is given each edge's share, by its states
    cdef ForwardNode* nodes
    cdef double* posteriors  # of all paths, for each candidate of each column in turn
    cdef Py_ssize_t node_capacity, posterior_capacity

    cdef double sum_paths(self, const Column* columns, Py_ssize_t n, float beam) except? -1 nogil
