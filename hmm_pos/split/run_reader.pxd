from libc.stdint cimport int32_t, uint8_t

from hmm_pos.split.run_cache cimport Run, RunCache


# What stands before a run.
cdef enum Space:
    NO_SPACE, PLAIN_SPACE, LINE_BREAK, PARAGRAPH_BREAK


cdef enum:
    LONGEST_SPACE = 4096  # bytes; more whitespace than this is a paragraph break
    BLOCK = 256  # the most runs that are hashed together
    LOOKAHEAD = 8  # runs that a decision may read beyond the one at hand
    ROOM = BLOCK + 4 * LOOKAHEAD


# A run at its place in the text.
cdef struct PlacedRun:
    Run run  # its `begin_score` is LOOK_CLOSER unless it follows plain spaces
    Py_ssize_t offset, start  # in bytes, and in code points
    int32_t size  # 0 for the item that stands for the end of the text
    uint8_t space  # the `Space` before the run
    uint8_t in_line  # whether the run follows one or two spaces, as in the middle of a line


cdef class RunReader:
    cdef RunCache cache
    cdef const uint8_t* text
    cdef Py_ssize_t size
    cdef bint lines  # whether each line is a sentence
    cdef bint final  # whether the text is complete; otherwise more may follow it
    cdef Py_ssize_t offset, start  # the end of the last run read
    cdef Py_ssize_t spare  # if more text comes, whitespace is read again from here
    cdef bint exhausted  # whether no more runs can be read, or none until more text comes
    cdef PlacedRun items[ROOM]
    cdef Py_ssize_t count

    cdef void restart(self, Py_ssize_t offset, Py_ssize_t start) noexcept nogil
    cdef int read_block(self) except -1 nogil
    cdef int read_run(self) except -1 nogil
    cdef int has_read_whole_line(self) except -1 nogil
