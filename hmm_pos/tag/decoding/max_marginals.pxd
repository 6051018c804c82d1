from libc.stdint cimport int32_t

from hmm_pos._native.scratch cimport Scratch
from hmm_pos.tag.lattice cimport Column


cdef struct Arc:  # one path, continued to up to four candidates of the next word
    float scores[4]  # of the four longer paths
    float forward  # the score of the path itself
    int32_t source  # the path's number: 4 * its block's number + its place in the block
    int32_t target  # the number of the block that has the longer paths; 0 at a stretch's end
    int32_t candidate  # where the path's last candidate is in `MaxMarginals.scores`


cdef struct Choice:  # one of an ambiguous word's candidates
    int32_t index  # its place in the word's column
    float prior  # the score of the best path through it, less that of the best path of all


cdef struct AmbiguousWord:  # a word that has rivals. Its first choice is Viterbi's.
    Py_ssize_t position  # in the batch
    Py_ssize_t first, count  # its choices, in `MaxMarginals.choices`
    Py_ssize_t start, end  # its sentence's words
    Choice rival  # the strongest of its other choices


cdef enum:
    MOST_CHOICES = 32  # for one word; its least likely candidates are left out


cdef class MaxMarginals(Scratch):
    cdef float margin  # a candidate is a rival if its best path is no further behind than this
    cdef AmbiguousWord* ambiguous  # the result, in the order of the words
    cdef Choice* choices
    cdef Py_ssize_t n_ambiguous, n_choices
    # Scratch space, for the words that Viterbi searches together.
    cdef Arc* arcs
    cdef Py_ssize_t n_arcs
    cdef float* backward  # by path: the best score that the rest of its stretch can add
    cdef float* scores  # by candidate: its max-marginal

    cdef int backward_pass(self, Py_ssize_t n_blocks, Py_ssize_t n_candidates) except -1 nogil
    cdef int find_ambiguous(
        self, const Column* columns, Py_ssize_t start, Py_ssize_t end, const float* scores
    ) except -1 nogil
