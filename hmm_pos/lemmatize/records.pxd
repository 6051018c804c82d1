from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t

cdef extern from "Python.h" nogil:  # these read constant tables
    bint Py_UNICODE_ISALNUM(Py_UCS4 c)
    bint Py_UNICODE_ISALPHA(Py_UCS4 c)
    bint Py_UNICODE_ISLOWER(Py_UCS4 c)
    bint Py_UNICODE_ISUPPER(Py_UCS4 c)
    Py_UCS4 Py_UNICODE_TOLOWER(Py_UCS4 c)
    Py_UCS4 Py_UNICODE_TOUPPER(Py_UCS4 c)

cdef enum:  # importing records.pyx checks these constants against hmm_pos.lemmatize.tables
    LONGEST = 100
    LABEL_BITS = 14
    LEVEL_BITS = 4

cdef enum:  # the members of `tables.RecordLevel`
    EXACT_STATE, EXACT_KIND, STATE, KIND, GROUP, LEMMA, HEAD, TAIL, LETTER

cdef enum:  # casings: no capital, a first capital only, or any other
    SMALL, CAPITALIZED, AS_WRITTEN


cdef struct CodePoints:
    int length
    uint32_t chars[3 * LONGEST]  # room for a word with both its ends replaced


cdef struct Edit:  # cut `cut` characters, and put `length` of `text` there, from `start` on
    int32_t cut, start, length


cdef struct LemmaLabels:
    uint16_t kind, group


cdef struct RecordRange:  # the records of one string
    int64_t start, stop


cdef class LemmaRecords:
    cdef const uint64_t* keys
    cdef const int32_t* values
    cdef const int64_t* buckets  # by a key's top bits: where such keys start
    cdef const Edit* edits
    cdef const uint32_t* text
    cdef const LemmaLabels* labels
    cdef const int64_t* part_starts
    cdef const uint16_t* parts  # the numbers of each state's tag and features, end to end
    cdef int shift, n_states
    cdef bint dotless  # whether the small I is the dotless one, as in Turkish
    cdef object owners  # the arrays that the pointers above point into

    cdef RecordRange find(self, const uint32_t* chars, int length) noexcept nogil
    cdef int value(self, RecordRange span, int level, int label) noexcept nogil


cdef inline int level_of(uint64_t key) noexcept nogil:
    return key >> LABEL_BITS & (1 << LEVEL_BITS) - 1


cdef inline int label_of(uint64_t key) noexcept nogil:
    return key & (1 << LABEL_BITS) - 1


cdef uint64_t hash_of(const uint32_t* chars, int length) noexcept nogil
cdef void fold(const CodePoints* word, bint dotless, CodePoints* out) noexcept nogil
cdef int casing_of(const CodePoints* word) noexcept nogil
cdef int read(str word, CodePoints* out) except -1
