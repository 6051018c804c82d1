from libc.stdint cimport uint32_t, uint64_t, uint8_t

from hmm_pos._native.utf8 cimport Text

cpdef enum:  # how a word is cased
    UNCASED = 0  # no letter that has a case
    LOWER = 1
    TITLE = 2  # a capital first, and not UPPER
    UPPER = 3  # two or more capitals and no small letter
    MIXED = 4  # a capital somewhere, but not first

cpdef enum:  # the capitalisation that a word's class and features see
    SMALL = 0
    CAPITAL = 1
    HIDDEN = 2

cdef enum:
    MAX_CHARS = 64  # of a longer word, only the two ends are kept


cdef struct Spelling:  # what `spell` reads off one word
    int length
    uint32_t chars[MAX_CHARS]
    # prefixes[i] hashes the first i characters, without case and with every digit as 0
    uint64_t prefixes[MAX_CHARS + 1]
    uint64_t shape, caseless_shape  # hashes of the word's runs of capitals, letters and digits
    uint64_t caseless_key  # shared by all casings of the word
    uint64_t family  # shared also by words that differ only in their digits
    uint64_t ending  # a hash of the last two characters
    int casing
    bint capitalized, hyphen, digit, letter, address  # whether the word is or has one


cdef uint64_t word_key(Text word) noexcept nogil
cdef bint is_plain(Text word, const uint8_t* unchanged) noexcept nogil
cdef bint is_in_alphabet(Text word, const uint8_t* unchanged) noexcept nogil
cdef void spell(Text word, Spelling* out) noexcept nogil
cdef const Spelling* spell_str(str word, Spelling* out) except NULL


# Prefixes are hashed as polynomials, so that any piece of a word costs one multiplication.
cdef uint64_t POWERS[MAX_CHARS + 1]


cdef inline uint64_t piece(const Spelling* word, int start, int stop) noexcept nogil:
    """The hash of the characters from `start` to `stop`."""
    return word.prefixes[stop] - word.prefixes[start] * POWERS[stop - start]


cdef inline uint64_t join(uint64_t head, uint64_t tail, int tail_length) noexcept nogil:
    """The hash of two pieces put together, given the hash of each."""
    return head * POWERS[tail_length] + tail
