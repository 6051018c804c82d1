"""The features of a word, as 64-bit keys: one definition for training and for tagging."""

import numpy as np

from libc.stdint cimport int64_t, uint32_t

from hmm_pos._native.hashing cimport build_index, find, mix
from hmm_pos._native.letters cimport casing_of
from hmm_pos._native.memory cimport data
from hmm_pos.dictionary.lookup cimport (
    INFLECTION_SHIFT, SIZE_AND_CASING, Readings, first_reading, lemma_length,
)
from hmm_pos.text.spelling cimport CAPITAL, HIDDEN, TITLE, join, piece, spell_str

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

# For the stub, which would lack the members of an enum without a name.
ENDINGS: int
ENDINGS_BY_CAPITAL: int
ENDINGS_BY_HYPHEN: int
SPELLING: int
MORPHEMES: int
MAX_ENDING: int
MAX_EXTENSIONS: int

cdef enum:  # each kind of feature starts its key differently
    BIAS = 2, CASE, ENDING, ADDRESS, SYMBOL, SHAPE, LENGTH, HYPHEN, DIGIT, SUFFIX, CASED_SUFFIX,
    PREFIX, OTHER_TAG, OTHER_MAIN_TAG, STEM, STEM_AND_CUT, NO_STEM, TAIL, EXTENDED, INSIDE,
    LEMMA_SIZES, LEMMA_AND_CUT, LEMMA_EDIT, LEMMA_AND_LAST, LEMMA_AND_NEXT,
    LISTED, LISTED_EDIT, LISTED_ENDING, PARADIGM, PARADIGM_SIZE, LISTED_GROUP

cdef enum:
    FIRST_SYLLABIC = 0x2E80  # from this code point on, a character says as much as a few letters


cdef inline int main_tag(const Index* index, uint64_t text) noexcept nogil:
    """The main tag of the known word with this hash, in any casing, or 0."""
    return find(index, mix(0, text)) >> 32


cdef class SpellingFeatures:
    def __init__(self, tables: Tables):
        families = tables["families"]
        self.families = <Family*> data(families, "u2")
        rows = np.arange(1, len(families) + 1, dtype="u8")
        values = families[:, 1].astype("u8") << 32 | rows
        self.owners = families, build_index(&self.index, tables["family_keys"], values)
        self.template, self.max_ending = tables["template"]
        if "dictionary_guesses" in tables and tables["dictionary_guesses"][0]:
            self.dictionary = Dictionary(tables)
        cdef Spelling spelling
        for characters in tables["extensions"].tolist():
            spell_str("".join([chr(code) for code in characters if code]), &spelling)
            self.extensions[self.n_extensions] = spelling.prefixes[spelling.length]
            self.extension_lengths[self.n_extensions] = spelling.length
            self.n_extensions += 1

    cdef const Family* family(self, const Spelling* word) noexcept nogil:
        cdef uint64_t row = find(&self.index, word.family) & 0xFFFFFFFFULL
        return &self.families[row - 1] if row else NULL

    cdef int extract(self, const Spelling* word, bint caseless, uint64_t* out) noexcept nogil:
        """Write at most MAX_FEATURES keys, and return how many."""
        cdef int case = HIDDEN if caseless else word.capitalized
        cdef uint64_t* end
        if self.template < SPELLING:
            end = endings(self, word, case, out)
        elif word.address:
            # An address's letters say nothing. If the corpus has none, it is treated as a name.
            end = put(put(put(out, BIAS, 0), ADDRESS, 0), CASE, TITLE)
            end = put(end, mix(SHAPE, CAPITAL), mix(mix(0, c"X"), c"x"))
            end = put(put(end, mix(OTHER_MAIN_TAG, CAPITAL), 0), NO_STEM, CAPITAL)
        else:
            end = relatives(self, word, case, letters(word, case, out))
            if self.template == MORPHEMES:
                end = known_stem(self, word, inner_suffixes(word, end))
            if self.dictionary is not None and word.letter:
                end = listing(self, word, case, end)
        return end - out

    def extract_all(self, words: list[str], caseless: bool) -> tuple[Array, Array]:
        """The features of all words end to end, and how many each word has."""
        keys = np.empty(len(words) * MAX_FEATURES, "u8")
        lengths = np.empty(len(words), "i8")
        cdef uint64_t* key = <uint64_t*> data(keys, "u8")
        cdef int64_t* length = <int64_t*> data(lengths, "i8")
        cdef Spelling spelling
        cdef Py_ssize_t i, used = 0
        for i in range(len(words)):
            length[i] = self.extract(spell_str(words[i], &spelling), caseless, key + used)
            used += length[i]
        return keys[:used], lengths


