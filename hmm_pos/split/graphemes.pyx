"""Reads UTF-8 as graphemes, and gives every stretch of them a hash key.

A code is a polynomial in the folded characters, modulo 2**48. So a ligature, a composed letter or
a soft hyphen gives the same key as the plain spelling, and no text has to be normalised.
"""

from collections.abc import Sequence

import numpy as np

from libc.string cimport memset

from hmm_pos._native.memory cimport data
from hmm_pos._native.scratch cimport grow

from hmm_pos._util.arrays import Array
from hmm_pos.text import characters

cdef enum:
    LONGEST_FOLDING = 32
    KEYCAP = 0x20E3
    # Flags in `described`, above the bits of the folded length.
    IS_VOWEL_SIGN = 1 << 14
    IS_RAISED = 1 << 15

cdef uint64_t BASE = 0x9E3779B97F4A7C15ULL
cdef uint64_t powers[LONGEST_FOLDING]
cdef uint64_t inverses[LONGEST_FOLDING]
for length in range(LONGEST_FOLDING):
    powers[length] = pow(<object> BASE, length, 2**64)
    inverses[length] = pow(<object> BASE, -length, 2**64)

# What is known of each code point that has been met: code << 16 | flags | folded length << 8 | kind.
# An entry is one machine word, so a thread sees all of it or none. Pages of this array that are
# never touched take no memory.
cdef uint64_t described[0x110000]


cdef uint64_t describe(int point) except 0 with gil:
    cdef uint64_t code = 0
    cdef str plain = characters.folded(chr(point))[:LONGEST_FOLDING - 1]
    for character in reversed(plain):
        code = code * BASE + (ord(character) or 0x110000)
    cdef uint64_t kind = (<object> Kind)[characters.kind_of(chr(point))]
    cdef uint64_t flags = IS_VOWEL_SIGN if characters.is_vowel_sign(chr(point)) else 0
    if characters.is_raised_digit(chr(point)):
        flags |= IS_RAISED
    described[point] = code << 16 | flags | <uint64_t> len(plain) << 8 | kind
    return described[point]


cdef int kind_of(int point) except -1 nogil:
    return (described[point] if described[point] else describe(point)) & 0xFF


cdef uint64_t key_with_letter(
    const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end, char letter
) noexcept nogil:
    """The key of a stretch of fewer than 32 ASCII letters, with one more letter after it."""
    cdef uint64_t code = (graphemes[end].prefix - graphemes[start].prefix) * graphemes[start].inverse
    return mix(0, code + letter * powers[(end - start) % LONGEST_FOLDING] << 16 >> 16)


cdef inline bint is_stress_mark(int point, int letter) noexcept nogil:
    """Whether this is an acute accent on a Cyrillic letter, other than in Macedonian ѓ and ќ."""
    return point == 0x301 and 0x400 <= letter < 0x500 and letter not in (0x413, 0x41A, 0x433, 0x43A)


cdef class Graphemes(Scratch):
    """The graphemes of the run last read: `count` of them from `at`, with a margin on each side."""

    cdef int read(self, const uint8_t* text, Py_ssize_t size) except -1 nogil:
        grow(self, &self.memory, (size + 2 * MARGIN + 1) * sizeof(Grapheme))
        memset(self.memory, 0, MARGIN * sizeof(Grapheme))
        cdef Grapheme* graphemes = self.memory + MARGIN
        cdef Grapheme* last = graphemes - 1
        cdef Py_ssize_t i, offset = 0, start = 0, width
        cdef uint64_t facts, prefix = 0, power = 1, inverse = 1
        cdef int point = 0, point_before, kind, previous = EDGE
        cdef bint joins, broken = False
        while offset < size:
            point_before = point
            width = decode(text + offset, size - offset, &point)
            facts = described[point] if described[point] else describe(point)
            kind = facts & 0xFF
            if is_stress_mark(point, point_before):
                facts = kind  # it adds nothing to the key
            if facts & IS_VOWEL_SIGN and last.kind == LETTER:
                kind = LETTER
            if kind < EMOJI or kind == SPACE:
                joins = False
            elif kind == EMOJI:
                joins = previous == JOINER and last.kind == EMOJI
            elif kind == FLAG:
                joins = last.kind == FLAG
            else:
                joins = last >= graphemes
            if last.kind == INVISIBLE:  # the run has had only invisible characters so far
                last.kind = INVISIBLE if MARK < kind < SPACE else SYMBOL if kind == MARK else kind
            elif not joins:
                last += 1
                last.prefix, last.inverse, last.offset, last.start = prefix, inverse, offset, start
                last.kind = INVISIBLE if MARK < kind < SPACE else SYMBOL if kind == MARK else kind
                last.after_break, broken = broken, False
                last.is_raised = facts & IS_RAISED != 0
            elif kind == FLAG or point == KEYCAP:
                last.kind = EMOJI
            broken |= kind == BREAK and last.kind != INVISIBLE
            prefix += (facts >> 16) * power
            power *= powers[facts >> 8 & LONGEST_FOLDING - 1]
            inverse *= inverses[facts >> 8 & LONGEST_FOLDING - 1]
            previous, offset, start = kind, offset + width, start + 1
        self.text, self.at, self.count = text, graphemes, last + 1 - graphemes
        memset(last + 1, 0, MARGIN * sizeof(Grapheme))
        last[1].prefix, last[1].inverse, last[1].offset, last[1].start = prefix, inverse, size, start
        for i in range(self.count):
            prefix = graphemes[i + 1].prefix - graphemes[i].prefix
            graphemes[i].code = prefix * graphemes[i].inverse << 16 >> 16
        return 0

    cdef int read_string(self, str text) except -1:
        cdef bytes encoded = text.encode("utf-8", "surrogatepass")
        return self.read(encoded, len(encoded))


def word_keys(words: Sequence[str]) -> Array:
    """The key of each word."""
    keys = np.empty(len(words), "u8")
    cdef uint64_t* key = <uint64_t*> data(keys, "u8")
    cdef Graphemes graphemes = Graphemes()
    cdef Py_ssize_t i
    for i, word in enumerate(words):
        graphemes.read_string(word)
        key[i] = key_of(graphemes.at, 0, graphemes.count)
    return keys


def grapheme_starts(word: str) -> list[int]:
    """Where each grapheme of a word starts, in code points."""
    cdef Graphemes graphemes = Graphemes()
    graphemes.read_string(word)
    return [graphemes.at[i].start for i in range(graphemes.count)]
