"""Ctrl-C in long loops that run without the GIL."""

from cpython.exc cimport PyErr_CheckSignals

cdef enum:
    STEPS_BETWEEN_CHECKS = 1 << 24  # about a tenth of a second, so that the GIL is seldom taken


cdef inline int check_signals(long long* done, long long steps) except -1 nogil:
    """Count `steps` of work, each a few nanoseconds, and now and then run the signal handlers."""
    done[0] += steps
    if done[0] < STEPS_BETWEEN_CHECKS:
        return 0
    done[0] = 0
    with gil:
        return PyErr_CheckSignals()
