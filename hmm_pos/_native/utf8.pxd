# Compiled code reads UTF-8. A lone surrogate is encoded as Python's "surrogatepass" does.

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_DecodeUTF8, PyUnicode_GET_LENGTH
from libc.stdint cimport uint32_t, uint8_t

cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object text)  # if so, its characters are their own UTF-8


cdef struct Text:
    const char* data
    Py_ssize_t size


cdef inline uint32_t next_char(Text text, Py_ssize_t* at) noexcept nogil:
    """The character that starts at `at`, which moves past it."""
    cdef uint32_t char = <uint8_t> text.data[at[0]]
    at[0] += 1
    if char < 0xC0:
        return char
    cdef int more = 1 + (char >= 0xE0) + (char >= 0xF0)
    char &= 0x3F >> more
    while more and at[0] < text.size:
        char = char << 6 | text.data[at[0]] & 0x3F
        at[0] += 1
        more -= 1
    return char


cdef inline bytes encoded(str word):
    return word.encode("utf-8", "surrogatepass")


cdef inline Text text_of(bytes content) noexcept:
    """A view of the bytes, valid while `content` lives."""
    return Text(content, len(content))


cdef inline object as_utf8(word, Text* out):
    """Set `out` to a string's UTF-8. Returns its owner, which for ASCII is the string itself."""
    if PyUnicode_IS_ASCII(word):
        out[0] = Text(<char*> PyUnicode_DATA(word), PyUnicode_GET_LENGTH(word))
        return word
    content = encoded(<str> word)
    out[0] = text_of(content)
    return content


cdef inline str decoded(Text text):
    return PyUnicode_DecodeUTF8(<char*> text.data, text.size, "surrogatepass")
