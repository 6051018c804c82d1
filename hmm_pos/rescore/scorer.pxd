from libc.stdint cimport int16_t, int32_t, uint32_t, uint64_t

from hmm_pos._native.hashing cimport mix

cpdef enum:
    SCALE = 256  # scores are whole numbers, log odds times this, so every platform gets the same
    MOST_TEMPLATES = 256


cdef class Templates:
    cdef readonly int count, n_atoms
    cdef object owners
    cdef const uint32_t* seeds  # by template: the hash of its text
    cdef const int32_t* starts  # by template: where its atoms start in `atom_numbers`
    cdef const int32_t* atom_numbers  # each template's atoms, as places in a row of atoms

    cdef void features(self, const uint32_t* atoms, uint32_t* keys) noexcept nogil


cdef class Scorer:
    cdef Templates templates
    cdef object owner
    cdef const int16_t* weights
    cdef uint64_t mask  # the number of weights, less 1

    cdef int score(self, const uint32_t* keys, uint32_t label) noexcept nogil


cdef inline uint64_t slot_of(uint32_t key, uint32_t label, uint64_t mask) noexcept nogil:
    """Where the weight of one feature for one label lies. Model files depend on this."""
    return mix(label, key) & mask
