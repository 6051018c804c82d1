from libc.stdint cimport uint32_t, uint8_t

from hmm_pos._native.utf8 cimport Text
from hmm_pos.lemmatize.records cimport LemmaRecords

cdef enum:
    LEMMA_BYTES = 1200  # the buffer that `Lemmatizer.lemma` needs: four bytes for each code point


cdef class Lemmatizer:
    cdef LemmaRecords records
    cdef const uint8_t* weights
    cdef uint32_t mask  # turns a clue's hash into an index of `weights`
    cdef object alphabet  # the corpus's `Alphabet`, or None
    cdef const uint8_t* unchanged  # that alphabet's array, or NULL

    cdef int lemma(self, Text word, int state, bint caseless, char* buffer, Text* out) except -1 nogil
