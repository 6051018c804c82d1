# Raw text to words and sentences:
#
#     scanner.install(resolve, context)
#     scanner.start(text, size, lines, final)
#     while scanner.scan():
#         ...  # scanner.words[:scanner.n_words], scanner.ends[:scanner.n_sentences]
#
# The text must outlive the loop. Between two calls of `scan`, the cache may be cleared.

from libc.stdint cimport uint8_t, uint16_t

from hmm_pos.split.run_cache cimport (
    BEGINS_MULTIWORD, CONTINUES_MULTIWORD, RESPELT, SPACE_AFTER, Resolve, Run, RunCache,
)
from hmm_pos.split.run_reader cimport PlacedRun, RunReader
from hmm_pos.split.model cimport SplitModel


# A token's span runs from its first word's start to its last word's end: words that spell their
# token have their own spans, and the others all have the token's.
cdef struct Word:
    void* entry  # what `resolve` gave for its form
    Py_ssize_t start, end  # in code points, from the start of the text
    Py_ssize_t offset  # the same span in bytes
    uint16_t size
    uint8_t flags  # SPACE_AFTER, BEGINS_MULTIWORD, CONTINUES_MULTIWORD, RESPELT


cdef class Splitter(SplitModel):
    pass


cdef class Scanner:
    # The batch: whole sentences, each ending before the word that `ends` gives.
    cdef Word* words
    cdef Py_ssize_t* ends
    cdef Py_ssize_t n_words, n_sentences
    # How much of the text the batches so far cover, in bytes and in code points. Once `scan` has
    # returned 0, what follows must be given again with more text; if `final`, nothing follows.
    cdef Py_ssize_t settled, settled_length

    cdef RunCache cache
    cdef RunReader reader
    cdef Py_ssize_t words_capacity, ends_capacity
    cdef bint finished
    cdef list forms

    cdef int install(self, Resolve resolve, void* context) except -1 nogil
    cdef void start(self, const char* text, Py_ssize_t size, bint lines, bint final) noexcept nogil
    cdef Py_ssize_t scan(self) except -1 nogil  # returns n_sentences
    cdef Py_ssize_t cache_bytes(self) noexcept nogil
    cdef int clear_cache(self) except -1 nogil

    cdef int add_words(self, const PlacedRun* item, int variant, Py_ssize_t skip) except -1 nogil
    cdef Py_ssize_t join(self, const PlacedRun* item, Py_ssize_t skip) except -1 nogil
    cdef int end_sentence(self, const PlacedRun* last) except -1 nogil
