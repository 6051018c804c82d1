"""Finds a word's lemmas in a dictionary. `hmm_pos.dictionary.tables` has the layout."""

import numpy as np

cimport cython
from libc.stdint cimport int64_t

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.letters cimport CAPITALIZED, casing_of, small_letter
from hmm_pos._native.memory cimport data, prefetch

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

# For the stub, which would lack the members of an enum without a name.
LONGEST: int
CHECK_BITS: int

cdef enum:  # the fewest letters in the parts of a compound
    LEAST_FIRST_PART = 2
    LEAST_LAST_PART = 4


cdef inline uint64_t extended(uint64_t key, uint32_t char, bint dotless) noexcept nogil:
    """A key is made from a form's last letter to its first, so its endings' keys come on the way."""
    char = small_letter(char, dotless)
    return mix(key, 0x3C3 if char == 0x3C2 else char)  # Greek's final sigma counts as any other


cdef inline uint64_t form_key(const uint32_t* chars, int length, bint dotless) noexcept nogil:
    cdef uint64_t key = 0
    cdef int i
    for i in range(length - 1, -1, -1):
        key = extended(key, chars[i], dotless)
    return key


@cython.final
cdef class Dictionary:
    """It is read-only, so threads may share one. The tables must have passed `tables.check`."""

    def __init__(self, tables: Tables):
        buckets, starts = [
            np.concatenate([np.zeros(1, "u4"), tables[name].cumsum(dtype="u4")])
            for name in ("dictionary_sizes", "dictionary_lengths")
        ]
        self.buckets, self.starts = <uint32_t*> data(buckets, "u4"), <uint32_t*> data(starts, "u4")
        self.checks = <uint8_t*> data(tables["dictionary_checks"], "u1")
        self.lemmas = <uint32_t*> data(tables["dictionary_lemmas"], "u4")
        self.text = <uint32_t*> data(tables["dictionary_text"], "i4")
        self.paradigms = <uint16_t*> data(tables["dictionary_paradigms"], "u2")
        self.shift = 64 - (len(buckets) - 2).bit_length()
        self.dotless = tables["dictionary_dotless"][0]
        self.owners = dict(tables), buckets, starts

    cdef uint64_t key_of(self, const uint32_t* chars, int length) noexcept nogil:
        """The key of a form, in any casing. Its place starts to load, for a `find` to come."""
        cdef uint64_t key = form_key(chars, length, self.dotless)
        prefetch(self.buckets + (key >> self.shift))
        return key

    cdef void find(self, uint64_t key, Readings* out) noexcept nogil:
        cdef uint32_t i, check
        cdef const uint8_t* at
        out.count = out.start = 0
        for i in range(self.buckets[key >> self.shift], self.buckets[(key >> self.shift) + 1]):
            at = self.checks + 3 * <int64_t> i
            check = at[0] | at[1] << 8 | at[2] << 16
            if check >> 3 == key & (1 << <int> CHECK_BITS) - 1 and out.count < MAX_READINGS:
                out.items[out.count] = Reading(self.lemmas[i], check & 3, check >> 2 & 1)
                out.count += 1

    cdef void find_word(self, const uint32_t* chars, int length, Readings* out) noexcept nogil:
        """The readings of a word, or else of the longest form that ends it, as in a compound."""
        cdef uint64_t keys[LONGEST + 1]  # by where the form starts
        cdef int i
        self.find(self.key_of(chars, length), out)
        if out.count or length > LONGEST:
            return
        keys[length] = 0
        for i in range(length - 1, LEAST_FIRST_PART - 1, -1):
            keys[i] = extended(keys[i + 1], chars[i], self.dotless)
            prefetch(self.buckets + (keys[i] >> self.shift))
        for i in range(LEAST_FIRST_PART, length - LEAST_LAST_PART + 1):
            self.find(keys[i], out)
            if out.count:
                out.start = i
                return

    cdef int shared_length(self, uint32_t lemma, const uint32_t* chars, int length) noexcept nogil:
        """How many letters a lemma and a form have in common at their start."""
        cdef const uint32_t* text = self.text + self.starts[lemma]
        cdef int i = 0, most = min(length, lemma_length(self, lemma))
        while i < most and text[i] == small_letter(chars[i], self.dotless):
            i += 1
        return i

    def keys_of(self, forms: list[str]) -> Array:
        cdef uint32_t chars[LONGEST]
        return np.array([self.key_of(chars, read(form, chars)) for form in forms], "u8")

    def lemma_of(self, word: str) -> str:
        """The lemma of this very word, or "" if it is not listed. The word's own casing comes first."""
        cdef uint32_t chars[LONGEST]
        cdef Readings found
        self.find(self.key_of(chars, read(word, chars)), &found)
        if found.count == 0 or len(word) > LONGEST:
            return ""
        cdef uint32_t lemma = first_reading(&found, casing_of(chars, len(word))).lemma
        small = "".join([chr(self.text[i]) for i in range(self.starts[lemma], self.starts[lemma + 1])])
        casing = lemma_casing(self, lemma)
        return small.capitalize() if casing == CAPITALIZED else small.upper() if casing else small


cdef int read(str word, uint32_t* out) except -1:
    cdef int i
    for i in range(min(len(word), <Py_ssize_t> LONGEST)):
        out[i] = <Py_UCS4> word[i]
    return min(len(word), <Py_ssize_t> LONGEST)


def describe_pairs(
    forms: list[str], lemma_ids: Array, lemmas: list[str], dotless: bool
) -> tuple[Array, Array, Array, Array]:
    """Each form's key, its flags, and a hash of its edit; and the lemmas' small letters."""
    keys, flags, edits = [np.empty(len(forms), dtype) for dtype in ("u8", "u1", "u8")]
    text = np.frombuffer("".join(lemmas).encode("utf-32-le", "surrogatepass"), "<u4").astype("u4")
    cdef const int64_t* lemma_id = <int64_t*> data(lemma_ids, "i8")
    cdef uint64_t* key = <uint64_t*> data(keys, "u8")
    cdef uint64_t* edit = <uint64_t*> data(edits, "u8")
    cdef uint8_t* flag = <uint8_t*> data(flags, "u1")
    cdef uint32_t* letters = <uint32_t*> data(text, "u4")
    cdef uint32_t form[LONGEST]
    cdef uint32_t lemma[LONGEST]
    cdef Py_ssize_t i
    cdef int n, m, shared
    for i in range(len(text)):
        letters[i] = small_letter(letters[i], dotless)
    for i in range(len(forms)):
        n, m, shared = read(forms[i], form), read(lemmas[lemma_id[i]], lemma), 0
        while shared < min(n, m) and extended(0, form[shared], dotless) == extended(0, lemma[shared], dotless):
            shared += 1
        key[i], flag[i] = form_key(form, n, dotless), 4 * (n == m == shared) | casing_of(form, n)
        edit[i] = mix(form_key(form + shared, n - shared, dotless), form_key(lemma + shared, m - shared, dotless))
    return keys, flags, edits, text
