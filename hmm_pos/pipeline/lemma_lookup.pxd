from libc.stdint cimport int32_t, int64_t, uint8_t

from hmm_pos._native.hashing cimport Index
from hmm_pos.lemmatize.lemmatizer cimport Lemmatizer
from hmm_pos.pipeline.worker cimport Worker


cdef class LemmaLookup:
    cdef Lemmatizer lemmatizer
    cdef object owners
    cdef const int32_t* state_tags
    cdef const int32_t* unmarked  # by state: the one to lemmatise it as; see `without_slips`
    cdef const uint8_t* roles  # by state: IS_VERB and HELPS
    cdef bint has_listed
    # From a word and a tag to a string's number, from 1; and the same from an `auxiliary_key`.
    cdef Index listed
    cdef const char* content
    cdef const int64_t* stops

    cdef const char** of_batch(self, Worker worker) except NULL nogil