cdef inline uint64_t* put(uint64_t* out, uint64_t kind, uint64_t value) noexcept nogil:
    out[0] = mix(kind, value)
    return out + 1


cdef uint64_t* endings(
    SpellingFeatures self, const Spelling* word, int case, uint64_t* out
) noexcept nogil:
    cdef int size, group = 0
    if self.template == ENDINGS_BY_CAPITAL:
        group = case
    elif self.template == ENDINGS_BY_HYPHEN:
        group = word.hyphen
    cdef uint64_t key = mix(ENDING, group), letter
    out = put(put(out, CASE, case), ENDING, group)
    for size in range(1, min(self.max_ending, word.length) + 1):
        letter = word.chars[word.length - size]
        if case == HIDDEN:
            letter = piece(word, word.length - size, word.length - size + 1) - 1  # folded
        out, key = put(out, key, letter), mix(key, letter)
    return out


cdef uint64_t* letters(const Spelling* word, int case, uint64_t* out) noexcept nogil:
    cdef int size, n = word.length
    out = put(out, BIAS, 0)
    out = put(out, CASE, -1 if case == HIDDEN else word.casing)
    out = put(out, mix(SHAPE, case), word.caseless_shape if case == HIDDEN else word.shape)
    out = put(out, LENGTH, min(n, 10))
    if word.hyphen:
        out = put(out, HYPHEN, 0)
    if word.digit:
        out = put(out, DIGIT, word.letter)
    elif not word.letter:
        out = put(out, SYMBOL, 0)
    for size in range(1, min(n, 5) + 1):
        out = put(out, SUFFIX, piece(word, n - size, n))
        if size <= 3:
            out = put(out, mix(CASED_SUFFIX, case), piece(word, n - size, n))
    for size in range(1, min(n, 6) + 1):
        out = put(out, PREFIX, word.prefixes[size])
    return out


cdef uint64_t* inner_suffixes(const Spelling* word, uint64_t* out) noexcept nogil:
    """The groups of letters before the word's ending, without their positions."""
    cdef int i, n = word.length
    cdef int size = 1 if n and word.chars[n - 1] >= FIRST_SYLLABIC else 3
    for i in range(max(n - size - 6, 1), n - size):
        out = put(out, INSIDE, piece(word, i, i + size))
    return out


cdef uint64_t* relatives(
    SpellingFeatures self, const Spelling* word, int case, uint64_t* out
) noexcept nogil:
    """The tags of related words. The word's own are never used: an unknown word has none."""
    cdef int i, tag = 0, n = word.length
    cdef const Family* family
    cdef const uint16_t* tags
    if case != HIDDEN:  # another casing
        family = self.family(word)
        if family != NULL:
            tags = family.tags[family.commonest_casing == word.casing]
            tag = tags[0]
            for i in range(3):
                if tags[i]:
                    out = put(out, OTHER_TAG, tags[i])
        out = put(out, mix(OTHER_MAIN_TAG, case), tag)
    for i in range(n - 1, max(n - 5, 3) - 1, -1):  # the longest stem
        tag = main_tag(&self.index, word.prefixes[i])
        if tag:
            out = put(put(out, STEM, tag), mix(STEM_AND_CUT, tag), piece(word, i, n))
            break
    else:
        out = put(out, NO_STEM, case)
    for i in range(1, n - 3):  # the longest tail
        tag = main_tag(&self.index, piece(word, i, n))
        if tag:
            out = put(out, mix(TAIL, tag), word.chars[i - 1] == 45)  # 45 is the hyphen
            break
    if n >= 3:
        for i in range(self.n_extensions):  # the word with a common suffix added
            tag = main_tag(
                &self.index, join(word.prefixes[n], self.extensions[i], self.extension_lengths[i])
            )
            if tag:
                out = put(out, mix(EXTENDED, i), tag)
    return out


