from libc.stdint cimport int32_t, int64_t

from hmm_pos.kernel.lattice cimport Candidate, Column, Pair, Transitions


cdef struct Node:  # a pair of candidates: this one, and that of the node `back`
    Candidate* candidate
    const Pair* pair
    float score  # of the best path here, relative to the best at this word
    int32_t back
    int32_t index  # of the candidate in its column
    int32_t lane


cdef struct Lane:  # one sentence
    Column* columns
    Py_ssize_t n
    int64_t top  # the best offer at the current word
    int32_t offers  # where its offers start
    int32_t last  # the best node so far at its end, or -1


cdef class Search:
    cdef Transitions transitions
    cdef float beam
    cdef Node* nodes
    cdef Lane* lanes
    cdef int64_t* offers
    cdef Py_ssize_t node_capacity, lane_capacity, offer_capacity

    cdef int best_paths(self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n) except -1 nogil
