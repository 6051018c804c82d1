"""What can be read off a word's characters, with no temporary strings."""

import numpy as np

from cpython.unicode cimport (
    Py_UNICODE_ISALPHA, Py_UNICODE_ISDIGIT, Py_UNICODE_ISLOWER, Py_UNICODE_ISUPPER,
    Py_UNICODE_TOLOWER, Py_UNICODE_TOUPPER,
)
from libc.stdint cimport uint8_t

from hmm_pos.kernel.hashing cimport mix
from hmm_pos.kernel.memory cimport data

cdef int SHAPE_LENGTH = 6
cdef int ENDING_LENGTH = 2

# Prefixes are hashed as polynomials, so that any piece of a word costs one multiplication.
cdef uint64_t BASE = 0x9FB21C651E98DF25ULL
cdef uint64_t POWERS[MAX_CHARS + 1]
POWERS[0] = 1
for _exponent in range(MAX_CHARS):
    POWERS[_exponent + 1] = POWERS[_exponent] * BASE


cdef uint64_t piece(const Spelling* word, int start, int stop) noexcept nogil:
    return word.prefixes[stop] - word.prefixes[start] * POWERS[stop - start]


cdef uint64_t join(uint64_t head, uint64_t tail, int tail_length) noexcept nogil:
    return head * POWERS[tail_length] + tail


cdef uint64_t word_key(str word) noexcept:
    cdef uint64_t key = 1
    cdef Py_UCS4 char
    for char in word:
        key = mix(key, char)
    return key


cdef bint is_plain(str word) noexcept:
    """True if `hmm_pos.text.typography` surely has no other spelling for the word."""
    cdef Py_UCS4 char
    for char in word:
        if char > 127 or char in "`'\\":
            return False
    return len(word) < 2 or word[0] not in "-:;"


cdef bint has(const Spelling* word, int at, const char* text) noexcept nogil:
    cdef int i = 0
    while text[i] and 0 <= at + i < word.length and (word.chars[at + i] | 32) == text[i]:
        i += 1
    return text[i] == 0


cdef bint is_address(const Spelling* word) noexcept nogil:
    """A URL, a host name or an e-mail address; only asked of words with a dot or a colon."""
    cdef int i, end = word.length - 4
    for i in range(1, word.length - 3):
        if word.chars[i] == 64 or has(word, i, "://"):  # 64 is @
            return True
    return end > 0 and (
        has(word, 0, "www.") or has(word, end, ".com") or has(word, end, ".org")
        or has(word, end, ".net") or has(word, end, ".edu") or has(word, end, ".gov")
    )


cdef void spell(str word, Spelling* out) noexcept:
    cdef Py_ssize_t skipped = max(len(word) - MAX_CHARS, 0)
    cdef int i, capitals = 0, smalls = 0, shape_length = 0, caseless_length = 0
    cdef Py_UCS4 char, folded, kind, last_kind = 0, last_caseless = 0
    cdef bint dotted = False
    out.length = len(word) - skipped
    out.prefixes[0] = out.shape = out.caseless_shape = 0
    out.caseless_key = 2
    out.capitalized = out.hyphen = out.digit = out.letter = False
    for i in range(out.length):
        char = folded = kind = word[i if i < MAX_CHARS // 2 else i + skipped]
        if "a" <= char <= "z":
            kind = "x"
            smalls += 1
        elif Py_UNICODE_ISUPPER(char):
            folded, kind = Py_UNICODE_TOLOWER(char), "X"
            capitals += 1
            out.capitalized |= i == 0
        elif Py_UNICODE_ISLOWER(char):
            # By way of the capital, so that Greek's two sigmas and Turkish's two i's meet.
            folded, kind = Py_UNICODE_TOLOWER(Py_UNICODE_TOUPPER(char)), "x"
            smalls += 1
        elif Py_UNICODE_ISDIGIT(char):
            folded = kind = "0"
            out.digit = True
        elif Py_UNICODE_ISALPHA(char) or (char > 127 and last_caseless == "x"):  # or a vowel sign
            kind = "x"
        else:
            out.hyphen |= char == "-"
            dotted |= char in ".:"
        out.chars[i] = char
        # Unlike the family, this keeps digits and the dotless i: ma1 is not ma3.
        out.caseless_key = mix(out.caseless_key, char if kind == "0" or char == 0x131 else folded)
        out.prefixes[i + 1] = out.prefixes[i] * BASE + <uint64_t> folded + 1
        if kind != last_kind and shape_length < SHAPE_LENGTH:
            out.shape = mix(out.shape, kind)
            shape_length += 1
        last_kind = kind
        if kind == "X":
            kind = "x"
        out.letter |= kind == "x"
        if kind != last_caseless and caseless_length < SHAPE_LENGTH:
            out.caseless_shape = mix(out.caseless_shape, kind)
            caseless_length += 1
        last_caseless = kind
    if capitals == 0:
        out.casing = LOWER if smalls else UNCASED
    elif smalls == 0 and capitals > 1:
        out.casing = UPPER
    else:
        out.casing = TITLE if out.capitalized else MIXED
    out.address = dotted and out.letter and is_address(out)
    out.family = mix(0, out.prefixes[out.length])
    out.ending = mix(1, piece(out, max(out.length - ENDING_LENGTH, 0), out.length))


def describe(list words):
    """Arrays by word: key, caseless key, family, ending, casing and whether it is capitalised."""
    keys, caseless_keys, families, endings = np.empty((4, len(words)), "u8")
    casings, capitals = np.empty((2, len(words)), "u1")
    cdef uint64_t* key = <uint64_t*> data(keys, "u8")
    cdef uint64_t* caseless_key = <uint64_t*> data(caseless_keys, "u8")
    cdef uint64_t* family = <uint64_t*> data(families, "u8")
    cdef uint64_t* ending = <uint64_t*> data(endings, "u8")
    cdef uint8_t* casing = <uint8_t*> data(casings, "u1")
    cdef uint8_t* capital = <uint8_t*> data(capitals, "u1")
    cdef Spelling spelling
    cdef Py_ssize_t i
    for i in range(len(words)):
        spell(<str?> words[i], &spelling)
        key[i], caseless_key[i] = word_key(words[i]), spelling.caseless_key
        family[i], ending[i] = spelling.family, spelling.ending
        casing[i], capital[i] = spelling.casing, spelling.capitalized
    return keys, caseless_keys, families, endings, casings, capitals


def not_plain(list words):
    """The positions of the words that may have another spelling."""
    return [i for i, word in enumerate(words) if not is_plain(<str?> word)]
