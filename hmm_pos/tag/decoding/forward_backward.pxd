from libc.stdint cimport int32_t

from hmm_pos._native.scratch cimport Scratch
from hmm_pos.tag.lattice cimport Candidate, Column, EdgeTables, Pair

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


cdef class ForwardBackward(Scratch):
    cdef EdgeTables transitions
    cdef bint first_order
    cdef dict expected_rows  # if set, it collects expected transitions; see `expected_row`
    cdef ForwardNode* nodes
    cdef double* posteriors  # the result: a probability for each candidate of each column in turn

    cdef double sum_paths(self, const Column* columns, Py_ssize_t n, float beam) except? -1 nogil
