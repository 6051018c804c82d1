cimport cython
from libc.stdint cimport uint16_t, uint8_t

from hmm_pos.split.graphemes cimport LONGEST_RUN
from hmm_pos.split.model cimport RunText


cdef struct Origin:  # where a byte stands in the run as it is written
    uint16_t offset, start  # in bytes; and its character's place, in code points
    uint8_t hyphen_size  # the bytes of a hyphen that was left out after it


@cython.final
cdef class Unwrapped:
    cdef RunText graphemes, joined
    cdef uint8_t text[LONGEST_RUN]
    cdef Origin origins[LONGEST_RUN]  # by byte of `text`
    cdef Py_ssize_t size
    cdef Py_ssize_t length  # of the run as it is written, in code points

    cdef int read(self, const uint8_t* written, Py_ssize_t size) except -1 nogil
    cdef bint follows_break(self, Py_ssize_t offset) noexcept nogil
