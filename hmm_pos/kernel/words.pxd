from libc.stdint cimport int32_t, uint16_t

from hmm_pos.kernel.cache cimport Cache, Entry
from hmm_pos.kernel.guesser cimport Guesser
from hmm_pos.kernel.hashing cimport Index
from hmm_pos.kernel.lattice cimport Transitions

cdef enum:  # an entry's traits; the high byte is its evidence (see `traits_of`)
    CAPITALIZED = 1
    FREQUENT = 2
    HAS_CASE = 4
    HAS_CAPITAL = 8
    ALL_CAPITALS = 16
    COUNTED = 32  # its candidates come from counts
    CASELESS = 64  # and were chosen with its case ignored


cdef struct Context:  # a distribution over the previous state, and one over the next
    int32_t left_row, right_row
    float left_backoff, right_backoff


cdef class Words:
    cdef object owners, spellings
    cdef Guesser guesser
    cdef Transitions transitions
    cdef Index vocabulary, endings
    cdef const uint16_t* states
    cdef const float* log_masses
    cdef const int32_t* context_ids
    cdef const Context* contexts
    cdef const uint16_t* class_symbols
    cdef const float* class_log_counts
    cdef const float* state_shares
    cdef const uint16_t* state_tags
    cdef float emission_weight
    cdef int n_states

    cdef Entry* look_up(self, Cache cache, str word, bint caseless) except NULL
    cdef Entry* with_states(
        self, Cache cache, const Entry* entry, tuple states, bint level
    ) except NULL
