"""Finds a string's records in the lemma tables. `hmm_pos.lemmatize.tables` has their layout."""

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_AsUCS4

from hmm_pos._native.letters cimport SMALL, casing_of, small_letter
from hmm_pos._native.memory cimport data

from hmm_pos._util.arrays import Array, starts_of
from hmm_pos._util.tables import Tables
from hmm_pos.lemmatize import tables as layout

assert (LONGEST, LABEL_BITS, LEVEL_BITS) == (layout.LONGEST, layout.LABEL_BITS, layout.LEVEL_BITS)
assert [EXACT_STATE, EXACT_KIND, STATE, KIND, GROUP, LEMMA, HEAD, TAIL, LETTER] == [*layout.RecordLevel]

cdef int SHORT_ENDING = 4  # letters; any language may have an ending of this length


@cython.final
cdef class LemmaRecords:
    def __init__(self, tables: Tables):
        keys = tables["lemma_keys"]
        bits = max(len(keys).bit_length() - 2, 1)
        self.shift = 64 - bits
        tops = (keys >> np.uint64(self.shift - FILTER_BITS)).astype("i8")
        buckets = np.append(0, np.bincount(tops >> FILTER_BITS, minlength=1 << bits).cumsum()).astype("u4")
        is_present = np.zeros(1 << bits + FILTER_BITS, bool)
        is_present[tops] = True
        filter = np.packbits(is_present, bitorder="little")
        part_starts = starts_of(tables["lemma_part_lengths"])
        self.keys = <uint64_t*> data(keys, "u8")
        self.values = <int32_t*> data(tables["lemma_values"], "i4")
        self.buckets = <uint32_t*> data(buckets, "u4")
        self.filter = <uint8_t*> data(filter, "u1")
        self.edits = <Edit*> data(tables["lemma_edits"], "i4")
        text = tables["lemma_text"]
        if "dictionary_text" in tables:
            self.dictionary, self.dictionary_start = Dictionary(tables), len(text)
            text = np.concatenate([text, tables["dictionary_text"]])
        self.text = <uint32_t*> data(text, "i4")
        self.labels = <LemmaLabels*> data(tables["lemma_labels"], "u2")
        self.part_starts = <int64_t*> data(part_starts, "i8")
        self.uninflected = <uint8_t*> data(tables["lemma_uninflected"], "u1")
        self.parts = <uint16_t*> data(tables["lemma_parts"], "u2")
        rules = tables["lemma_edits"][tables["lemma_values"][layout.levels_of(keys) == TAIL]]
        self.longest_ending = rules[rules[:, 2] == 0, 0].max(initial=SHORT_ENDING)
        self.n_states = len(tables["lemma_labels"])
        self.dotless = tables["lemma_dotless"][0]
        self.owners = dict(tables), buckets, filter, part_starts, text

    cdef RecordRange find(self, const uint32_t* chars, int length) noexcept nogil:
        """All the records of a string, lowest level first."""
        return self.under(hash_of(chars, length))

    cdef RecordRange under(self, uint64_t key) noexcept nogil:
        """The same, given the string's `hash_of`."""
        if not may_have(self, key):
            return RecordRange(0, 0)
        cdef int64_t start = self.buckets[key >> self.shift], stop = self.buckets[(key >> self.shift) + 1]
        prefetch(self.values + start)
        while start < stop and self.keys[start] < key:
            start += 1
        while stop > start and self.keys[stop - 1] >> LOW_BITS != key >> LOW_BITS:
            stop -= 1
        return RecordRange(start, stop)

    cdef int value(self, RecordRange span, int level, int label) noexcept nogil:
        """The value of the string's record with this level and label, or -1."""
        cdef int64_t i
        for i in range(span.start, span.stop):
            if level_of(self.keys[i]) == level and label_of(self.keys[i]) == label:
                return self.values[i]
        return -1


cdef void fold(const CodePoints* word, bint dotless, CodePoints* out) noexcept nogil:
    """Write the word in small letters, character for character."""
    cdef int i
    out.length = word.length
    for i in range(word.length):
        out.chars[i] = small_letter(word.chars[i], dotless)
    if word.length > 1 and word.chars[word.length - 1] == 0x3A3:  # Greek's final sigma
        out.chars[word.length - 1] = 0x3C2


cdef int read(str word, CodePoints* out) except -1:
    """Copy a word, and return its length."""
    if len(word) > LONGEST:
        raise ValueError(f"a word of {len(word):,} characters is too long for the lemma tables")
    PyUnicode_AsUCS4(word, <Py_UCS4*> out.chars, LONGEST, False)
    out.length = len(word)
    return out.length


def hashes(strings: list[str]) -> Array:
    """The key of each string's records, with level and label left at 0."""
    cdef CodePoints text
    return np.array([hash_of(text.chars, read(string, &text)) for string in strings], "u8")


def folded(word: str, dotless: bool) -> tuple[str, int]:
    """The word in small letters, and its casing: small 0, capitalised 1 or another 2."""
    cdef CodePoints text, small
    read(word, &text)
    cdef int casing = casing_of(text.chars, text.length)
    if casing == SMALL:
        return word, casing
    fold(&text, dotless, &small)
    return "".join([chr(small.chars[i]) for i in range(small.length)]), casing
