from libc.stdint cimport int16_t, int32_t, int8_t, uint32_t, uint64_t

cpdef enum:
    SCALE = 256  # scores are whole numbers, log odds times this, so every platform gets the same
    MOST_TEMPLATES = 256
    N_LABELS = 2048  # labels are numbers below this
    BLOCK = 32  # labels whose weights are summed at once


cdef class Templates:
    cdef readonly int count, n_atoms
    cdef object owners
    cdef const uint64_t* seeds  # by template: the hash of its text
    # Each template's number and then its atoms, as places in a row of atoms. Templates are grouped
    # by how many atoms they have, and `sizes` says how many there are in each group.
    cdef const int32_t* plan
    cdef const int32_t* sizes
    cdef int most_atoms
    cdef uint64_t n_rows

    cdef void features(self, const uint32_t* atoms, uint32_t* rows) noexcept nogil


cdef class Scorer:
    cdef Templates templates
    cdef object owner
    cdef const int8_t* weights
    cdef int step  # see `Rescorer`

    cdef void expect(self, const uint32_t* rows) noexcept nogil
    cdef int score(self, const uint32_t* atoms, uint32_t label) noexcept nogil
    cdef void sum_weights(self, const uint32_t* rows, uint64_t blocks, int16_t* by_label) noexcept nogil
