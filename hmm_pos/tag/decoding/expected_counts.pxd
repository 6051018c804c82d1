from libc.stdint cimport int64_t


cdef struct TripleSlot:  # free while its weight is 0
    int64_t key
    double weight


cdef class TripleCounter:
    cdef TripleSlot* slots
    cdef size_t size, used

    cdef int add(self, int64_t first, int second, int third, double weight) except -1 nogil
