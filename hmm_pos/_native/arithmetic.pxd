# Functions that give the same bits on every platform, as those of the C library do not.

from libc.math cimport fabs


cdef inline double decay(double distance) noexcept nogil:
    """Nearly exp(-|distance|)."""
    cdef double power = 1 + min(fabs(distance), 30.0) / 1024
    for _ in range(10):
        power *= power
    return 1 / power
