from hmm_pos.split.graphemes cimport Grapheme
from hmm_pos.split.model cimport RunText

cdef enum:
    MOST_PARTS = 8  # the most stretches of letters, digits or marks that a known word may have


# The kinds of abbreviation.
cdef enum Shortening:
    NOT_SHORT
    ONE_LETTER  # an initial
    ABBREVIATED  # it may end a sentence, as "etc." does
    BEFORE_NUMBER  # it is an abbreviation only before a number, as "fig." is
    BEFORE_MORE  # it leads on to more, as "Dr." and "e.g." do


cdef int shortening(RunText run, Py_ssize_t period) noexcept nogil
cdef Py_ssize_t before_closers(const Grapheme* graphemes, Py_ssize_t end) noexcept nogil
cdef Py_ssize_t footnote_start(RunText run) noexcept nogil
cdef Py_ssize_t face_length(const Grapheme* grapheme) noexcept nogil
cdef Py_ssize_t address_end(RunText run, Py_ssize_t start) except -1 nogil
cdef bint is_protected(RunText run, Py_ssize_t i) noexcept nogil
