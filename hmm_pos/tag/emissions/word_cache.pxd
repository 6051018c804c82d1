from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcmp

from hmm_pos._native.memory cimport Arena, load
from hmm_pos._native.scratch cimport Scratch
from hmm_pos._native.utf8 cimport Text
from hmm_pos.tag.lattice cimport Candidate, Column

cdef enum:
    PADDING = 8  # bytes that must be readable from the start of a word that is looked up

cdef enum SearchKind:  # each has its own entries, and numbers its own candidates
    TAGS, MORPHOLOGY


cdef struct WordAtoms:  # what rescorers read of a word's spelling; see `pipeline.rescoring.word_atoms`
    uint32_t word
    uint16_t shape  # 0 until the atoms are first needed
    uint16_t prefix
    uint16_t suffixes[4]


cdef struct WordEntry:  # a word; its candidates follow it in memory
    const char* string  # see `entry_text`
    WordEntry* other_case  # its entry under the other case setting; NULL until first needed
    WordAtoms atoms
    uint32_t first_id  # the number of its first candidate, among those of its `SearchKind`
    uint16_t count
    uint16_t traits


cdef struct StringHeader:  # lies just before each string that the cache keeps
    uint32_t stamp  # `code` is valid only while this equals the cache's `stamp`
    int32_t code  # the string's number in the result of the running call
    uint32_t size


cdef struct Contents:  # how much a cache holds; see `WordCache.mark`
    Arena arena
    size_t size  # the bytes of its pieces
    uint32_t n_candidates[2]  # by `SearchKind`


cdef class WordCache(Scratch):
    # The table of words. A slot has its word's hash in `hashes`, or 0 if it is free.
    cdef uint32_t* hashes
    cdef WordEntry** entries
    cdef size_t mask, n_words
    cdef uint64_t seed
    cdef uint32_t stamp
    cdef Contents contents, marked
    # By candidate of the first search. The code that fills these two grows them.
    cdef WordEntry** morphology_entries  # the word's entry in the second search, if this one wins
    cdef const char** lemmas  # two for a candidate; see `LemmaLookup.of_batch`

    cdef int clear(self) except -1 nogil
    cdef size_t size(self) noexcept nogil
    cdef void mark(self) noexcept nogil
    cdef int forget_after_mark(self) except -1 nogil
    cdef const char* store_string(self, Text text) except NULL nogil
    cdef WordEntry* entry_like(self, const WordEntry* like, int count, int search) except NULL nogil
    cdef int insert(self, WordEntry* entry, uint32_t hash) except -1 nogil


cdef inline Candidate* candidates_of(const WordEntry* entry) noexcept nogil:
    return <Candidate*> (entry + 1)


cdef inline WordEntry* entry_of(const Column* column) noexcept nogil:
    return <WordEntry*> column.candidates - 1


cdef inline size_t best_id(const Column* column) noexcept nogil:
    """The number of the candidate that Viterbi chose, among those of its `SearchKind`."""
    return entry_of(column).first_id + <size_t> (column.best - column.candidates)


cdef inline StringHeader* header_of(const char* string) noexcept nogil:
    return <StringHeader*> string - 1


cdef inline Text entry_text(const WordEntry* entry) noexcept nogil:
    return Text(entry.string, header_of(entry.string).size)


cdef inline void set_column(Column* column, const WordEntry* entry) noexcept nogil:
    column.candidates, column.count = candidates_of(entry), entry.count


cdef inline uint64_t head_of(Text word) noexcept nogil:
    """A word's first eight bytes, with zeros beyond its end."""
    cdef Py_ssize_t size = min(word.size, 8)
    return load(<const unsigned char*> word.data) & ~(~0ULL << 4 * size << 4 * size)


cdef inline uint32_t hash_of(WordCache cache, Text word) noexcept nogil:
    """Never 0."""
    cdef uint64_t hash = (cache.seed + word.size ^ head_of(word)) * 0x9E3779B97F4A7C15ULL
    cdef Py_ssize_t at
    for at in range(8, word.size, 8):
        hash ^= hash >> 32 ^ load(<const unsigned char*> word.data + min(at, word.size - 8))
        hash *= 0x9E3779B97F4A7C15ULL
    return (hash ^ hash >> 29) * 0xD6E8FEB86659FD93ULL >> 32 | 0x80000000U


cdef inline WordEntry* find_entry(WordCache cache, Text word, uint32_t hash) noexcept nogil:
    cdef size_t at = hash & cache.mask
    cdef Text cached
    while cache.hashes[at]:
        if cache.hashes[at] == hash:
            cached = entry_text(cache.entries[at])
            if cached.size == word.size and head_of(cached) == head_of(word) and (
                word.size <= 8 or memcmp(cached.data, word.data, word.size) == 0
            ):
                return cache.entries[at]
        at = (at + 1) & cache.mask
    return NULL
