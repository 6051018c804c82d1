# How to turn raw text into words and sentences:
#
#     scanner.cache.resolve, scanner.cache.context = resolve, context  # once
#     scanner.start(text, size, lines, final)
#     while scanner.scan():
#         ...  # scanner.words[:scanner.n_words], scanner.ends[:scanner.n_sentences]
#
# The text must outlive the loop. Between two calls of `scan`, the cache may be cleared.
# `lines` makes each line one sentence. `final` says that no more text will follow.
#
# The scanner knows nothing of the HMM. It calls back to its owner, the `context`, in two ways:
#
# - `resolve` turns a word's text into an entry: any pointer, which comes back as `Word.entry`. It is
#   called only for a run that is new to the cache. A worker's entry has the word's candidate states.
# - The splitter's `rescorer` decides a `DoubtfulGap`. Without one, the first pass decides alone.

from libc.stdint cimport int16_t, uint8_t

from hmm_pos._native.scratch cimport Scratch
from hmm_pos.split.model cimport SplitModel
from hmm_pos.split.run_cache cimport RunCache
from hmm_pos.split.run_reader cimport RunReader
from hmm_pos.split.sentence_ends cimport GapScore

cdef enum:
    # The rescorer may read this many words after a gap. It must be below the reader's LOOKAHEAD.
    WORDS_AHEAD = 4
    MOST_PARTS = 4  # the rescorer is not asked about a token of more words than this


# One word of the result. A token's span runs from its first word's start to its last word's end.
# Words that spell their token have their own spans, and the others all have the token's.
cdef struct Word:
    void* entry  # what `resolve` gave for the word's text
    Py_ssize_t start, end  # in code points, from the start of the text
    uint8_t flags  # SPACE_AFTER, BEGINS_MULTIWORD, CONTINUES_MULTIWORD, RESPELT


# A place that the first pass is not sure about. Does a sentence end before `next_word`? Or, if there
# are `parts`: should those words take the place of `next_word`, as "de les" does that of "des"?
cdef struct DoubtfulGap:
    const Word* next_word
    Py_ssize_t n_before  # how many words of this sentence lie before `next_word`
    # How many words may be read, from `next_word` on: WORDS_AHEAD, or fewer before a certain end.
    Py_ssize_t n_after
    GapScore first_pass
    const Word* parts
    Py_ssize_t n_parts


cdef class BaseSplitRescorer:
    cdef bint rescores_tokens  # whether it is also asked if a token is several words
    # An inner gap lies between two tokens of one run, as after a full stop in Chinese. This is the
    # score of a sentence end there, by `RunWord.gap_kind`. A gap that scores 0 is not rescored.
    cdef const int16_t* inner_gap_scores
    # How much more than other gaps a gap after no mark must score in the first pass, to be rescored.
    cdef int unmarked_margin

    cdef int is_end(self, void* context, const DoubtfulGap* gap) except -1 nogil


cdef class Splitter(SplitModel):
    cdef public BaseSplitRescorer rescorer  # or None


cdef class Scanner(Scratch):
    # The batch that `scan` made: whole sentences. Sentence i ends before `words[ends[i]]`.
    cdef Word* words
    cdef Py_ssize_t* ends
    cdef Py_ssize_t n_words, n_sentences
    # How much of the text the batches so far cover, in bytes. Once `scan` has returned 0, what
    # follows must be given again with more text, unless the text was `final`.
    cdef Py_ssize_t settled
    cdef Py_ssize_t settled_length  # the code points up to the last sentence end

    cdef BaseSplitRescorer rescorer
    cdef Py_ssize_t* inner_ends  # where sentences start inside the run at hand, in code points
    cdef Py_ssize_t n_inner_ends

    cdef RunCache cache
    cdef RunReader reader
    cdef bint finished

    cdef void start(self, const char* text, Py_ssize_t size, bint lines, bint final) noexcept nogil
    cdef Py_ssize_t scan(self) except -1 nogil  # returns n_sentences
