"""The words that one worker has met, each packed together with its candidates.

Entries never move, and are never freed one by one. A full cache forgets all that came after its
`mark`. What came before has the frequent words, since those are the first that any text brings.
"""

import os

from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from hmm_pos._native.memory cimport allocate, arena_alloc, arena_free, free_after, is_after
from hmm_pos._native.scratch cimport capacity

cdef enum:
    FIRST_SLOTS = 256


cdef class WordCache(Scratch):
    def __cinit__(self) -> None:
        self.seed = int.from_bytes(os.urandom(8), "little")  # no fixed text can cause collisions
        self.clear()

    def __dealloc__(self) -> None:
        arena_free(&self.contents.arena)
        free(self.hashes)
        free(self.entries)

    cdef int clear(self) except -1 nogil:
        memset(&self.marked, 0, sizeof(Contents))
        rebuild(self, FIRST_SLOTS, True)
        self.free_arrays()
        arena_free(&self.contents.arena)
        self.contents, self.stamp = self.marked, 1
        return 0

    cdef size_t size(self) noexcept nogil:
        """In bytes."""
        cdef size_t slots = (self.mask + 1) * (sizeof(uint32_t) + sizeof(WordEntry*))
        return self.contents.size + slots + self.n_bytes

    cdef void mark(self) noexcept nogil:
        self.marked = self.contents

    cdef int forget_after_mark(self) except -1 nogil:
        """Forget the later words, and whatever has since been found out about the earlier ones."""
        cdef uint32_t* kept = self.marked.n_candidates
        rebuild(self, self.mask + 1, True)
        forget_pointers(self, <void**> self.morphology_entries, kept[<int> TAGS])
        forget_pointers(self, <void**> self.lemmas, 2 * <size_t> kept[<int> TAGS])
        free_after(&self.contents.arena, &self.marked.arena)
        self.contents = self.marked
        return 0

    cdef const char* store_string(self, Text text) except NULL nogil:
        """A copy of the text, of which at least eight bytes can be read."""
        if text.size >> 31:
            with gil:
                raise MemoryError("a word has over 2 GB")
        cdef size_t size = (sizeof(StringHeader) + max(text.size, 8) + 7) // 8 * 8
        cdef StringHeader* header = <StringHeader*> piece(self, size)
        header[0] = StringHeader(0, 0, text.size)
        return <char*> memcpy(header + 1, text.data, text.size)

    cdef WordEntry* entry_like(self, const WordEntry* like, int count, int search) except NULL nogil:
        """An entry for the same word, with room for `count` candidates."""
        cdef WordEntry* entry = <WordEntry*> piece(self, sizeof(WordEntry) + count * sizeof(Candidate))
        entry[0] = like[0]
        entry.other_case, entry.count = NULL, count
        entry.first_id = self.contents.n_candidates[search]
        self.contents.n_candidates[search] += count
        return entry

    cdef int insert(self, WordEntry* entry, uint32_t hash) except -1 nogil:
        if 2 * self.n_words > self.mask:
            rebuild(self, 2 * (self.mask + 1), False)
        place(self, entry, hash)
        return 0


cdef inline void* piece(WordCache self, size_t size) except NULL nogil:
    self.contents.size += size
    return arena_alloc(&self.contents.arena, size)


cdef inline bint is_late(WordCache self, const void* pointer) noexcept nogil:
    return pointer != NULL and is_after(&self.contents.arena, &self.marked.arena, pointer)


cdef inline void place(WordCache self, WordEntry* entry, uint32_t hash) noexcept nogil:
    cdef size_t at = hash & self.mask
    while self.hashes[at]:
        at = (at + 1) & self.mask
    self.hashes[at], self.entries[at] = hash, entry
    self.n_words += 1


cdef int rebuild(WordCache self, size_t size, bint forgets) except -1 nogil:
    """Move the words to a new table. With `forgets`, only those from before the mark."""
    cdef uint32_t* hashes = self.hashes
    cdef WordEntry** entries = self.entries
    cdef size_t i, old_size = self.mask + 1 if hashes != NULL else 0
    cdef void* new_entries = allocate(size, sizeof(WordEntry*))
    self.hashes = <uint32_t*> allocate(size, sizeof(uint32_t))
    self.entries, self.mask, self.n_words = <WordEntry**> new_entries, size - 1, 0
    for i in range(old_size):
        if hashes[i] and not (forgets and is_late(self, entries[i])):
            place(self, entries[i], hashes[i])
            if forgets and is_late(self, entries[i].other_case):
                entries[i].other_case = NULL
    free(hashes)
    free(entries)
    return 0


cdef void forget_pointers(WordCache self, void** pointers, size_t n_kept) noexcept nogil:
    cdef size_t i
    for i in range(capacity(pointers) // sizeof(void*)):
        if i >= n_kept or is_late(self, pointers[i]):
            pointers[i] = NULL
