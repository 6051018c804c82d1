from libc.stdint cimport uint32_t, uint64_t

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


cdef struct Spelling:
    int length
    uint32_t chars[MAX_CHARS]
    # prefixes[i] hashes the first i characters, without case and with every digit as 0
    uint64_t prefixes[MAX_CHARS + 1]
    uint64_t shape, caseless_shape
    uint64_t caseless_key  # shared by all casings of the word
    uint64_t family  # shared also by words that differ only in their digits
    uint64_t ending
    int casing
    bint capitalized, hyphen, digit, letter, address


cdef uint64_t word_key(str word) noexcept
cdef bint is_plain(str word) noexcept
cdef void spell(str word, Spelling* out) noexcept
cdef uint64_t piece(const Spelling* word, int start, int stop) noexcept nogil
cdef uint64_t join(uint64_t head, uint64_t tail, int tail_length) noexcept nogil
