from libc.stdint cimport int32_t, uint16_t

from hmm_pos.kernel.lattice cimport Candidate, Column, Transitions
from hmm_pos.kernel.memory cimport Arena


cdef struct Node:  # a path, up to a candidate
    float score  # relative to the best at this word, once all are known
    int32_t back
    uint16_t lane
    uint16_t index  # of the candidate in its column
    int32_t key  # names its last two candidates until rivals have merged; then, its symbol


cdef struct Lane:  # a stretch of a sentence whose best path depends on no other
    Column* columns
    const Candidate* candidates[2]  # of the even and the odd position last reached
    int32_t n, steps  # columns; and one more step if it ends the sentence
    int32_t keys  # the first of its nodes' keys
    int32_t last  # the best node at its end, or -1
    float top  # the best score at the current word


cdef class Search:
    cdef Transitions transitions
    cdef float beam
    cdef Arena arena
    cdef float** rows  # by pair, and then by the second symbol of a pair never seen
    cdef Node* nodes
    cdef Lane* lanes
    cdef int32_t* holders  # by key: the latest node to have it
    cdef Py_ssize_t node_capacity, holder_capacity, n_lanes, n_keys, widest

    cdef int best_paths(self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n) except -1 nogil
    cdef void shrink(self) noexcept nogil
