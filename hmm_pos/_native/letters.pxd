# Python's classes of characters, with a short cut for ASCII. They only read constant tables.

from libc.stdint cimport uint32_t

cdef extern from "Python.h" nogil:
    bint Py_UNICODE_ISALPHA(uint32_t char)
    bint Py_UNICODE_ISALNUM(uint32_t char)
    bint Py_UNICODE_ISDIGIT(uint32_t char)
    bint Py_UNICODE_ISLOWER(uint32_t char)
    bint Py_UNICODE_ISUPPER(uint32_t char)
    uint32_t Py_UNICODE_TOLOWER(uint32_t char)
    uint32_t Py_UNICODE_TOUPPER(uint32_t char)


cdef inline bint is_lower(uint32_t char) noexcept nogil:
    return char - c"a" < 26U if char < 128 else Py_UNICODE_ISLOWER(char)


cdef inline bint is_upper(uint32_t char) noexcept nogil:
    return char - c"A" < 26U if char < 128 else Py_UNICODE_ISUPPER(char)


cdef inline bint is_alpha(uint32_t char) noexcept nogil:
    return (char | 32) - c"a" < 26U if char < 128 else Py_UNICODE_ISALPHA(char)


cdef inline uint32_t to_lower(uint32_t char) noexcept nogil:
    return char + 32 * is_upper(char) if char < 128 else Py_UNICODE_TOLOWER(char)


cdef inline uint32_t small_letter(uint32_t char, bint dotless) noexcept nogil:
    """With `dotless`, the small I has no dot, as in Turkish."""
    return 0x131 if char == c"I" and dotless else to_lower(char)


cdef inline uint32_t capital_letter(uint32_t char, bint dotless) noexcept nogil:
    return 0x130 if char == c"i" and dotless else Py_UNICODE_TOUPPER(char)


cdef enum:  # casings: no capital, a first capital only, or any other
    SMALL, CAPITALIZED, AS_WRITTEN


cdef inline int casing_of(const uint32_t* chars, int length) noexcept nogil:
    cdef int i
    for i in range(1, length):
        if is_upper(chars[i]):
            return AS_WRITTEN
    return CAPITALIZED if length and is_upper(chars[0]) else SMALL
