"""The words that one worker has met, each packed together with its candidates.

Entries never move and are never freed one by one. A worker whose cache is full starts a new one.
"""

import os

from libc.stdlib cimport free
from libc.string cimport memset

from hmm_pos._native.memory cimport LINE, allocate, arena_free, arena_alloc


cdef class WordCache:
    def __cinit__(self):
        cdef int size
        self.seed = int.from_bytes(os.urandom(8), "little")  # no fixed text can cause collisions
        for size in range(SHORT + 1):
            memset(&self.masks[size], 0xFF, size)
            (<char*> &self.lengths[size])[SHORT] = size
        self.stamp = 1
        resize(self, 256)

    def __dealloc__(self):
        arena_free(&self.lines)
        arena_free(&self.texts)
        free(self.slots)
        free(self.morphology_entries)
        free(self.lemmas)

    cdef void* allocate_aligned(self, size_t size) except NULL nogil:
        size = (size + LINE - 1) // LINE * LINE
        self.size += size
        return arena_alloc(&self.lines, size)

    cdef const char* store_string(self, Text text) except NULL nogil:
        """A copy of the text, which lasts as long as the cache."""
        cdef size_t size = sizeof(StringHeader) + (text.size + 7) // 8 * 8
        cdef StringHeader* header = <StringHeader*> arena_alloc(&self.texts, size)
        memset(header, 0, sizeof(StringHeader))
        header.size = text.size
        self.size += size
        return <char*> memcpy(header + 1, text.data, text.size)

    cdef WordEntry* allocate(self, const WordEntry* like, int count) except NULL nogil:
        """An entry for the same word, whose `count` candidates have only their ids so far."""
        cdef WordEntry* entry = <WordEntry*> self.allocate_aligned(sizeof(WordEntry) + count * sizeof(Candidate))
        cdef int i
        entry[0] = WordEntry(like.string, count, like.traits)
        for i in range(count):
            candidates_of(entry)[i].id = self.n_candidates + i
        self.n_candidates += count
        self.size += 16 * count  # an allowance for the arrays by candidate id
        return entry

    cdef int insert(self, WordEntry* entry, WordKey key) except -1 nogil:
        if 3 * self.n_words > self.mask:
            resize(self, 2 * (self.mask + 1))
        place(self, WordSlot(key, entry))
        self.n_words += 1
        self.size += 4 * sizeof(WordSlot)
        return 0


cdef inline void place(WordCache self, WordSlot item) noexcept nogil:
    cdef size_t at = first_slot(self, item.key)
    while self.slots[at].entry != NULL:
        at = (at + 1) & self.mask
    self.slots[at] = item


cdef int resize(WordCache self, size_t size) except -1 nogil:
    cdef WordSlot* old = self.slots
    cdef size_t i, old_size = self.mask + 1 if old != NULL else 0
    self.slots, self.mask = <WordSlot*> allocate(size, sizeof(WordSlot)), size - 1
    for i in range(old_size):
        if old[i].entry != NULL:
            place(self, old[i])
    free(old)
    return 0
