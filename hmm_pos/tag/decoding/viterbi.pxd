from libc.stdint cimport int32_t, uint16_t

from hmm_pos.tag.lattice cimport Candidate, Column, EdgeTables
from hmm_pos._native.memory cimport Arena

cdef enum:  # the kinds of step; 1 to 4 have that many candidates
    LAST = 0  # of its stretch
    MANY = 5
    KINDS = 6


cdef struct Step:  # a word, or a sentence's boundary
    Column* column
    Candidate* candidates
    float top  # the best score of a path to here
    int32_t winner  # if it is LAST, the node before it on the best path; or else 0
    int32_t successors  # where those for the candidates before it start
    uint16_t count, kind


cdef struct PathBlock:  # the best paths through one candidate to up to four of the next word's
    float scores[4]
    int32_t backs[4]  # nodes
    const Candidate* candidates
    Step* step
    int32_t first  # the place of `candidates` among the step's
    int32_t symbol  # of the one candidate before
    int32_t present  # a bit for each of the four that there is
    int32_t padding


cdef struct BackPointer:  # a path that was within the beam
    int32_t back
    int32_t index  # of its last candidate among the step's


cdef struct ScratchArray:
    void* items
    Py_ssize_t capacity


cdef class Viterbi:
    cdef EdgeTables transitions
    cdef float beam
    cdef Arena arena
    cdef float** rows  # by two symbols; and then by the second, for pairs never seen
    cdef ScratchArray steps, nodes, blocks, new_blocks
    cdef ScratchArray successors  # by candidate: 1 + the first of the new blocks that go on from it, or 0
    cdef ScratchArray paths  # for each kind of step, those that wait for one: 4 * block + place
    cdef Py_ssize_t n_nodes, n_blocks
    cdef Column outside  # takes the choices of the boundaries

    cdef int best_paths(self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n) except -1 nogil
    cdef Py_ssize_t scratch_bytes(self) noexcept nogil
    cdef void free_scratch(self) noexcept nogil
