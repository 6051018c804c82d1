from libc.stdint cimport uint16_t, uint64_t

from hmm_pos._native.hashing cimport Index
from hmm_pos._native.scratch cimport Scratch
from hmm_pos._native.utf8 cimport Text
from hmm_pos.tag.emissions.word_cache cimport WordCache, WordEntry
from hmm_pos.tag.emissions.word_tables cimport WordTables
from hmm_pos.text.spelling cimport Spelling
from hmm_pos.unknown.guesser cimport Guesses


cdef struct States:  # a set of state numbers
    const uint16_t* items
    int count


cdef class StateSets:
    cdef object owners  # the arrays that the pointers below point into
    cdef Index index
    cdef const uint16_t* states

    cdef States get(self, uint64_t key) noexcept nogil


cdef class CandidateLookup(Scratch):
    cdef WordTables words
    cdef StateSets lexicon
    cdef WordCache cache
    cdef int search  # its `SearchKind`
    cdef Guesses guesses
    cdef float* masses  # Scratch space with a number for each state. All 0 between calls.
    # `spell_out` sets these two, for the word that it was last given.
    cdef Spelling spelling  # the word in the corpus's spelling
    cdef uint64_t respelt_key  # the key of that spelling, or 0 if the word needed no respelling

    cdef bint is_unknown(self, Text word) noexcept nogil
    cdef const Spelling* spelling_of(self, Text word) except NULL nogil
    cdef WordEntry* look_up(self, const WordEntry* word, bint caseless) except NULL nogil
    cdef WordEntry* with_states(self, const WordEntry* entry, States states) except NULL nogil
    cdef WordEntry* within(self, const WordEntry* word, States states) except NULL nogil
