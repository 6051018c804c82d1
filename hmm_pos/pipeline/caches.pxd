from hmm_pos.split.run_cache cimport RunCache
from hmm_pos.tag.emissions.word_cache cimport WordCache


cdef class Caches:
    cdef WordCache words
    cdef RunCache runs  # the scanner's, or None
    cdef dict views  # for each `Decoder`, the results that it has cached by candidate id
    cdef size_t views_size  # roughly, in bytes
    cdef bint has_mark
    cdef int n_sweeps

    cdef int tidy(self, size_t limit) except -1 nogil
    cdef size_t size(self) noexcept nogil
