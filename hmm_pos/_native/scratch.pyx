"""Arrays that grow without the GIL, and are freed with the object that has them."""

from libc.stdlib cimport free, realloc
from libc.string cimport memset

cdef size_t HEADER = 16  # bytes before an array, for its capacity; this many keep it aligned


cdef class Scratch:
    """A subclass declares pointer attributes, and calls `grow` before it writes through one.

    Two such attributes may swap their arrays, once each has been grown.
    """

    def __dealloc__(self) -> None:
        self.free_arrays()

    cdef int enlarge(self, void** field, size_t size, bint zeroed) except -1 nogil:
        cdef size_t old = capacity(field[0]), new = (size + size // 2 + 256) // 8 * 8
        cdef char* block = NULL
        if old or self.n_arrays < MOST_ARRAYS:
            block = <char*> realloc(<char*> field[0] - HEADER if old else NULL, HEADER + new)
        if block == NULL:
            raise MemoryError()
        if not old:
            self.fields[self.n_arrays] = field
            self.n_arrays += 1
        field[0] = block + HEADER
        (<size_t*> field[0] - 1)[0] = new
        self.n_bytes += new - old
        if zeroed:
            memset(block + HEADER + old, 0, new - old)
        return 0

    cdef void free_arrays(self) noexcept nogil:
        cdef int i
        for i in range(self.n_arrays):
            free(<char*> self.fields[i][0] - HEADER)
            self.fields[i][0] = NULL
        self.n_arrays = self.n_bytes = 0
