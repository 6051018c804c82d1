"""The words met so far, each packed together with its candidates.

Entries never move and are never freed one by one. When a cache is full the decoder starts a
new one, and the old one lives until the last call that uses it returns; that is what lets
other threads read entries without the GIL.
"""

cimport cython
from cpython.bytearray cimport PyByteArray_AS_STRING, PyByteArray_FromStringAndSize
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy, memset

cdef size_t BLOCK_SIZE = 1 << 16


@cython.no_gc  # the collector must not clear `blocks` before __dealloc__ has walked them
cdef class Cache:
    def __cinit__(self):
        self.blocks = []
        resize(self, 256)

    def __dealloc__(self):
        cdef Entry* entry = self.newest
        cdef int i
        while entry != NULL:
            Py_XDECREF(entry.word)
            for i in range(entry.count):
                Py_XDECREF(<PyObject*> candidates_of(entry)[i].result)
            entry = entry.older
        free(self.places)

    cdef Entry* allocate(self, str word, int count) except NULL:
        """A zeroed entry with room for `count` candidates."""
        cdef size_t size = sizeof(Entry) + count * sizeof(Candidate)
        if size > self.free_size:
            block = PyByteArray_FromStringAndSize(NULL, max(size, BLOCK_SIZE))
            self.blocks.append(block)
            self.free_space, self.free_size = PyByteArray_AS_STRING(block), len(block)
        cdef Entry* entry = <Entry*> memset(self.free_space, 0, size)
        self.free_space += size
        self.free_size -= size
        # The allowance is for the word's own object and for a result made from it.
        self.size += size + 160 + 2 * len(word) * PyUnicode_KIND(word)
        Py_INCREF(word)
        entry.word, entry.count, entry.older = <PyObject*> word, count, self.newest
        self.newest = entry
        entry.length = -1
        if PyUnicode_KIND(word) == 1 and <size_t> len(word) <= sizeof(entry.text):
            entry.length = len(word)
            memcpy(entry.text, PyUnicode_DATA(word), entry.length)
        return entry

    cdef int remember(self, Entry* entry, Py_hash_t hash) except -1:
        if 3 * self.n_words > self.mask:
            resize(self, 2 * (self.mask + 1))
        place(self, Place(hash, entry))
        self.n_words += 1
        return 0


cdef inline void place(Cache self, Place item) noexcept:
    cdef size_t at = item.hash & self.mask
    while self.places[at].entry != NULL:
        at = (at + 1) & self.mask
    self.places[at] = item


cdef int resize(Cache self, size_t size) except -1:
    cdef Place* old = self.places
    cdef size_t i, old_size = self.mask + 1 if old != NULL else 0
    cdef Place* new = <Place*> calloc(size, sizeof(Place))
    if new == NULL:
        raise MemoryError()
    self.places, self.mask = new, size - 1
    for i in range(old_size):
        if old[i].entry != NULL:
            place(self, old[i])
    free(old)
    return 0
