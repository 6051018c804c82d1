cimport cython
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t, uint8_t

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport prefetch
from hmm_pos.dictionary.lookup cimport Dictionary

cdef enum:  # importing records.pyx checks these constants against hmm_pos.lemmatize.tables
    LONGEST = 100
    LABEL_BITS = 14
    LEVEL_BITS = 4

cdef enum:
    LOW_BITS = LABEL_BITS + LEVEL_BITS
    FILTER_BITS = 4  # beyond those of a bucket
    EMPTY_STRING = 3  # where the hash of a string starts

cdef enum:  # the members of `tables.RecordLevel`
    EXACT_STATE, EXACT_KIND, STATE, KIND, GROUP, LEMMA, HEAD, TAIL, LETTER


cdef struct CodePoints:
    int length
    uint32_t chars[3 * LONGEST]  # room for a word with both its ends replaced


cdef struct Edit:  # cut `cut` characters, and put `length` of `text` there, from `start` on
    int32_t cut, start, length


cdef struct LemmaLabels:
    uint16_t kind, group


cdef struct RecordRange:  # the records of one string
    int64_t start, stop


@cython.final
cdef class LemmaRecords:
    cdef const uint64_t* keys
    cdef const int32_t* values
    cdef const uint32_t* buckets  # by a key's top bits: where such keys start
    # By a few more of its top bits, a bit that says whether any key has them. Most strings have no
    # records, and this is small enough to stay in the processor's cache.
    cdef const uint8_t* filter
    cdef const Edit* edits
    cdef const uint32_t* text
    cdef const LemmaLabels* labels
    cdef const uint8_t* uninflected  # by state: whether its words keep their letters
    cdef const int64_t* part_starts
    cdef const uint16_t* parts  # the numbers of each state's tag and features, end to end
    cdef int shift, n_states
    cdef int longest_ending  # the most letters that a rule removes without putting others back
    cdef bint dotless  # whether the small I is the dotless one, as in Turkish
    cdef Dictionary dictionary  # or None
    cdef int dictionary_start  # where its lemmas start in `text`
    cdef object owners  # the arrays that the pointers above point into

    cdef RecordRange find(self, const uint32_t* chars, int length) noexcept nogil
    cdef RecordRange under(self, uint64_t key) noexcept nogil
    cdef int value(self, RecordRange span, int level, int label) noexcept nogil


cdef inline uint64_t finished(uint64_t chars) noexcept nogil:
    """The key of a string's records, from the mix of its characters."""
    return mix(chars, 0) >> LOW_BITS << LOW_BITS


cdef inline uint64_t hash_of(const uint32_t* chars, int length) noexcept nogil:
    cdef uint64_t key = EMPTY_STRING
    cdef int i
    for i in range(length):
        key = mix(key, chars[i])
    return finished(key)


cdef inline bint may_have(LemmaRecords records, uint64_t key) noexcept nogil:
    """False if there are surely no records under this key."""
    cdef uint64_t bit = key >> (records.shift - FILTER_BITS)
    return records.filter[bit >> 3] >> (bit & 7) & 1


cdef inline void expect(LemmaRecords records, uint64_t key) noexcept nogil:
    """Start to load the place of a key that will soon be looked up."""
    prefetch(records.buckets + (key >> records.shift) * may_have(records, key))


cdef inline int level_of(uint64_t key) noexcept nogil:
    return key >> LABEL_BITS & (1 << LEVEL_BITS) - 1


cdef inline int label_of(uint64_t key) noexcept nogil:
    return key & (1 << LABEL_BITS) - 1


cdef void fold(const CodePoints* word, bint dotless, CodePoints* out) noexcept nogil
cdef int read(str word, CodePoints* out) except -1
