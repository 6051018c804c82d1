from libc.stdint cimport int32_t

from hmm_pos.kernel.lattice cimport Candidate, Column, Pair, Transitions

cdef enum:  # a beam that finds the best path still drops paths that matter to a sum
    SUM_BEAM_FACTOR = 2


cdef struct Node:  # a pair of candidates: this one, and that of the nodes `first:last`
    const Candidate* candidate
    const Pair* pair
    int32_t first, last
    double forward  # scaled to sum to 1 at each word
    double share  # of all paths
    Py_ssize_t place  # of its candidate in `shares`


cdef class Sums:
    cdef Transitions transitions
    cdef Node* nodes
    cdef double* shares  # of all paths, for each candidate of each column in turn
    cdef Py_ssize_t node_capacity, share_capacity

    cdef double add_up(self, const Column* columns, Py_ssize_t n, float beam) except? -1 nogil
