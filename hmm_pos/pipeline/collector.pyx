"""Runs a worker over some input, and collects the results as arrays, with no object for any word.

For raw text, `read_texts` calls `scan`, which fills the worker's batch, and `flush`, which tags it.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from cpython.buffer cimport PyBuffer_FillInfo
from libc.stdint cimport int32_t, int64_t, uint16_t, uint8_t
from libc.string cimport memcpy

from hmm_pos._native.memory cimport AHEAD, data, prefetch
from hmm_pos._native.scratch cimport Scratch, grow
from hmm_pos._native.signals cimport check_signals
from hmm_pos._native.utf8 cimport Text, as_utf8, text_of
from hmm_pos.pipeline.lemma_lookup cimport LemmaLookup
from hmm_pos.pipeline.worker cimport BATCH_WORDS, MorphologyTables, Worker, WorkerPool, add_word, state_of
from hmm_pos.split.scanner cimport Splitter, Word
from hmm_pos.tag.decoding.forward_backward cimport SUM_BEAM_FACTOR
from hmm_pos.tag.emissions.word_cache cimport StringHeader, entry_of, header_of
from hmm_pos.tag.emissions.word_tables cimport KNOWN
from hmm_pos.tag.lattice cimport Column

from hmm_pos._util.arrays import Array

cdef enum:
    STEPS_FOR_A_WORD = 256  # about what a new word costs, as `check_signals` counts


cdef class Buffer(Scratch):
    """A growing array, which NumPy takes over without a copy."""

    cdef char* items
    cdef Py_ssize_t length, item_size
    cdef str dtype

    def __cinit__(self, dtype: str):
        self.dtype, self.item_size = dtype, int(dtype[1])
        self.extend(0)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.items, self.length * self.item_size, False, flags)

    cdef inline void* extend(self, Py_ssize_t count) except NULL nogil:
        """The first of `count` new items."""
        grow(self, &self.items, (self.length + count) * self.item_size)
        self.length += count
        return self.items + (self.length - count) * self.item_size


cdef class Collector:
    """Decodes some input into the arrays that `wanted` names. Call one `read_` method, once.

    The arrays by word are `state`, `known`, `probability`, `word` and `lemma`, and from raw text
    also `start`, `end` and `flags`. `word` and `lemma` hold the numbers of strings.

    Four arrays are always returned. By sentence, `stop` says where its words end, and `doc` which
    text it is from. `content` has the strings as UTF-8, and `offsets` says where each starts.
    """

    cdef WorkerPool workers
    cdef Worker worker
    cdef MorphologyTables morphology
    cdef LemmaLookup lemmas
    cdef bint searches
    cdef Buffer state, known, probability, word, lemma, start, end, flags
    cdef Buffer stop, doc, content, offsets
    cdef dict buffers  # those of the above that are wanted, by name
    cdef Py_ssize_t n_words, settled
    cdef long long steps_done

    def __init__(
        self, workers: WorkerPool, wanted: Collection[str], morphology: MorphologyTables | None,
        lemmas: LemmaLookup | None,
    ):
        def buffer(name, dtype):
            if name in wanted or name in ("stop", "doc", "content", "offsets"):
                return self.buffers.setdefault(name, Buffer(dtype))

        self.buffers = {}
        if "lemma" in wanted and lemmas is None:
            raise ValueError("the model has no lemmas")
        self.workers, self.morphology, self.lemmas = workers, morphology, lemmas
        self.state, self.known = buffer("state", "u2"), buffer("known", "b1")
        self.word, self.lemma = buffer("word", "i4"), buffer("lemma", "i4")
        self.start, self.end = buffer("start", "i8"), buffer("end", "i8")
        self.probability, self.flags = buffer("probability", "f8"), buffer("flags", "u1")
        self.stop, self.doc = buffer("stop", "i8"), buffer("doc", "i8")
        self.content, self.offsets = buffer("content", "u1"), buffer("offsets", "i8")
        (<int64_t*> self.offsets.extend(1))[0] = 0
        self.searches = not {"state", "probability", "lemma"}.isdisjoint(wanted)

    def read_texts(
        self, splitter: Splitter, texts: Sequence[str | bytes], lines: bool, final: bool = True
    ) -> dict[str, Array]:
        """Each item is a `str`, or UTF-8 `bytes`. Unless `final`, more text will follow."""
        cdef Buffer views = Buffer("u1")
        cdef list owners = list(texts)  # it keeps the items alive
        cdef Py_ssize_t i, n = len(owners)
        cdef Text* text = <Text*> views.extend(n * sizeof(Text))
        for i in range(n):
            if isinstance(owners[i], str):
                owners[i] = as_utf8(owners[i], &text[i])
            else:
                text[i] = text_of(<bytes?> owners[i])
        self.begin(splitter)
        with nogil:
            for i in range(n):
                self.scan(text[i], i, lines, final)
            self.flush()
        self.settled = self.worker.scanner.settled
        return self.finish()

    def read_stream(self, splitter: Splitter, content: bytes, lines: bool) -> tuple[dict[str, Array], int]:
        """Read text that more will follow. Returns the arrays, and how many bytes they cover."""
        return self.read_texts(splitter, [content], lines, False), self.settled

    def read_sentences(self, sentences: Iterable[Iterable[str]]) -> dict[str, Array]:
        """Read sentences that are lists of words. All belong to doc 0."""
        self.begin(None)
        for sentence in sentences:
            self.worker.add_sentence(sentence)
            (<int64_t*> self.doc.extend(1))[0] = 0
            if self.worker.n_words >= BATCH_WORDS:
                with nogil:
                    self.worker.look_up()
                    self.flush()
        self.worker.look_up()
        self.flush()
        return self.finish()

    def read_spans(self, content: bytes, starts: Array, ends: Array, stops: Array) -> dict[str, Array]:
        """Like `read_sentences`, for words given as byte ranges of UTF-8. It releases the GIL."""
        cdef const int64_t* start = <int64_t*> data(starts, "i8")
        cdef const int64_t* end = <int64_t*> data(ends, "i8")
        cdef const int64_t* stop = <int64_t*> data(stops, "i8")
        cdef const char* text = content
        cdef Py_ssize_t sentence, i, first = 0, n = len(stops)
        if (np.diff(stops, prepend=0, append=len(starts)) < 0).any() or (
            (starts < 0) | (starts > ends) | (ends > len(content))
        ).any():
            raise ValueError("a word lies outside the text")
        self.begin(None)
        with nogil:
            for sentence in range(n):
                for i in range(first, stop[sentence]):
                    add_word(self.worker, Text(text + start[i], end[i] - start[i]))
                self.worker.end_sentence()
                (<int64_t*> self.doc.extend(1))[0], first = 0, stop[sentence]
                if self.worker.n_words >= BATCH_WORDS or sentence == n - 1:
                    self.worker.look_up()
                    self.flush()
        return self.finish()

    cdef int begin(self, Splitter splitter) except -1:
        has_offsets = self.start is not None or self.end is not None or self.flags is not None
        if has_offsets and splitter is None:
            raise ValueError("only raw text has offsets")
        self.worker = self.workers.acquire(splitter, self.morphology)
        self.worker.caches.words.stamp += 1
        self.worker.keeps_deltas = self.probability is not None
        return 0

    cdef dict finish(self):
        cdef Buffer buffer
        self.workers.release(self.worker)
        self.worker = None
        return {name: np.frombuffer(buffer, buffer.dtype) for name, buffer in self.buffers.items()}

    cdef int scan(self, Text text, Py_ssize_t doc, bint lines, bint final) except -1 nogil:
        cdef Py_ssize_t i, n
        cdef const Word* words
        cdef int64_t* numbers
        cdef uint8_t* flags
        self.worker.scanner.start(text.data, text.size, lines, final)
        while self.worker.add_scanned():
            words, n = self.worker.scanner.words, self.worker.scanner.n_words
            if self.start is not None:
                numbers = <int64_t*> self.start.extend(n)
                for i in range(n):
                    numbers[i] = words[i].start
            if self.end is not None:
                numbers = <int64_t*> self.end.extend(n)
                for i in range(n):
                    numbers[i] = words[i].end
            if self.flags is not None:
                flags = <uint8_t*> self.flags.extend(n)
                for i in range(n):
                    flags[i] = words[i].flags
            numbers = <int64_t*> self.doc.extend(self.worker.scanner.n_sentences)
            for i in range(self.worker.scanner.n_sentences):
                numbers[i] = doc
            if self.worker.n_words >= BATCH_WORDS:
                self.flush()
        return 0

    cdef int flush(self) except -1 nogil:
        """Decode the worker's batch into the arrays, and start another."""
        cdef Py_ssize_t i, n = self.worker.n_words
        cdef const Column* columns = self.worker.tag_search.columns
        cdef int64_t* stops = <int64_t*> self.stop.extend(self.worker.n_sentences)
        cdef uint16_t* states
        cdef uint8_t* known
        cdef int32_t* codes
        cdef const char** lemmas
        for i in range(self.worker.n_sentences):
            stops[i] = self.n_words + self.worker.ends[i]
        self.n_words += n
        check_signals(&self.steps_done, STEPS_FOR_A_WORD * <long long> n)
        if self.searches or self.known is not None:
            self.worker.recase()
        if self.searches:
            self.worker.decode()
        if self.state is not None:
            states = <uint16_t*> self.state.extend(n)
            for i in range(n):
                states[i] = state_of(self.worker, i)
        if self.known is not None:
            known = <uint8_t*> self.known.extend(n)
            for i in range(n):
                known[i] = entry_of(&columns[i]).traits & KNOWN != 0
        if self.word is not None:
            codes = <int32_t*> self.word.extend(n)
            for i in range(n):
                prefetch(header_of(entry_of(&columns[min(i + AHEAD, n - 1)]).string))
                codes[i] = self.code(entry_of(&columns[i]).string)
        if self.lemma is not None:
            codes, lemmas = <int32_t*> self.lemma.extend(n), self.lemmas.of_batch(self.worker)
            for i in range(n):
                prefetch(header_of(lemmas[min(i + AHEAD, n - 1)]))
                codes[i] = self.code(lemmas[i])
        if self.probability is not None:
            self.add_probabilities(<double*> self.probability.extend(n))
        return self.worker.start()

    cdef inline int32_t code(self, const char* string) except -1 nogil:
        """The number of a cached string. A string is appended to `content` when first met."""
        cdef StringHeader* header = header_of(string)
        if header.stamp != self.worker.caches.words.stamp:
            header.stamp, header.code = self.worker.caches.words.stamp, self.offsets.length - 1
            memcpy(self.content.extend(header.size), string, header.size)
            (<int64_t*> self.offsets.extend(1))[0] = self.content.length
        return header.code

    cdef int add_probabilities(self, double* out) except -1 nogil:
        """Write the probability of each word's tag: the sum over its candidates with that tag."""
        cdef const uint16_t* tags = self.worker.tagging.words.state_tags
        cdef const Column* column
        cdef const double* posteriors
        cdef Py_ssize_t sentence, i, j, start = 0
        for sentence in range(self.worker.n_sentences):
            self.worker.forward_backward.sum_paths(
                self.worker.tag_search.columns + start, self.worker.ends[sentence] - start,
                SUM_BEAM_FACTOR * self.worker.tagging.beam,
            )
            posteriors = self.worker.forward_backward.posteriors
            for i in range(start, self.worker.ends[sentence]):
                column, out[i] = &self.worker.tag_search.columns[i], 0
                for j in range(column.count):
                    if tags[column.candidates[j].state] == tags[column.best.state]:
                        out[i] = min(out[i] + posteriors[j], 1.0)
                posteriors += column.count
            start = self.worker.ends[sentence]
        return 0
