from libc.stdint cimport uint16_t, uint64_t

from hmm_pos._native.hashing cimport Index
from hmm_pos.dictionary.lookup cimport Dictionary
from hmm_pos.text.spelling cimport Spelling

cpdef enum:  # feature templates
    ENDINGS = 0  # capitalisation, then the endings from length 0 up
    ENDINGS_BY_CAPITAL = 1  # the same, with capitalised words' endings kept apart
    ENDINGS_BY_HYPHEN = 2
    SPELLING = 3  # the log-linear guesser's: letters and related words
    MORPHEMES = 4  # the same, with inner suffixes and the stems of lemmas

cpdef enum:  # the limits that keep a word's features within MAX_FEATURES
    MAX_ENDING = 20
    MAX_EXTENSIONS = 16
    MAX_FEATURES = 80


cdef struct Family:  # what the corpus says of all casings of one word; a row of `families`
    uint16_t commonest_casing
    uint16_t tags[2][3]  # the main tags (from 1; 0 is none) of the two commonest casings
    uint16_t frequent
    uint16_t title_surprise, upper_surprise  # in quarters of a natural log


# In `families`, the rows of the lemmas' stems follow those of the families. In such a row, `tags`
# holds two of these structs, and the other fields are unused.
cdef struct Stem:  # all three are hashes, made odd
    uint16_t group  # the lemma's part of speech and inherent features; 0 if there is no lemma
    uint16_t rest  # what follows the stem in the lemma
    uint16_t only_word  # the family of the lemma's one form; 0 if it has more


cdef class SpellingFeatures:
    cdef object owners
    cdef Index index
    cdef Dictionary dictionary  # or None
    cdef const Family* families
    cdef int template, max_ending, n_extensions
    cdef uint64_t extensions[MAX_EXTENSIONS]
    cdef int extension_lengths[MAX_EXTENSIONS]

    cdef const Family* family(self, const Spelling* word) noexcept nogil
    cdef int extract(self, const Spelling* word, bint caseless, uint64_t* out) noexcept nogil
