"""A hash table that adds up Baum-Welch's fractional counts, with a slot for each distinct triple.
"""

import numpy as np

from libc.stdlib cimport free

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport allocate

from hmm_pos._util.arrays import tally


cdef class TripleCounter:
    def __cinit__(self):
        grow(self, 64)

    def __dealloc__(self):
        free(self.slots)

    cdef int add(self, int64_t first, int second, int third, double weight) except -1 nogil:
        if not weight > 0:
            return 0
        cdef int64_t key = first << 32 | second << 16 | third
        cdef TripleSlot* slot = slot_for(self.slots, self.size, key)
        self.used += slot.weight == 0
        slot.key, slot.weight = key, slot.weight + weight
        return grow(self, 2 * self.size) if 2 * self.used > self.size else 0

    def table(self):
        content = (<char*> self.slots)[:self.size * sizeof(TripleSlot)]
        slots = np.frombuffer(content, [("key", "i8"), ("weight", "f8")])
        slots = slots[slots["weight"] > 0]
        return tally(slots["key"], slots["weight"])


cdef inline TripleSlot* slot_for(TripleSlot* slots, size_t size, int64_t key) noexcept nogil:
    cdef size_t at = mix(mix(0, key), 0)
    while slots[at & size - 1].weight != 0 and slots[at & size - 1].key != key:
        at += 1
    return &slots[at & size - 1]


cdef int grow(TripleCounter self, size_t size) except -1 nogil:
    cdef TripleSlot* slots = <TripleSlot*> allocate(size, sizeof(TripleSlot))
    cdef size_t i
    for i in range(self.size):
        if self.slots[i].weight != 0:
            slot_for(slots, size, self.slots[i].key)[0] = self.slots[i]
    free(self.slots)
    self.slots, self.size = slots, size
    return 0
