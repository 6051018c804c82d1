from hmm_pos.tag.decoding.rivals cimport Rivals
from hmm_pos.tag.decoding.viterbi cimport Viterbi
from hmm_pos.tag.lattice cimport Candidate, Column


cdef struct Verdict:  # on one choice
    float change  # what rescoring adds to its score in the lattice
    float support  # what is added besides while the best path is chosen, and to no probability


cdef struct Place:  # of a doubt that is searched again
    Py_ssize_t doubt, column  # its number, and its word's place in `narrowed`


cdef class SecondLook(Rivals):
    cdef Verdict* verdicts  # by choice
    cdef char* notes  # scratch space for the rescorer
    cdef char* entries  # the doubtful words' entries, copied and changed
    # The stretches to search again, where only the doubtful words have more than one candidate.
    cdef Column* narrowed
    cdef Candidate* candidates  # the choices of their doubtful words
    cdef Py_ssize_t* ends
    cdef Place* places
    cdef Py_ssize_t verdict_capacity, entry_capacity, narrowed_capacity, end_capacity, place_capacity
    cdef Py_ssize_t candidate_capacity, note_capacity

    cdef int reserve_verdicts(self) except -1 nogil
    cdef int apply_changes(self, Column* columns) except -1 nogil
    cdef int search_again(self, Viterbi viterbi, Column* columns) except -1 nogil
