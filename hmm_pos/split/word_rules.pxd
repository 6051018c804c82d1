from libc.stdint cimport uint8_t

from hmm_pos.split.graphemes cimport Grapheme
from hmm_pos.split.model cimport SplitTables


# The kinds of gap between two graphemes. `hmm_pos.split.defaults` has the score of a cut at each.
cpdef enum Rule:
    NEVER, ALWAYS  # no corpus overrules these two
    LETTERS, NUMBER  # between two letters, and inside a number
    DIGIT_LETTER, LETTER_DIGIT
    SIGN, RANGE  # after the sign of "-5", and around the hyphen of "3-5"
    KNOWN  # inside a word of the vocabulary
    REPEAT, FACE, EMOJIS, HANDLE  # inside "!!", inside ":-)", between two emoji, inside "@name"
    INNER, DOTTED, RUN_ON, COMPOUND  # around the mark of "a_b", "a.b", "end.Start" and "a-b"
    IN_WORD_APOSTROPHE
    CLITIC  # where a cut at an apostrophe or hyphen leaves a known word, such as "n't"
    PUNCTUATION  # next to any other mark
    PAUSE  # between a word and a comma, "!" or the like, which few corpora show enough of
    SHORT_FORM, INNER_PERIOD  # before a period that follows an abbreviation, or any other word
    LAST_SHORT_FORM, LAST_PERIOD  # those two gaps, at the end of a sentence
    IDEOGRAPHS, SYLLABLES  # between two letters of one script that writes no spaces
    SCRIPTS  # between a letter of such a script and another kind of letter or digit
    PROTECTED  # inside one of the forms of `hmm_pos.split.protected_forms`


# The kinds of abbreviation.
cpdef enum Shortening:
    NOT_SHORT
    ONE_LETTER  # an initial
    ABBREVIATED  # it may end a sentence, as "etc." does
    BEFORE_NUMBER  # it is an abbreviation only before a number, as "fig." is
    BEFORE_MORE  # it leads on to more, as "Dr." and "e.g." do


cdef int shortening(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t period) noexcept nogil
cdef Py_ssize_t before_closers(const Grapheme* graphemes, Py_ssize_t end) noexcept nogil
cdef Py_ssize_t footnote_start(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count
) noexcept nogil
cdef Py_ssize_t face_length(const Grapheme* grapheme) noexcept nogil
cdef int apply_rules(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, bint last, uint8_t* rules
) except -1 nogil
