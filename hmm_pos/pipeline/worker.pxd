from libc.stdint cimport int16_t, int64_t, uint16_t, uint32_t

from hmm_pos.tag.emissions.word_cache cimport MORPHOLOGY, TAGS, SearchKind, WordEntry
from hmm_pos.tag.lattice cimport Column
from hmm_pos.tag.emissions.candidates cimport StateSets
from hmm_pos.pipeline.caches cimport Caches
from hmm_pos.pipeline.search cimport Search
from hmm_pos.split.scanner cimport DoubtfulGap, Scanner, Splitter
from hmm_pos.tag.decoding.second_look cimport SecondLook
from hmm_pos.tag.decoding.viterbi cimport Viterbi
from hmm_pos.tag.decoding.forward_backward cimport ForwardBackward
from hmm_pos._native.utf8 cimport Text
from hmm_pos.tag.emissions.word_tables cimport WordTables

cdef enum:
    BATCH_WORDS = 16384


cdef class Worker


cdef class TagJudge:
    cdef float margin  # see `Rivals.margin`
    cdef Py_ssize_t n_states  # the number of states of the lattice that it was made for

    cdef int rescore(
        self, Worker worker, Viterbi viterbi, Column* columns, SecondLook look
    ) except -1 nogil


cdef class TaggingTables:
    cdef TagJudge judge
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
    cdef TagJudge judge


cdef class GapJudge:
    cdef const int16_t* inner_gap_scores  # see `Scanner.inner_gap_scores`
    cdef int unmarked_margin  # see `Scanner.unmarked_margin`
    cdef bint judges_tokens  # see `Scanner.rescores_tokens`
    cdef Py_ssize_t n_states  # the number of states of the lattice that it was made for

    cdef int is_end(self, Worker worker, const DoubtfulGap* gap) except -1 nogil


cdef class Worker:
    cdef TaggingTables tagging
    cdef MorphologyTables morphology
    cdef bint has_morphology
    cdef Scanner scanner
    cdef GapJudge gap_judge
    cdef Caches caches
    cdef bint keeps_verdicts  # `decode` is to leave a rescorer's verdicts in the lattice
    cdef Search tag_search, morphology_search  # the second is None until it is needed
    cdef ForwardBackward forward_backward
    # The batch: its words as given, and its sentences' ends. Each search has the words' columns.
    cdef char* text
    cdef Py_ssize_t* stops  # by word: where it ends in `text`
    cdef Py_ssize_t* ends
    cdef const char** lemmas  # each word's lemma, once `LemmaLookup.of_batch` has run
    cdef Py_ssize_t n_words, n_sentences
    cdef Py_ssize_t text_capacity, stop_capacity, end_capacity, lemma_capacity

    cdef int start(self) except -1 nogil
    cdef int reserve_batch(self, Py_ssize_t n_words, Py_ssize_t n_sentences) except -1 nogil
    cdef int add_sentence(self, object sentence) except -1
    cdef int add_spans(
        self, const char* text, const int64_t* starts, const int64_t* ends, Py_ssize_t count
    ) except -1 nogil
    cdef Py_ssize_t add_scanned(self) except -1 nogil
    cdef WordEntry* new_entry(self, Text word, uint32_t hash, bint in_small_letters) except NULL nogil
    cdef int look_up(self) except -1 nogil
    cdef int recase(self) except -1 nogil
    cdef int constrain(self, dict allowed, bint narrow) except -1
    cdef const Column* decode(self) except NULL nogil


cdef class WorkerPool:
    cdef TaggingTables tagging
    cdef list idle

    cdef Worker acquire(self, Splitter splitter, MorphologyTables morphology)
    cdef int release(self, Worker worker) except -1


cdef WordEntry* with_case(Worker worker, WordEntry* entry, bint ignored) except NULL nogil


cdef inline int state_of(Worker worker, const Column* decoded, Py_ssize_t i) noexcept nogil:
    """Word `i`'s state, given the columns that `decode` returned.

    If the morphology search did not run, this is the commonest state of the winning group.
    """
    if decoded == worker.tag_search.columns:
        return worker.tagging.commonest[decoded[i].best.state]
    return decoded[i].best.state


cdef inline SearchKind last_search(Worker worker) noexcept nogil:
    """The search whose columns `decode` returns."""
    return MORPHOLOGY if worker.has_morphology else TAGS
