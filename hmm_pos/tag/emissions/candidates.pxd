from libc.stdint cimport uint16_t, uint64_t

from hmm_pos.tag.emissions.word_cache cimport Cache, Entry
from hmm_pos.unknown.guesser cimport Guesses
from hmm_pos._native.hashing cimport Index
from hmm_pos.tag.lattice cimport Context
from hmm_pos.text.spelling cimport Spelling
from hmm_pos._native.utf8 cimport Text
from hmm_pos.tag.emissions.word_tables cimport Words


cdef struct States:
    const uint16_t* items
    int count


cdef class StateSets:
    cdef object owners
    cdef Index index
    cdef const uint16_t* states

    cdef States find(self, uint64_t key) noexcept nogil


cdef class Lookup:
    cdef Words words
    cdef StateSets lexicon
    cdef Cache cache
    cdef Context** contexts  # those in the cache, by stored context and by class
    cdef Guesses guesses
    cdef object owner
    cdef float* masses  # by state; all 0 between calls
    # Of the word last spelt out:
    cdef Spelling spelling  # its plainest form
    cdef uint64_t plain_key

    cdef int use(self, Cache cache) except -1
    cdef bint is_unknown(self, Text word) noexcept nogil
    cdef Entry* look_up(self, const Entry* word, bint caseless) except NULL nogil
    cdef Entry* with_states(self, const Entry* entry, States states) except NULL nogil
    cdef Entry* within(self, const Entry* word, States states) except NULL nogil
