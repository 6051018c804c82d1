from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_Compare, PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport int8_t, uint8_t, uint16_t
from libc.string cimport memcmp

from hmm_pos.kernel.lattice cimport Candidate


cdef struct Entry:  # a word; its candidates follow it in memory
    PyObject* word
    Entry* caseless  # the same word with its case ignored, once that has been needed
    Entry* older  # the entry made before this one
    uint16_t count
    uint16_t traits
    uint8_t known
    int8_t length  # of `text`, or -1 if the word is not a short one in Latin-1
    char text[10]  # a copy, so that a lookup need not visit the word's object


cdef struct Place:
    Py_hash_t hash
    Entry* entry


cdef inline Candidate* candidates_of(const Entry* entry) noexcept nogil:
    return <Candidate*> (entry + 1)


cdef inline bint is_entry_of(const Entry* entry, str word) noexcept:
    if entry.length != PyUnicode_GET_LENGTH(word) or PyUnicode_KIND(word) != 1:
        return PyUnicode_Compare(<object> entry.word, word) == 0
    return memcmp(entry.text, PyUnicode_DATA(word), entry.length) == 0


cdef class Cache:
    cdef Place* places
    cdef size_t mask, n_words
    cdef size_t size  # in bytes, roughly
    cdef Entry* newest
    cdef list blocks
    cdef char* free_space
    cdef size_t free_size

    cdef Entry* allocate(self, str word, int count) except NULL
    cdef int remember(self, Entry* entry, Py_hash_t hash) except -1


cdef inline Entry* recall(Cache cache, str word, Py_hash_t hash) noexcept:
    cdef size_t at = hash & cache.mask
    cdef Place* place = &cache.places[at]
    while place.entry != NULL:
        if place.hash == hash and is_entry_of(place.entry, word):
            return place.entry
        at = (at + 1) & cache.mask
        place = &cache.places[at]
    return NULL
