from hmm_pos.tag.decoding.second_look cimport SecondLook
from hmm_pos.tag.decoding.viterbi cimport Viterbi
from hmm_pos.tag.emissions.candidates cimport CandidateLookup
from hmm_pos.tag.lattice cimport Column


cdef class Search:
    cdef CandidateLookup lookup
    cdef Viterbi viterbi
    cdef SecondLook second_look
    cdef Column* columns  # by word of the batch
    cdef Py_ssize_t capacity

    cdef int reserve(self, Py_ssize_t n_words) except -1 nogil
    cdef Py_ssize_t scratch_bytes(self) noexcept nogil
    cdef int reset_scratch(self) except -1
