from libc.stdint cimport uint8_t

from hmm_pos.split.graphemes cimport Grapheme
from hmm_pos.split.model cimport SplitTables


# What the default rules make of the gap before a grapheme. `hmm_pos.split.defaults` scores them.
cpdef enum Rule:
    NEVER, ALWAYS  # no corpus overrules these two
    LETTERS, NUMBER, DIGIT_LETTER, LETTER_DIGIT, SIGN, RANGE
    KNOWN  # inside a word of the vocabulary
    REPEAT, FACE, EMOJIS, HANDLE, INNER, DOTTED, RUN_ON, COMPOUND
    IN_WORD_APOSTROPHE, CLITIC, PUNCTUATION
    PAUSE  # between a word and a comma, "!" or the like, which few corpora show enough of
    SHORT_FORM, INNER_PERIOD  # before a period, after an abbreviation or anything else
    LAST_SHORT_FORM, LAST_PERIOD  # the same at the end of a sentence
    IDEOGRAPHS, SYLLABLES, SCRIPTS


cpdef enum Shortening:
    NOT_SHORT, ONE_LETTER, ABBREVIATED, BEFORE_NUMBER, BEFORE_MORE


cdef int shortening(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t period) noexcept nogil
cdef Py_ssize_t before_closers(const Grapheme* graphemes, Py_ssize_t end) noexcept nogil
cdef Py_ssize_t face_length(const Grapheme* grapheme) noexcept nogil
cdef void apply_rules(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, bint last, uint8_t* rules
) noexcept nogil
