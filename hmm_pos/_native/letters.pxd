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
