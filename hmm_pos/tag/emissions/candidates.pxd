from libc.stdint cimport uint16_t, uint64_t

from hmm_pos.tag.emissions.word_cache cimport WordCache, WordEntry
from hmm_pos.unknown.guesser cimport Guesses
from hmm_pos._native.hashing cimport Index
from hmm_pos.tag.lattice cimport Context
from hmm_pos.text.spelling cimport Spelling
from hmm_pos._native.utf8 cimport Text
from hmm_pos.tag.emissions.word_tables cimport WordTables


cdef struct States:
    const uint16_t* items
    int count


cdef class StateSets:
    cdef object owners
    cdef Index index
    cdef const uint16_t* states

    cdef States find(self, uint64_t key) noexcept nogil


cdef class CandidateLookup:
    cdef WordTables words
    cdef StateSets lexicon
    cdef WordCache cache
    cdef Context** contexts  # those in the cache, by stored context and by class
    cdef Guesses guesses
    cdef object owner
    cdef float* masses  # by state; all 0 between calls
    # Of the word last spelt out:
    cdef Spelling spelling  # its plainest form
    cdef uint64_t plain_key

    cdef int use(self, WordCache cache) except -1
    cdef bint is_unknown(self, Text word) noexcept nogil
    cdef WordEntry* look_up(self, const WordEntry* word, bint caseless) except NULL nogil
    cdef WordEntry* with_states(self, const WordEntry* entry, States states) except NULL nogil
    cdef WordEntry* within(self, const WordEntry* word, States states) except NULL nogil
