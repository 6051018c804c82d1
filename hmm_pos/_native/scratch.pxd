cdef enum:
    MOST_ARRAYS = 16
    MOST_IDLE_BYTES = 1 << 23  # kept between calls; only a long sentence needs more


cdef class Scratch:
    cdef void** fields[MOST_ARRAYS]  # the attributes that point to the arrays
    cdef int n_arrays
    cdef size_t n_bytes

    cdef int enlarge(self, void** field, size_t size, bint zeroed) except -1 nogil
    cdef void free_arrays(self) noexcept nogil


cdef inline size_t capacity(const void* array) noexcept nogil:
    """In bytes. It is stored just before the first item."""
    return (<const size_t*> array - 1)[0] if array != NULL else 0


cdef inline int grow(Scratch owner, void* field, size_t size) except -1 nogil:
    """Make the array in `field`, an attribute's address, hold over `size` bytes. It may move."""
    if size >= capacity((<void**> field)[0]):
        owner.enlarge(<void**> field, size, False)
    return 0


cdef inline int grow_zeroed(Scratch owner, void* field, size_t size) except -1 nogil:
    if size >= capacity((<void**> field)[0]):
        owner.enlarge(<void**> field, size, True)
    return 0


cdef inline void trim(Scratch owner) noexcept nogil:
    if owner.n_bytes > MOST_IDLE_BYTES:
        owner.free_arrays()