cdef uint64_t* known_stem(SpellingFeatures self, const Spelling* word, uint64_t* out) noexcept nogil:
    """The longest beginning that the word shares with the lemma of some other word."""
    cdef int i, j, n = word.length
    cdef uint64_t row
    cdef const Stem* stem
    for i in range(n, 1, -1):
        row = find(&self.index, mix(mix(0, word.prefixes[i]), 1)) & 0xFFFFFFFFULL
        for j in range(2 if row else 0):
            stem = <const Stem*> self.families[row - 1].tags[j]
            if stem.group and stem.only_word != <uint16_t> word.family | 1:
                out = put(out, mix(LEMMA_SIZES, stem.group), 8 * min(i, 6) + min(n - i, 4))
                out = put(out, mix(LEMMA_AND_CUT, stem.group), piece(word, i, n))
                out = put(out, mix(LEMMA_EDIT, stem.rest), piece(word, i, n))
                out = put(out, mix(LEMMA_AND_NEXT, stem.group), piece(word, i, min(i + 2, n)))
                return put(out, mix(LEMMA_AND_LAST, stem.group), piece(word, n - 1, n))
    return out


cdef uint64_t* listing(SpellingFeatures self, const Spelling* word, int case, uint64_t* out) noexcept nogil:
    """What the dictionary says of the word, or of its last part, and the corpus of that lemma."""
    cdef Readings found
    cdef int i, casings = 0, n = word.length
    self.dictionary.find_word(word.chars, n, &found)
    for i in range(found.count):
        casings |= 1 << found.items[i].form_casing
    cdef uint64_t is_part = found.start > 0
    out = put(out, mix(LISTED, case), 2 * casings + is_part)
    if found.count == 0:
        return out
    cdef uint32_t lemma = first_reading(&found, 0 if case == HIDDEN else casing_of(word.chars, n)).lemma
    cdef const uint32_t* text = self.dictionary.text + self.dictionary.starts[lemma]
    cdef int size = lemma_length(self.dictionary, lemma), paradigm = self.dictionary.paradigms[lemma]
    cdef int shared = self.dictionary.shared_length(lemma, word.chars + found.start, n - found.start)
    cdef uint64_t cut = piece(word, found.start + shared, n), key = mix(0, 0)
    for i in range(size - 1, max(size - 4, -1), -1):
        key = mix(key, text[i])
        out = put(out, LISTED_ENDING, key)
    out = put(out, mix(LISTED_EDIT, self.dictionary.key_of(text + shared, size - shared)), cut)
    out = put(out, mix(LISTED_EDIT, is_part), min(n - found.start - shared, 4))
    out = put(out, mix(PARADIGM, is_part), paradigm >> INFLECTION_SHIFT)
    out = put(out, mix(PARADIGM, paradigm >> INFLECTION_SHIFT), cut)
    out = put(out, mix(PARADIGM_SIZE, case + 4 * is_part), paradigm & SIZE_AND_CASING)
    cdef uint64_t row = find(&self.index, mix(self.dictionary.key_of(text, size), 2)) & 0xFFFFFFFFULL
    cdef const Stem* stem
    for i in range(2 if row else 0):
        stem = <const Stem*> self.families[row - 1].tags[i]
        if stem.group and stem.only_word != <uint16_t> word.family | 1:
            out = put(out, mix(LISTED_GROUP, is_part), stem.group)
            return put(out, mix(LISTED_GROUP, stem.group), cut)
    return out
