from libc.stdint cimport int8_t, int32_t, uint16_t, uint32_t, uint64_t

cpdef enum:
    SCALE = 256  # scores are whole numbers, log odds times this, so every platform gets the same
    MOST_TEMPLATES = 256
    N_LABELS = 2048  # labels are numbers below this


cdef struct Outcomes:  # what one decision chooses among
    Py_ssize_t count
    const int32_t* starts  # by outcome, and one more: where its labels start in `labels`
    const uint16_t* labels


cdef class Templates:
    cdef readonly int count, n_atoms
    cdef object owners
    cdef const uint64_t* seeds  # by template: the hash of its text
    cdef const int32_t* starts  # by template: where its atoms start in `atom_numbers`
    cdef const int32_t* atom_numbers  # each template's atoms, as places in a row of atoms
    cdef uint64_t n_rows

    cdef void features(self, const uint32_t* atoms, uint32_t* rows) noexcept nogil


cdef class Scorer:
    cdef Templates templates
    cdef object owner
    cdef const int8_t* weights
    cdef int step  # see `Rescorer`

    cdef void prefetch(self, const uint32_t* rows) noexcept nogil
    cdef int score(self, const uint32_t* rows, uint32_t label) noexcept nogil
    cdef void score_all(self, const uint32_t* rows, Outcomes outcomes, int* scores) noexcept nogil


cdef int telling_labels(Outcomes outcomes, uint16_t* found, int* scratch) noexcept nogil
