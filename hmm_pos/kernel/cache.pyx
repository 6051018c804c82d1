"""The words that one worker has met, each packed together with its candidates.

Entries never move and are never freed one by one. A worker whose cache is full starts a new one.
"""

import os

from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from hmm_pos.kernel.memory cimport reserve_zeroed

cdef enum:
    ENTRIES = 0
    TEXTS = 1
    LINE = 64  # an entry starts a cache line, which then holds its first two candidates too
    BLOCK_SIZE = 1 << 16


cdef class Cache:
    def __cinit__(self):
        cdef int size
        self.seed = int.from_bytes(os.urandom(8), "little")  # so that no text is slow everywhere
        for size in range(SHORT + 1):
            memset(&self.masks[size], 0xFF, size)
            (<char*> &self.lengths[size])[SHORT] = size
        self.stamp = 1
        resize(self, 256)

    def __dealloc__(self):
        cdef char* block
        while self.blocks != NULL:
            block, self.blocks = self.blocks, (<char**> self.blocks)[0]
            free(block)
        free(self.places)
        free(self.readings)

    cdef const char* keep(self, Text text) except NULL nogil:
        """A copy that lasts as long as the cache."""
        cdef Kept* kept = <Kept*> take(self, TEXTS, sizeof(Kept) + (text.size + 7) // 8 * 8)
        kept[0] = Kept(0, 0, text.size)
        return <char*> memcpy(kept + 1, text.data, text.size)

    cdef Entry* allocate(self, const Entry* like, int count) except NULL nogil:
        """An entry for the same word, whose `count` candidates have only their ids so far."""
        cdef size_t size = sizeof(Entry) + count * sizeof(Candidate)
        cdef Entry* entry = <Entry*> take(self, ENTRIES, (size + LINE - 1) // LINE * LINE)
        cdef int i
        entry[0] = Entry(like.string, count, like.traits)
        reserve_zeroed(<void**> &self.readings, &self.reading_capacity, self.n_readings + count,
                       sizeof(Reading))
        for i in range(count):
            candidates_of(entry)[i].id = self.n_readings + i
        self.n_readings += count
        self.size += count * (sizeof(Reading) + 16)  # views keep a little by id too
        return entry

    cdef int remember(self, Entry* entry, Key key) except -1 nogil:
        if 3 * self.n_words > self.mask:
            resize(self, 2 * (self.mask + 1))
        place(self, Place(key, entry))
        self.n_words += 1
        self.size += 4 * sizeof(Place)
        return 0


cdef char* take(Cache self, int kind, size_t size) except NULL nogil:
    cdef char* block
    cdef size_t room = max(size, <size_t> BLOCK_SIZE)
    if size > self.free_size[kind] or self.free_space[kind] == NULL:
        block = <char*> malloc(room + 2 * LINE)
        if block == NULL:
            with gil:
                raise MemoryError()
        (<char**> block)[0], self.blocks = self.blocks, block
        self.free_space[kind] = block + 2 * LINE - <size_t> block % LINE
        self.free_size[kind] = room
    self.free_space[kind] += size
    self.free_size[kind] -= size
    self.size += size
    return self.free_space[kind] - size


cdef inline void place(Cache self, Place item) noexcept nogil:
    cdef size_t at = home_of(self, item.key)
    while self.places[at].entry != NULL:
        at = (at + 1) & self.mask
    self.places[at] = item


cdef int resize(Cache self, size_t size) except -1 nogil:
    cdef Place* old = self.places
    cdef size_t i, old_size = self.mask + 1 if old != NULL else 0
    cdef Place* new = <Place*> calloc(size, sizeof(Place))
    if new == NULL:
        with gil:
            raise MemoryError()
    self.places, self.mask = new, size - 1
    for i in range(old_size):
        if old[i].entry != NULL:
            place(self, old[i])
    free(old)
    return 0
