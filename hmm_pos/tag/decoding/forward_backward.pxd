from libc.stdint cimport int32_t

from hmm_pos.tag.lattice cimport Candidate, Column, Pair, EdgeTables
from hmm_pos.tag.decoding.expected_counts cimport TripleCounter

cdef enum:  # sums use a wider beam than Viterbi: paths that cannot win still add to a sum
    SUM_BEAM_FACTOR = 2


cdef struct ForwardNode:  # the paths that come to a candidate from the nodes `first:last`
    const Candidate* candidate
    const Candidate* previous  # the candidate of those nodes; the boundary in a first-order model
    const Pair* pair
    int32_t first, last
    double incoming  # the log of the sum of those nodes' `incoming_score`s
    double forward  # the log forward sum, less the highest at this word
    double posterior  # the probability that a path goes through this node
    Py_ssize_t place  # the index of its candidate in `posteriors`


cdef class ForwardBackward:
    cdef EdgeTables transitions
    cdef bint first_order
    cdef TripleCounter trigrams  # if set, it collects expected trigram counts for Baum-Welch
    cdef ForwardNode* nodes
    cdef double* posteriors  # the result: a probability for each candidate of each column in turn
    cdef Py_ssize_t node_capacity, posterior_capacity

    cdef double sum_paths(self, const Column* columns, Py_ssize_t n, float beam) except? -1 nogil
