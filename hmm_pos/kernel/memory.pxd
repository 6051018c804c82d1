# Raw access to NumPy arrays, and growable C arrays.

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBuffer_Release, PyObject_GetBuffer
from libc.stdlib cimport realloc
from libc.string cimport memset


cdef extern from *:
    """
    #if defined(__GNUC__)
    #define hmm_pos_prefetch(address) __builtin_prefetch(address)
    #else
    #define hmm_pos_prefetch(address) ((void) (address))
    #endif
    """
    void prefetch "hmm_pos_prefetch" (const void* address) noexcept nogil


cdef inline void* data(object array, str dtype) except? NULL:
    """The first element of a contiguous array, which the caller must keep alive."""
    cdef Py_buffer view
    if array.dtype != dtype:
        raise TypeError(f"expected an array of {dtype}, got {array.dtype}")
    PyObject_GetBuffer(array, &view, PyBUF_C_CONTIGUOUS)
    cdef void* first = view.buf
    PyBuffer_Release(&view)
    return first


cdef inline int reserve(
    void** items, Py_ssize_t* capacity, Py_ssize_t wanted, size_t item_size
) except -1 nogil:
    cdef void* moved
    if wanted > capacity[0]:
        wanted += wanted // 2 + 64
        moved = realloc(items[0], wanted * item_size)
        if moved == NULL:
            with gil:
                raise MemoryError()
        items[0] = moved
        capacity[0] = wanted
    return 0


cdef inline int reserve_zeroed(
    void** items, Py_ssize_t* capacity, Py_ssize_t wanted, size_t item_size
) except -1 nogil:
    cdef Py_ssize_t old = capacity[0]
    if wanted > old:
        reserve(items, capacity, wanted, item_size)
        memset(<char*> items[0] + old * item_size, 0, (capacity[0] - old) * item_size)
    return 0
