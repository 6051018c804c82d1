from libc.stdint cimport uint16_t
from libc.string cimport memcpy

from hmm_pos._native.scratch cimport Scratch, grow
from hmm_pos._native.utf8 cimport Text
from hmm_pos.pipeline.caches cimport Caches
from hmm_pos.split.scanner cimport Scanner, Splitter
from hmm_pos.tag.decoding.forward_backward cimport ForwardBackward
from hmm_pos.tag.decoding.rescoring_search cimport RescoringSearch
from hmm_pos.tag.emissions.candidates cimport StateSets
from hmm_pos.tag.emissions.word_cache cimport PADDING, WordEntry
from hmm_pos.tag.emissions.word_tables cimport WordTables
from hmm_pos.tag.lattice cimport Candidate

cdef enum:
    BATCH_WORDS = 16384


cdef class Worker(Scratch)


cdef class BaseTagRescorer:
    cdef float margin  # see `MaxMarginals.margin`

    cdef int rescore(self, Worker worker, RescoringSearch search) except -1 nogil


cdef class TaggingTables:
    cdef BaseTagRescorer rescorer
    cdef WordTables words
    cdef StateSets lexicon
    cdef tuple groups
    cdef object owner
    cdef const uint16_t* commonest  # by lattice state: the first state of its group
    cdef float beam
    cdef public size_t cache_bytes  # the most that one worker may keep
    cdef bint recase, strict


cdef class MorphologyTables:
    cdef WordTables words
    cdef StateSets groups
    cdef BaseTagRescorer rescorer


cdef class Worker(Scratch):
    cdef TaggingTables tagging
    cdef MorphologyTables morphology  # None unless this call wants features
    cdef Scanner scanner
    cdef Caches caches
    cdef bint keeps_deltas  # `decode` is to leave a rescorer's score deltas in the lattice
    cdef RescoringSearch tag_search, morphology_search  # the second is None until it is needed
    cdef RescoringSearch last_search  # the one of those two with which `decode` ends
    cdef ForwardBackward forward_backward
    # The batch: its words as given, and its sentences' ends. Each search has the words' columns.
    cdef char* text
    cdef Py_ssize_t* stops  # by word: where it ends in `text`
    cdef Py_ssize_t* ends
    cdef const char** lemmas  # each word's lemma, once `LemmaLookup.of_batch` has run
    cdef Py_ssize_t n_words, n_sentences
    cdef const Candidate** reached  # scratch space for `first_impossible`

    cdef int start(self) except -1 nogil
    cdef int add_sentence(self, object sentence) except -1
    cdef int end_sentence(self) except -1 nogil
    cdef Py_ssize_t add_scanned(self) except -1 nogil
    cdef int look_up(self) except -1 nogil
    cdef int recase(self) except -1 nogil
    cdef int constrain(self, dict allowed, bint narrow) except -1
    cdef int require_possible(self) except -1 nogil
    cdef int decode(self) except -1 nogil


cdef class WorkerPool:
    cdef TaggingTables tagging
    cdef list idle

    cdef Worker acquire(self, Splitter splitter, MorphologyTables morphology)
    cdef int release(self, Worker worker) except -1


cdef WordEntry* with_case(Worker worker, WordEntry* entry, bint ignored) except NULL nogil


cdef inline int add_word(Worker worker, Text word) except -1 nogil:
    cdef Py_ssize_t n = worker.n_words, size = worker.stops[n - 1] if n else 0
    grow(worker, &worker.text, size + word.size + PADDING)
    grow(worker, &worker.stops, (n + 1) * sizeof(Py_ssize_t))
    memcpy(worker.text + size, word.data, word.size)
    worker.stops[n], worker.n_words = size + word.size, n + 1
    return 0


cdef inline int tag_state(Worker worker, Py_ssize_t i) noexcept nogil:
    """The commonest state of the group that the first search chose for word `i`."""
    return worker.tagging.commonest[worker.tag_search.columns[i].best.state]


cdef inline int state_of(Worker worker, Py_ssize_t i) noexcept nogil:
    """Word `i`'s state after `decode`. Its features are a guess unless the second search ran."""
    if worker.morphology is None:
        return tag_state(worker, i)
    return worker.morphology_search.columns[i].best.state
