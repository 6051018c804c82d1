from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy

from hmm_pos.tag.lattice cimport Candidate, Column
from hmm_pos._native.memory cimport Arena
from hmm_pos._native.utf8 cimport Text

cdef enum:
    SHORT = 15  # bytes; a word up to this long is its own key
    PADDING = 16  # bytes that must be readable from the start of a word that is looked up


cdef struct WordEntry:  # a word; its candidates follow it in memory
    const char* string  # see `entry_text`
    uint16_t count
    uint16_t traits


cdef struct WordAtoms:  # what rescorers read of a word's spelling; see `pipeline.word_atoms`
    uint32_t word
    uint16_t shape  # 0 until the atoms are first needed
    uint16_t prefix
    uint16_t suffixes[4]


cdef struct StringHeader:  # lies just before each string that the cache keeps
    uint32_t stamp  # `code` is valid only while this equals the cache's `stamp`
    int32_t code  # the string's number in the result of the running call
    Py_ssize_t size
    # This word's entry under the other case setting. NULL until first needed.
    WordEntry* other_case
    WordAtoms atoms


cdef struct WordKey:
    uint64_t head, tail


cdef struct WordSlot:
    WordKey key
    WordEntry* entry


cdef class WordCache:
    cdef WordSlot* slots
    cdef size_t mask
    cdef uint64_t seed
    cdef WordKey masks[SHORT + 1]
    cdef WordKey lengths[SHORT + 1]
    cdef uint32_t n_words, n_candidates, stamp
    cdef size_t size  # roughly how many bytes the cache uses
    cdef Arena lines, texts  # entries and contexts start a line of the processor's cache
    # These two arrays are by candidate id. The code that fills them also grows them.
    # The word's entry in the second search, if the candidate wins.
    cdef WordEntry** morphology_entries
    cdef const char** lemmas  # two for each candidate: inside a sentence, and as its first word
    cdef Py_ssize_t morphology_capacity, lemma_capacity

    cdef void* allocate_aligned(self, size_t size) except NULL nogil
    cdef const char* store_string(self, Text text) except NULL nogil
    cdef WordEntry* allocate(self, const WordEntry* like, int count) except NULL nogil
    cdef int insert(self, WordEntry* entry, WordKey key) except -1 nogil


cdef inline Candidate* candidates_of(const WordEntry* entry) noexcept nogil:
    return <Candidate*> (entry + 1)


cdef inline WordEntry* entry_of(const Column* column) noexcept nogil:
    return <WordEntry*> column.candidates - 1


cdef inline StringHeader* header_of(const char* string) noexcept nogil:
    return <StringHeader*> string - 1


cdef inline Text entry_text(const WordEntry* entry) noexcept nogil:
    return Text(entry.string, header_of(entry.string).size)


cdef inline void set_column(Column* column, const WordEntry* entry) noexcept nogil:
    column.candidates, column.count = candidates_of(entry), entry.count


cdef inline uint64_t scramble(uint64_t value) noexcept nogil:
    value *= 0x9E3779B97F4A7C15ULL
    return value ^ value >> 32


cdef inline WordKey key_of(WordCache cache, Text word) noexcept nogil:
    """A short word's bytes and length, or else a hash of the word."""
    cdef WordKey key
    cdef uint64_t part
    cdef Py_ssize_t at
    memcpy(&key, word.data, sizeof(WordKey))
    if word.size <= SHORT:
        key.head &= cache.masks[word.size].head
        key.tail = key.tail & cache.masks[word.size].tail | cache.lengths[word.size].tail
        return key
    key.head = cache.seed + word.size
    for at in range(0, word.size, 8):
        memcpy(&part, word.data + min(at, word.size - 8), 8)
        key.head = scramble(key.head ^ part)
    key.tail = ~0ULL
    return key


cdef inline size_t first_slot(WordCache cache, WordKey key) noexcept nogil:
    return scramble(scramble(key.head ^ cache.seed) ^ key.tail) & cache.mask


cdef inline WordEntry* find_entry(WordCache cache, Text word, WordKey key) noexcept nogil:
    cdef size_t at = first_slot(cache, key)
    cdef const WordSlot* place = &cache.slots[at]
    while place.entry != NULL:
        if (place.key.head ^ key.head) | (place.key.tail ^ key.tail) == 0 and (
            word.size <= SHORT
            or entry_text(place.entry).size == word.size
            and memcmp(place.entry.string, word.data, word.size) == 0
        ):
            return place.entry
        at = (at + 1) & cache.mask
        place = &cache.slots[at]
    return NULL
