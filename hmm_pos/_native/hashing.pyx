"""Read-only maps from 64-bit keys to 64-bit values.

Words and features are known by their keys alone, so loading a model makes no strings.
"""

import numpy as np

from hmm_pos._native.memory cimport data

from hmm_pos._util.arrays import Array

cdef uint64_t SPILL = 512  # slots beyond the last, so that no search wraps around


cdef object build_index(Index* index, object keys, object values):
    """Fill `index`. Returns the arrays that hold its memory, which the caller must keep alive."""
    values = np.ascontiguousarray(values, "u8")
    cdef const uint64_t* key = <uint64_t*> data(keys, "u8")
    cdef const uint64_t* value = <uint64_t*> data(values, "u8")
    cdef Py_ssize_t i, count = len(keys)
    cdef uint64_t at, size = 8, probes = 0
    while size < 2 * <uint64_t> count:
        size *= 2
    owner = np.empty((size + SPILL, 2), "u8"), np.zeros(size + SPILL + 8, "u1")
    index.slots, index.marks = <Slot*> data(owner[0], "u8"), <uint8_t*> data(owner[1], "u1")
    index.mask = size - 1
    for i in range(count):
        prefetch(index.slots + (key[min(i + 16, count - 1)] & index.mask))
        at = key[i] & index.mask
        while index.marks[at]:
            at += 1
            probes += 1
        if probes > 16 * size or at >= size + SPILL:
            raise ValueError("the keys of an index are not hashes")
        index.slots[at], index.marks[at] = Slot(key[i], value[i]), mark_of(key[i])
    return owner


def pair_keys(keys: Array, items: Array | int) -> Array:
    """`mix`, element by element."""
    result = np.array(keys, "u8")
    items = np.ascontiguousarray(np.broadcast_to(items, result.shape), "u8")
    cdef uint64_t* key = <uint64_t*> data(result, "u8")
    cdef const uint64_t* item = <uint64_t*> data(items, "u8")
    cdef Py_ssize_t i
    for i in range(result.size):
        key[i] = mix(key[i], item[i])
    return result
