from libc.stdint cimport int32_t, uint8_t, uint64_t

from hmm_pos._native.hashing cimport mix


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
    MARGIN = 4  # graphemes of kind EDGE on each side of a run, so that rules can look past its ends


# What a reader sees as one character: a letter with its marks, or a whole emoji.
cdef struct Grapheme:
    uint64_t code  # of its folded spelling; for one character, the code point
    uint64_t prefix, inverse  # the code of all before it, and what shifts a code back from here
    int32_t offset, start  # in the run, in bytes and in code points
    uint8_t kind
    bint after_break  # a zero-width space stands before it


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
    """Of a script that writes spaces."""
    return LOWER <= kind <= LETTER


cdef inline bint is_final(int kind) noexcept nogil:
    return PERIOD <= kind <= STOP


cdef inline bint may_close(int kind) noexcept nogil:
    return kind == QUOTE or kind == APOSTROPHE or kind == CLOSER


cdef inline uint64_t key_of(const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """The key of any stretch of a run, in constant time."""
    return mix(0, (graphemes[end].prefix - graphemes[start].prefix) * graphemes[start].inverse << 16 >> 16)


cdef int kind_of(int point) except -1 nogil


cdef class Graphemes:
    cdef Grapheme* memory
    cdef Grapheme* at
    cdef Py_ssize_t capacity, count
    cdef int read(self, const uint8_t* text, Py_ssize_t size) except -1 nogil
    cdef int read_string(self, str text) except -1
