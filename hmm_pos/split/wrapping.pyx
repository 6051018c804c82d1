"""A run that goes on over a line break, without that break.

The run is in a script that writes no spaces, or its line ends in a hyphen. The hyphen goes too if
it only broke a word, as in "commit-tee" but not in "well-known".
"""

cimport cython
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memmove

from hmm_pos.dictionary.lookup cimport Readings
from hmm_pos.split.graphemes cimport RULE_REACH, Grapheme, Kind, letters_from
from hmm_pos.split.model cimport SplitModel, word_at

cdef enum:
    LISTED_COUNT = 2  # a word of the dictionary counts as if the corpus had it so often
    SHORT_WORD_COUNT = 50  # one or two letters are mostly a syllable, unless they are this common


@cython.final
cdef class Unwrapped:
    def __cinit__(self, model: SplitModel):
        self.graphemes, self.joined = RunText(model), RunText(model)

    cdef int read(self, const uint8_t* written, Py_ssize_t size) except -1 nogil:
        cdef Py_ssize_t i
        self.size = self.length = 0
        for i in range(size):
            self.length += written[i] & 0xC0 != 0x80
            if written[i] not in b" \t\r\n\f":
                self.text[self.size], self.origins[self.size] = written[i], Origin(i, self.length - 1, 0)
                self.size += 1
            elif self.size > 2 and self.text[self.size - 2] == 0xC2 and self.text[self.size - 1] == 0xAD:
                self.size -= 2  # a soft hyphen
        self.graphemes.read(self.text, self.size)
        cdef const Grapheme* graphemes = self.graphemes.at
        cdef Py_ssize_t start, end
        for i in range(self.graphemes.count - 2, 0, -1):  # from the end, so that offsets stay right
            start, end = graphemes[i].offset, graphemes[i + 1].offset
            if graphemes[i].kind == Kind.HYPHEN and self.follows_break(end) and breaks_word(self, i):
                memmove(self.text + start, self.text + end, self.size - end)
                memmove(self.origins + start, self.origins + end, (self.size - end) * sizeof(Origin))
                self.size -= end - start
                self.origins[start - 1].hyphen_size = end - start
        return 0

    cdef bint follows_break(self, Py_ssize_t offset) noexcept nogil:
        return 0 < offset < self.size and self.origins[offset].offset > self.origins[offset - 1].offset + 1


cdef int breaks_word(Unwrapped self, Py_ssize_t hyphen) except -1 nogil:
    """Whether the letters on both sides of a hyphen are one word without it."""
    cdef const Grapheme* graphemes = self.graphemes.at
    cdef Py_ssize_t n_before = letters_from(graphemes, hyphen - 1, -1)
    cdef Py_ssize_t n_after = letters_from(graphemes, hyphen + 1, 1)
    cdef Py_ssize_t start = hyphen - n_before, end = hyphen + 1 + n_after
    cdef Py_ssize_t left = graphemes[hyphen].offset - graphemes[start].offset
    cdef Py_ssize_t right = min(graphemes[end].offset, self.size) - graphemes[hyphen + 1].offset
    cdef uint8_t together[8 * RULE_REACH]
    if n_before == 0 or n_after == 0 or left + right > <Py_ssize_t> sizeof(together):
        return False
    memcpy(together, self.text + graphemes[start].offset, left)
    memcpy(together + left, self.text + graphemes[hyphen + 1].offset, right)
    self.joined.read(together, left + right)
    cdef int without = familiarity(self.joined, 0, self.joined.count)
    cdef int hyphenated = familiarity(self.graphemes, start, end)
    if without or hyphenated:
        return without >= hyphenated
    if graphemes[hyphen + 1].kind == Kind.UPPER and graphemes[hyphen - 1].kind == Kind.LOWER:
        return False
    # Each line holds a word of a compound.
    cdef int first = familiarity(self.graphemes, start, hyphen)
    cdef int second = familiarity(self.graphemes, hyphen + 1, end)
    return first <= SHORT_WORD_COUNT * (n_before < 3) or second <= SHORT_WORD_COUNT * (n_after < 3)


cdef int familiarity(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """How often the corpus has a word, and some more if the dictionary has it."""
    cdef uint32_t chars[2 * RULE_REACH + 1]
    cdef Readings found
    cdef Py_ssize_t i, length = min(end - start, 2 * RULE_REACH + 1)
    found.count = 0
    if run.model.dictionary is not None:
        for i in range(length):
            chars[i] = <uint32_t> run.at[start + i].code
        run.model.dictionary.find(run.model.dictionary.key_of(chars, length), &found)
    return word_at(run, start, end).count + LISTED_COUNT * (found.count > 0)
