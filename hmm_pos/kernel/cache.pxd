from cpython.object cimport PyObject
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport uint16_t
from libc.string cimport memcmp

from hmm_pos.kernel.lattice cimport Candidate


cdef struct Entry:  # a word; its candidates follow it in memory
    PyObject* word
    Entry* caseless  # the same word with its case ignored, once that has been needed
    Entry* older  # the entry made before this one
    uint16_t count
    uint16_t traits
    bint known


cdef struct Place:
    Py_hash_t hash
    Entry* entry


cdef inline Candidate* candidates_of(const Entry* entry) noexcept nogil:
    return <Candidate*> (entry + 1)


cdef inline bint same_text(object a, object b) noexcept:
    return a is b or (
        PyUnicode_GET_LENGTH(a) == PyUnicode_GET_LENGTH(b)
        and PyUnicode_KIND(a) == PyUnicode_KIND(b)
        and not memcmp(
            PyUnicode_DATA(a), PyUnicode_DATA(b), PyUnicode_GET_LENGTH(a) * PyUnicode_KIND(a)
        )
    )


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
        if place.hash == hash and same_text(<object> place.entry.word, word):
            return place.entry
        at = (at + 1) & cache.mask
        place = &cache.places[at]
    return NULL
