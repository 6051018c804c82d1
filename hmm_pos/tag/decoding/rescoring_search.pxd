from hmm_pos.tag.decoding.max_marginals cimport MaxMarginals
from hmm_pos.tag.decoding.viterbi cimport Viterbi
from hmm_pos.tag.emissions.candidates cimport CandidateLookup
from hmm_pos.tag.lattice cimport Candidate, Column


cdef struct ScoreDelta:  # of one choice
    float change  # what rescoring adds to its score in the lattice
    float support  # what is added besides while the best path is chosen, and to no probability


cdef struct Place:  # of an ambiguous word that is searched again
    Py_ssize_t word, column  # its indices in `ambiguous` and in `narrowed`


cdef class RescoringSearch(MaxMarginals):
    cdef CandidateLookup lookup
    cdef Viterbi viterbi
    cdef Column* columns  # by word of the batch
    cdef ScoreDelta* deltas  # by choice
    cdef char* notes  # scratch space for the rescorer
    cdef char* entries  # the ambiguous words' entries, copied and changed
    # The stretches to search again, where only the ambiguous words have more than one candidate.
    cdef Column* narrowed
    cdef Candidate* candidates  # the choices of their ambiguous words
    cdef Py_ssize_t* ends
    cdef Place* places

    cdef int apply_deltas(self) except -1 nogil
    cdef int search_again(self) except -1 nogil
