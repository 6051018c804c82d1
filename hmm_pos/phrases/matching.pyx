"""The leftmost longest matches of a `Pattern`, in time that is linear in the number of words.

A backward pass keeps, for each word, only the terms from which a match can still be completed. The
forward pass then never reads beyond the end of a match, so it never has to go back.
"""

import numpy as np

from libc.stdint cimport int64_t, uint64_t

from hmm_pos._native.memory cimport lowest_bit

from hmm_pos._util.arrays import Array
from hmm_pos.phrases.pattern import Pattern


def longest_matches(pattern: Pattern, terms: Array, stops: Array) -> tuple[Array, Array]:
    """The first word of each match, and the word after its last.

    `terms` has the terms that each word fits, and is changed. `stops` has the sentences' ends.
    """
    cdef uint64_t[::1] fits = terms
    cdef const int64_t[::1] ends = stops
    cdef const uint64_t[::1] follows = np.array(pattern.follows, "u8")
    cdef uint64_t first = pattern.first, last = pattern.last, left, live, reached
    cdef Py_ssize_t sentence, i, stop, start = 0, count = 0
    found = np.empty((2, len(terms)), "i8")
    cdef int64_t[:, ::1] spans = found
    with nogil:
        for sentence in range(ends.shape[0]):
            stop, live = min(ends[sentence], fits.shape[0]), 0
            for i in range(stop - 1, start - 1, -1):
                left, fits[i] = fits[i], fits[i] & last
                while left:
                    if follows[lowest_bit(left)] & live:
                        fits[i] |= 1ULL << lowest_bit(left)
                    left &= left - 1
                live = fits[i]
            while start < stop:
                i, left = start, fits[start] & first
                while left:
                    i, reached = i + 1, 0
                    while left:
                        reached, left = reached | follows[lowest_bit(left)], left & left - 1
                    left = reached & fits[i] if i < stop else 0
                spans[0, count], spans[1, count] = start, i
                count, start = count + (i > start), max(i, start + 1)
    return found[0, :count], found[1, :count]
