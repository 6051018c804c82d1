from libc.stdint cimport int32_t, uint16_t

from hmm_pos._native.scratch cimport Scratch
from hmm_pos.tag.decoding.max_marginals cimport MaxMarginals
from hmm_pos.tag.decoding.transition_rows cimport TransitionRows
from hmm_pos.tag.lattice cimport Candidate, Column, EdgeTables

cdef enum:  # the kinds of step; a step of kind 1 to 4 has that many candidates
    LAST = 0  # the last step of its stretch
    MANY = 5
    KINDS = 6


cdef struct Step:  # a word, or a sentence's boundary
    Column* column
    Candidate* candidates
    float top  # the best score of a path to here
    int32_t winner  # for a LAST step, the back pointer of the stretch's best path; otherwise 0
    int32_t first  # where its candidates start in the arrays by candidate
    uint16_t count, kind


cdef struct PathBlock:  # the best paths through one candidate to up to four of the next word's
    float scores[4]
    int32_t backs[4]  # each path's back pointer, as an index into `Viterbi.nodes`
    const Candidate* candidates
    Step* step
    int32_t first  # the place of `candidates` among the step's
    int32_t symbol  # the symbol of the candidate that all four paths come through
    int32_t present  # a bit for each of the four places that holds a path
    int32_t padding


cdef struct BackPointer:  # the end of a path that was within the beam
    int32_t back
    int32_t index  # which of its step's candidates the path ends in


cdef class Viterbi(Scratch):
    cdef EdgeTables transitions
    cdef float beam
    cdef TransitionRows rows
    cdef Step* steps
    cdef BackPointer* nodes
    cdef PathBlock* blocks
    cdef PathBlock* new_blocks
    # For each candidate: 1 + the index of the first new block that continues from it, or 0.
    # In a bigram model, all of a word's candidates share the place of the first.
    cdef int32_t* successors
    cdef int32_t* paths  # the paths to extend, by their next step's kind: 4 * block + place
    cdef Py_ssize_t n_nodes, n_blocks, n_candidates
    # Blocks are numbered from 1 across all steps. These are the first numbers in the two arrays.
    cdef Py_ssize_t first_block, first_new_block
    cdef Column outside  # a dummy column, in which `trace_back` sets the boundaries' `best`

    cdef int best_paths(
        self, Column* columns, const Py_ssize_t* ends, Py_ssize_t n, MaxMarginals marginals=*
    ) except -1 nogil
