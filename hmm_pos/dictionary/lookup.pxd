cimport cython
from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

cpdef enum:
    LONGEST = 64  # characters in a form or a lemma
    CHECK_BITS = 21

cdef enum:
    MAX_READINGS = 4
    INFLECTION_SHIFT = 6  # a paradigm's bits from this one up say how its lemma inflects
    SIZE_AND_CASING = 63  # the bits below those


cdef struct Reading:  # one lemma of a form
    uint32_t lemma
    int form_casing  # as `letters.casing_of` gives it
    bint is_headword  # the form is the lemma itself, but for its casing


cdef struct Readings:
    int count
    int start  # how many letters of the word stand before the form, as in a compound
    Reading items[MAX_READINGS]


@cython.final
cdef class Dictionary:
    cdef const uint32_t* buckets  # by a key's top bits: where the entries of such keys start
    cdef const uint8_t* checks
    cdef const uint32_t* lemmas
    cdef const uint32_t* starts  # by lemma, and one more: where it starts in `text`
    cdef const uint32_t* text
    cdef const uint16_t* paradigms
    cdef int shift
    cdef bint dotless
    cdef object owners

    cdef uint64_t key_of(self, const uint32_t* chars, int length) noexcept nogil
    cdef void find(self, uint64_t key, Readings* out) noexcept nogil
    cdef void find_word(self, const uint32_t* chars, int length, Readings* out) noexcept nogil
    cdef int shared_length(self, uint32_t lemma, const uint32_t* chars, int length) noexcept nogil


cdef inline int lemma_length(Dictionary self, uint32_t lemma) noexcept nogil:
    return self.starts[lemma + 1] - self.starts[lemma]


cdef inline int lemma_casing(Dictionary self, uint32_t lemma) noexcept nogil:
    return self.paradigms[lemma] & 3


cdef inline const Reading* first_reading(const Readings* found, int casing) noexcept nogil:
    """The first reading of a form in this casing, or else the first of all. There must be one."""
    cdef int i
    for i in range(found.count):
        if found.items[i].form_casing == casing:
            return &found.items[i]
    return &found.items[0]
