from libc.stdint cimport int32_t, uint16_t, uint64_t, uint8_t

from hmm_pos._native.hashing cimport Index, find
from hmm_pos.tag.lattice cimport EdgeTables
from hmm_pos.text.spelling cimport Spelling
from hmm_pos.unknown.features cimport SpellingFeatures
from hmm_pos.unknown.guesser cimport Guesser


cdef enum:  # an entry's traits; the high byte is its evidence (see `traits_of`)
    CAPITALIZED = 1
    FREQUENT = 2
    HAS_CASE = 4
    HAS_CAPITAL = 8
    ALL_CAPITALS = 16
    COUNTED = 32  # the word's candidates come from counts, not only from the guesser
    CASELESS = 64  # the candidates were chosen with the word's case ignored
    KNOWN = 128  # the corpus or a word list has the word in this spelling

cpdef enum:
    # The stored `word_traits` use KNOWN's bit for the opposite, as few words then have it set.
    # `candidates.pyx` inverts the bit as it finds a word.
    ONLY_UNTAGGED = KNOWN


cdef struct CandidateRange:  # a known word, as the vocabulary's index holds it
    uint16_t traits
    uint16_t count
    int32_t start  # the index of its first candidate


cdef class WordTables:
    cdef object owners, spellings
    cdef const uint8_t* unchanged  # see `Alphabet`
    cdef Guesser guesser
    cdef EdgeTables transitions
    cdef Index vocabulary, endings
    cdef const uint16_t* states
    cdef const float* log_masses
    cdef const int32_t* context_ids
    cdef const uint16_t* class_symbols
    cdef const float* class_log_counts
    cdef const float* state_shares
    cdef const uint16_t* state_tags
    cdef float emission_weight
    cdef int n_states


cdef uint16_t traits_of(SpellingFeatures features, const Spelling* word) noexcept nogil


cdef inline CandidateRange candidate_range(const Index* index, uint64_t key) noexcept nogil:
    """The range of a word's candidates. Its count is 0 if the index lacks the key."""
    cdef uint64_t value = find(index, key)
    return CandidateRange(<uint16_t> value, <uint16_t> (value >> 16), value >> 32)
