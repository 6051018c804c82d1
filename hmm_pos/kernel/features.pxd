from libc.stdint cimport uint16_t, uint64_t

from hmm_pos.kernel.hashing cimport Index
from hmm_pos.kernel.spelling cimport Spelling

cpdef enum:  # feature templates
    ENDINGS = 0  # capitalisation, then the endings from length 0 up
    ENDINGS_BY_CAPITAL = 1  # the same, with capitalised words' endings kept apart
    ENDINGS_BY_HYPHEN = 2
    SPELLING = 3  # everything that the log-linear guesser uses

cdef enum:
    MAX_EXTENSIONS = 16
    MAX_FEATURES = 64


cdef struct Family:  # what the corpus says of all casings of one word; a row of `families`
    uint16_t commonest_casing
    uint16_t tags[2][3]  # the main tags (from 1; 0 is none) of the two commonest casings
    uint16_t frequent
    uint16_t title_surprise, upper_surprise  # in quarters of a natural log


cdef class Features:
    cdef object owners
    cdef Index index
    cdef const Family* families
    cdef int template, max_ending, n_extensions
    cdef uint64_t extensions[MAX_EXTENSIONS]
    cdef int extension_lengths[MAX_EXTENSIONS]

    cdef const Family* family(self, const Spelling* word) noexcept nogil
    cdef int extract(self, const Spelling* word, bint caseless, uint64_t* out) noexcept nogil
