"""A word's hashes, shape and casing, read off its characters with no temporary strings."""

import numpy as np

from libc.string cimport strlen

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.letters cimport (
    Py_UNICODE_ISDIGIT, Py_UNICODE_TOUPPER, is_alpha, is_lower, is_upper, to_lower,
)
from hmm_pos._native.memory cimport data
from hmm_pos._native.utf8 cimport encoded, next_char, text_of

from hmm_pos._util.arrays import Array
from hmm_pos.text.alphabet import ALPHABET_END
from hmm_pos.text.redaction import LEAST_DIGITS

# For the stub, which would lack the members of an enum without a name.
UNCASED: int
LOWER: int
TITLE: int
UPPER: int
HIDDEN: int

cdef int LONG_NUMBER = LEAST_DIGITS
cdef uint32_t FIRST_AFTER_ALPHABET = ALPHABET_END
cdef int SHAPE_LENGTH = 6
cdef int ENDING_LENGTH = 2

cdef uint64_t BASE = 0x9FB21C651E98DF25ULL
POWERS[0] = 1
for _exponent in range(MAX_CHARS):
    POWERS[_exponent + 1] = POWERS[_exponent] * BASE


cdef uint64_t word_key(Text word) noexcept nogil:
    """The hash of a word exactly as it is written."""
    cdef uint64_t key = 1
    cdef Py_ssize_t at = 0
    while at < word.size:
        key = mix(key, next_char(word, &at))
    return key


cdef inline bint is_settled(uint32_t char) noexcept nogil:
    """Whether a character is a letter of a common script that `typography.plain` never changes."""
    return (
        0xC0 <= char <= 0x24F and char != 0x17F or 0x388 <= char <= 0x481 or 0x48A <= char <= 0x586
        or 0x5D0 <= char <= 0x5EA or 0x620 <= char <= 0x64A or 0x3041 <= char <= 0x3096
        or 0x30A1 <= char <= 0x30FC or 0x4E00 <= char <= 0x9FFF or 0xAC00 <= char <= 0xD7A3
    )


cdef bint is_plain(Text word, const uint8_t* unchanged) noexcept nogil:
    """True if `hmm_pos.text.typography` surely has no other spelling for the word.

    Unless `unchanged` is NULL, the word must also pass `is_in_alphabet`.
    """
    cdef Py_ssize_t at = 0, digits = 0, marks = 0
    cdef uint32_t char, before = 0
    cdef bint has_letter = False, is_ascii = True
    while at < word.size:
        char = next_char(word, &at)
        if char > 127:
            if not is_settled(char):
                return False
            is_ascii = False
        elif char in (c"`", c"'", c"\\", c"@") or (unchanged != NULL and not unchanged[char]):
            return False
        if before in (c".", c":") and not c"0" <= char <= c"9":  # perhaps an address
            return False
        digits += c"0" <= char <= c"9"
        marks += char in (c".", c":")
        has_letter |= char >= c"A"
        if marks >= 3 or (char == c":" and has_letter) or char == before == c"/":  # or an address
            return False
        before = char
    if not (is_ascii or unchanged == NULL or is_in_alphabet(word, unchanged)):
        return False
    return digits < LONG_NUMBER and (word.size == 0 or word.data[0] not in (c"-", c":", c";"))


cdef bint is_in_alphabet(Text word, const uint8_t* unchanged) noexcept nogil:
    """True if an `Alphabet`, given by its array `unchanged`, surely leaves the word as it is."""
    cdef Py_ssize_t at = 0
    cdef uint32_t char
    while at < word.size:
        char = next_char(word, &at)
        if 127 < char < FIRST_AFTER_ALPHABET and not unchanged[char]:
            return False
    return True


cdef bint ends_in(const Spelling* word, const char* text) noexcept nogil:
    """Whether the word ends in this ASCII text, in either case."""
    cdef int i = 0, start = word.length - strlen(text)
    while start >= 0 and text[i] and (word.chars[start + i] | 32) == text[i]:
        i += 1
    return text[i] == 0


cdef inline void read_chars(Text word, Spelling* out) noexcept nogil:
    """Decode the word into `out.chars`. A word that is too long loses its middle."""
    cdef Py_ssize_t at = 0, tail = word.size
    cdef int n = 0, i = 0
    while at < word.size and n < MAX_CHARS:
        out.chars[n] = next_char(word, &at)
        n += 1
    out.length = n
    if at < word.size:
        while tail > 0 and i < MAX_CHARS // 2:
            tail -= 1
            i += word.data[tail] & 0xC0 != 0x80
        for i in range(MAX_CHARS // 2, MAX_CHARS):
            if tail < word.size:
                out.chars[i] = next_char(word, &tail)


cdef const Spelling* spell_str(str word, Spelling* out) except NULL:
    content = encoded(word)
    spell(text_of(content), out)
    return out


cdef void spell(Text word, Spelling* out) noexcept nogil:
    cdef int i, capitals = 0, smalls = 0, shape_length = 0, caseless_length = 0
    cdef uint32_t char, folded, kind, last_kind = 0, last_caseless = 0
    cdef bint dotted = False
    read_chars(word, out)
    out.prefixes[0] = out.shape = out.caseless_shape = 0
    out.caseless_key = 2
    out.capitalized = out.hyphen = out.digit = out.letter = False
    for i in range(out.length):
        char = folded = kind = out.chars[i]
        if c"a" <= char <= c"z":
            kind = c"x"
            smalls += 1
        elif is_upper(char):
            folded, kind = to_lower(char), c"X"
            capitals += 1
            out.capitalized |= i == 0
        elif is_lower(char):
            # Folding by way of the capital unites Greek's two sigmas, and Turkish's two i's.
            folded, kind = to_lower(Py_UNICODE_TOUPPER(char)), c"x"
            smalls += 1
        elif Py_UNICODE_ISDIGIT(char):
            folded = kind = c"0"
            out.digit = True
        elif is_alpha(char) or (char > 127 and last_caseless == c"x"):  # or a vowel sign
            kind = c"x"
        else:
            out.hyphen |= char == c"-"
            dotted |= char in (c".", c":")
        # Unlike the family, the caseless key keeps digits and the dotless i: ma1 is not ma3.
        out.caseless_key = mix(out.caseless_key, char if kind == c"0" or char == 0x131 else folded)
        out.prefixes[i + 1] = out.prefixes[i] * BASE + <uint64_t> folded + 1
        if kind != last_kind and shape_length < SHAPE_LENGTH:
            out.shape = mix(out.shape, kind)
            shape_length += 1
        last_kind = kind
        if kind == c"X":
            kind = c"x"
        out.letter |= kind == c"x"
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
    # `hmm_pos.text.redaction` counts addresses under classes that end so.
    out.address = dotted and (ends_in(out, "example.com") or ends_in(out, "example.com/"))
    out.family = mix(0, out.prefixes[out.length])
    out.ending = mix(1, piece(out, max(out.length - ENDING_LENGTH, 0), out.length))


def describe(words: list[str]) -> tuple[Array, Array, Array, Array, Array, Array]:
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
        content = encoded(words[i])
        spell(text_of(content), &spelling)
        key[i], caseless_key[i] = word_key(text_of(content)), spelling.caseless_key
        family[i], ending[i] = spelling.family, spelling.ending
        casing[i], capital[i] = spelling.casing, spelling.capitalized
    return keys, caseless_keys, families, endings, casings, capitals


def not_plain(words: list[str]) -> list[int]:
    """The positions of the words that may have another spelling."""
    contents = [encoded(<str?> word) for word in words]
    return [i for i, content in enumerate(contents) if not is_plain(text_of(content), NULL)]
