from libc.stdint cimport int32_t, uint8_t

from hmm_pos.split.run_cache cimport Run, RunCache


# What stands before a run.
cdef enum Space:
    NO_SPACE, PLAIN_SPACE, LINE_BREAK, PARAGRAPH_BREAK


cdef enum:
    LONGEST_RUN = 4096  # bytes; a longer one is read in parts
    LONGEST_SPACE = 4096  # bytes; more whitespace than this is a paragraph break
    BLOCK = 256  # the most runs that are hashed together
    LOOKAHEAD = 8  # runs that a decision may read beyond the one at hand
    ROOM = BLOCK + 4 * LOOKAHEAD


cdef struct PlacedRun:
    Run run  # its `begin_score` is LOOK_CLOSER unless it follows plain spaces
    Py_ssize_t offset, start  # in bytes, and in code points
    int32_t size  # 0 for the item that stands for the end of the text
    uint8_t space
    uint8_t in_line  # it follows one or two spaces, as a run in the middle of a line does


cdef class RunReader:
    cdef RunCache cache
    cdef const uint8_t* text
    cdef Py_ssize_t size
    cdef bint lines, final
    cdef Py_ssize_t offset, start  # the end of the last run read
    cdef Py_ssize_t spare, spare_start  # at the end: from here, whitespace must be read again
    cdef bint exhausted
    cdef PlacedRun items[ROOM]
    cdef Py_ssize_t count

    cdef int read_block(self) except -1 nogil
    cdef int read_run(self) except -1 nogil
    cdef Py_ssize_t run_end(self, Py_ssize_t offset, Py_ssize_t* length, bint* visible) except -2 nogil
