# Raw text to words and sentences:
#
#     scanner.install(resolve, context)
#     scanner.start(text, size, lines, final)
#     while scanner.scan():
#         ...  # scanner.words[:scanner.n_words], scanner.ends[:scanner.n_sentences]
#
# The text must outlive the loop. Between two calls of `scan`, the cache may be cleared.

from libc.stdint cimport int16_t, uint8_t, uint16_t

from hmm_pos.split.run_cache cimport (
    BEGINS_MULTIWORD, CONTINUES_MULTIWORD, RESPELT, SPACE_AFTER, Resolve, Run, RunCache,
)
from hmm_pos.split.run_reader cimport PlacedRun, RunReader
from hmm_pos.split.model cimport SplitModel
from hmm_pos.split.sentence_ends cimport GapScore, Progress, Verdict

cdef enum:
    WORDS_AHEAD = 4  # that the rescorer may read beyond a gap; fewer than the reader's LOOKAHEAD
    MOST_PARTS = 4  # of a token that it is asked about


# A token's span runs from its first word's start to its last word's end: words that spell their
# token have their own spans, and the others all have the token's.
cdef struct Word:
    void* entry  # what `resolve` gave for its form
    Py_ssize_t start, end  # in code points, from the start of the text
    Py_ssize_t offset  # the same span in bytes
    uint16_t size
    uint8_t flags  # SPACE_AFTER, BEGINS_MULTIWORD, CONTINUES_MULTIWORD, RESPELT


# A place that the first pass is not sure about. Does a sentence end before `next_word`? Or, if there
# are `parts`: should those words take the place of `next_word`, as "de les" does that of "des"?
cdef struct DoubtfulGap:
    const Word* next_word
    Py_ssize_t n_before  # the words of the sentence so far, which lie before `next_word`
    Py_ssize_t n_after  # WORDS_AHEAD, or fewer before a certain end
    GapScore first_pass
    const Word* parts
    Py_ssize_t n_parts

# Answers that question. It needs tags, so the scanner's owner provides it.
ctypedef int (*Rescore)(void* context, const DoubtfulGap* gap) except -1 nogil


cdef class Splitter(SplitModel):
    cdef public object rescorer  # for the scanner's owner to install, or None


cdef class Scanner:
    # The batch: whole sentences, each ending before the word that `ends` gives.
    cdef Word* words
    cdef Py_ssize_t* ends
    cdef Py_ssize_t n_words, n_sentences
    # How much of the text the batches so far cover, in bytes and in code points. Once `scan` has
    # returned 0, what follows must be given again with more text; if `final`, nothing follows.
    cdef Py_ssize_t settled, settled_length

    # The rescorer, or NULL. Inside a run, it is asked about the kinds of gap that have a score.
    cdef Rescore rescore
    cdef void* rescore_context
    cdef bint rescores_tokens
    cdef const int16_t* inner_gap_scores  # by `RunWord.gap_kind`
    cdef Py_ssize_t* inner_ends  # of the run at hand: where new sentences start, in code points
    cdef Py_ssize_t n_inner_ends, inner_capacity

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
    cdef int end_sentence(self, Py_ssize_t n_words) except -1 nogil
    cdef int rescore_run(
        self, const PlacedRun* item, Py_ssize_t skip, Verdict verdict, const GapScore* gap
    ) except -1 nogil
    cdef int add_lookahead(self, const PlacedRun* item) except -1 nogil
    cdef int judge_token(self, const PlacedRun* item, int variant, const Progress* progress) except -1 nogil
    cdef DoubtfulGap gap_before(self, Py_ssize_t word, GapScore first_pass) noexcept nogil
    cdef int add_inner_ends(self, Py_ssize_t first) except -1 nogil
