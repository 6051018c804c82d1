from hmm_pos.split.model cimport RunText


# The kinds of gap between two graphemes. `data/cut_scores.tsv` has the score of a cut at each.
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
    PROTECTED  # inside a protected form of `hmm_pos.split.forms`


cdef int apply_rules(RunText run, bint last) except -1 nogil
