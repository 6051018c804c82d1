from libc.stdint cimport int32_t, uint64_t, uint8_t
from libc.string cimport strchr

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.scratch cimport Scratch


# The class of a character. `hmm_pos.text.characters.kind_of` assigns it.
cpdef enum Kind:
    EDGE  # beyond either end of a run
    LOWER, UPPER, LETTER, DIGIT
    IDEOGRAPH, HIRAGANA, KATAKANA, UNSPACED  # letters of scripts that write no spaces
    PERIOD, TERMINAL, STOP  # "."; "!" and "?"; and the final marks of other scripts
    ELLIPSIS, COMMA, HYPHEN, DASH, APOSTROPHE, QUOTE, OPENER, CLOSER
    CURRENCY, BULLET, SYMBOL, EMOJI, FLAG
    MARK, JOINER, INVISIBLE, BREAK  # these belong to the character before them
    SPACE
    N_KINDS


cdef enum:
    LONGEST_RUN = 4096  # bytes; `run_reader` reads a longer run in parts, so that arrays can be fixed
    MARGIN = 4  # graphemes of kind EDGE on each side of a run, so that rules can look past its ends
    RULE_REACH = 32  # the most graphemes that a rule looks along, which keeps the time linear


# What a reader sees as one character: a letter with its marks, or a whole emoji. The one exception
# is the vowel sign of an Indic script. It is a letter of its own here, because a word that is fused
# to the word before it can begin there.
cdef struct Grapheme:
    uint64_t code  # the hash of its folded spelling; for one character, that is the code point
    uint64_t prefix  # the code of all the graphemes before it in the run
    uint64_t inverse  # the factor that shifts a code from this position to the start of the run
    int32_t offset, start  # its position in the run, in bytes and in code points
    uint8_t kind
    uint8_t is_raised  # whether it is a superscript digit
    uint8_t rule, is_cut  # the `Rule` for the gap before it, and whether that gap is cut
    bint after_break  # whether a zero-width space stands before it


cdef inline Py_ssize_t decode(const uint8_t* at, Py_ssize_t room, int* point) noexcept nogil:
    """Read one code point, and return its size. An invalid byte is one U+FFFD."""
    cdef int i, size = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0), value
    if at[0] < 0x80:
        point[0] = at[0]
        return 1
    point[0] = 0xFFFD
    if not 0xC2 <= at[0] <= 0xF4 or size > room:
        return 1
    value = at[0] & (0x7F >> size)
    for i in range(1, size):
        if at[i] & 0xC0 != 0x80:
            return 1
        value = value << 6 | at[i] & 0x3F
    if value > 0x10FFFF or value < (0x10000 if size == 4 else 0x800 if size == 3 else 0):
        return 1
    point[0] = value
    return size


cdef inline bint is_word(int kind) noexcept nogil:
    return LOWER <= kind <= UNSPACED


cdef inline bint is_letter(int kind) noexcept nogil:
    """Whether this is a letter of a script that writes spaces."""
    return LOWER <= kind <= LETTER


cdef inline bint is_cased(int kind) noexcept nogil:
    return kind == LOWER or kind == UPPER


cdef inline bint is_alphanumeric(int kind) noexcept nogil:
    """Whether this is a digit, or a letter of a script that writes spaces."""
    return LOWER <= kind <= DIGIT


cdef inline bint is_final(int kind) noexcept nogil:
    return PERIOD <= kind <= STOP


cdef inline bint may_close(int kind) noexcept nogil:
    return kind == QUOTE or kind == APOSTROPHE or kind == CLOSER


cdef inline uint64_t key_of(const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """The key of any stretch of a run, in constant time."""
    return mix(0, (graphemes[end].prefix - graphemes[start].prefix) * graphemes[start].inverse << 16 >> 16)


cdef inline bint among(const Grapheme* grapheme, const char* characters) noexcept nogil:
    """Whether the grapheme, folded, is one of these ASCII characters."""
    return 0 < grapheme.code < 128 and strchr(characters, <int> grapheme.code) != NULL


cdef inline bint spells(const Grapheme* grapheme, const char* text) noexcept nogil:
    """Whether the graphemes from this one on, folded, begin with this ASCII text."""
    while text[0] and grapheme.code == <uint8_t> text[0]:
        grapheme, text = grapheme + 1, text + 1
    return not text[0]


cdef inline Py_ssize_t letters_from(const Grapheme* graphemes, Py_ssize_t i, int step) noexcept nogil:
    """How many letters stand in a row from `i`, forwards (`step` 1) or backwards (-1)."""
    cdef Py_ssize_t count = 0
    while count < RULE_REACH and is_letter(graphemes[i + count * step].kind):
        count += 1
    return count


cdef int kind_of(int point) except -1 nogil
cdef uint64_t key_with_letter(
    const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end, char letter
) noexcept nogil


cdef class Graphemes(Scratch):
    cdef const uint8_t* text  # what `read` was given, which its caller keeps alive
    cdef Grapheme* memory
    cdef Grapheme* at
    cdef Py_ssize_t count
    cdef int read(self, const uint8_t* text, Py_ssize_t size) except -1 nogil
    cdef int read_string(self, str text) except -1
