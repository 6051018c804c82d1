from libc.stdint cimport uint64_t, uint8_t

from hmm_pos._native.memory cimport load, lowest_bit, prefetch


cdef struct Slot:
    uint64_t key
    uint64_t value


cdef struct Index:
    Slot* slots
    # A byte of each slot's key, or 0 if the slot is free. These are small enough to stay in the
    # processor's cache, and most searches for a missing key read nothing else.
    uint8_t* marks
    uint64_t mask


cdef inline uint64_t mix(uint64_t key, uint64_t item) noexcept nogil:
    """Extend a key by an item. Keys are saved, so a change here needs a new tables version."""
    key = (key * 0xD6E8FEB86659FD93ULL + item + 1) * 0x9E3779B97F4A7C15ULL
    return key ^ (key >> 32)


cdef inline uint8_t mark_of(uint64_t key) noexcept nogil:
    return key >> 56 | 1


cdef inline uint64_t find(const Index* index, uint64_t key) noexcept nogil:
    """The value under a key, or 0."""
    cdef uint64_t at = key & index.mask, ones = 0x0101010101010101ULL
    # Comparing eight marks at once decides nearly every search, with no branch on its length.
    prefetch(index.slots + at)
    cdef uint64_t marks = load(index.marks + at), others = marks ^ mark_of(key) * ones
    cdef uint64_t free = ~marks & ones  # a mark is odd
    cdef uint64_t alike = ((others - ones) & ~others) >> 7 & ones & (free - 1) & ~free
    if alike:
        at += lowest_bit(alike) >> 3
    elif free:
        return 0
    while index.marks[at]:
        if index.marks[at] == mark_of(key) and index.slots[at].key == key:
            return index.slots[at].value
        at += 1
    return 0


cdef object build_index(Index* index, object keys, object values)
