"""Reading and labelling tokens that are the rows of a NumPy array, with no object for a token.

The array is what spaCy's `Doc.to_array` gives: each string in it is a 64-bit id. The caller
translates between ids and strings, so nothing here depends on spaCy.
"""

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcpy

from hmm_pos._native.memory cimport data, reserve
from hmm_pos.split.scanner cimport Scanner, Splitter, Word
from hmm_pos.split.run_cache cimport BEGINS_MULTIWORD, RESPELT
from hmm_pos.tag.emissions.word_cache cimport WordEntry, entry_text
from hmm_pos._native.utf8 cimport PyUnicode_IS_ASCII, Text, decoded, encoded, text_of
from hmm_pos.pipeline.worker cimport Worker, WorkerPool


cdef struct TokenRow:  # the array's columns, in order; 0 means that a label is not set
    uint64_t word
    uint64_t space  # whether a space follows the token
    int64_t start  # 1 at the start of a sentence, -1 elsewhere, and 0 if that is unknown
    uint64_t tag, pos, lemma, morph


@cython.final
@cython.no_gc
cdef class Label:
    """What to write into a token. A layer that the model lacks is "" or 0."""

    cdef readonly int state
    cdef readonly str tag, lemma
    cdef readonly uint64_t pos, morph
    cdef uint64_t tag_id, lemma_id  # 0 until `TokenArray.write` has an id that it may keep

    def __cinit__(self, int state, str tag not None, pos, morph, str lemma not None):
        self.state, self.tag, self.pos, self.morph, self.lemma = state, tag, pos, morph, lemma


cdef struct TokenNotes:
    Py_ssize_t start, end  # in the text, in code points
    Py_ssize_t n_more, head  # its words beyond the first, and which of its words gives its labels
    bint blank  # the token is whitespace
    bint starts  # a sentence starts with the token


@cython.final
@cython.no_gc
cdef class TokenArray:
    """One document's tokens. `array` has a `TokenRow` for each, and is changed in place.

    `known[id]` must give a word, and whether it is whitespace.
    """

    cdef readonly object array
    cdef readonly bint labelled  # whether any token has a tag or a POS
    cdef readonly bint has_boundaries  # whether any token after the first says if it starts a sentence
    cdef bint cuts_any  # whether more than the corpus's multiword tokens may be cut, as "l'eau"
    cdef Py_ssize_t count
    cdef list words  # by token: its text, or a list of the words that it is cut into
    cdef TokenRow* rows
    cdef TokenNotes* notes

    def __cinit__(self, array, known):
        self.array, self.count, self.words = array, len(array), []
        if array.nbytes != self.count * sizeof(TokenRow):
            raise ValueError(f"expected {sizeof(TokenRow) // 8} columns for each token")
        self.rows = <TokenRow*> data(array, "u8")
        self.notes = <TokenNotes*> calloc(self.count + 1, sizeof(TokenNotes))
        if self.notes == NULL:
            raise MemoryError()
        cdef Py_ssize_t i
        for i in range(self.count):
            self.has_boundaries |= i > 0 and self.rows[i].start != 0
            self.labelled |= self.rows[i].tag != 0 or self.rows[i].pos != 0
            word, self.notes[i].blank = known[self.rows[i].word]
            self.words.append(<str?> word)

    def __dealloc__(self):
        free(self.notes)

    @staticmethod
    def of_sentence(list tokens not None):
        """The array of one sentence whose tokens are strings, with spaces between them."""
        array = np.zeros((len(tokens), sizeof(TokenRow) // 8), "i8")
        array[:, 0], array[:, 1], array[:, 2] = range(len(tokens)), True, -1
        cdef TokenArray own = TokenArray(array.view("u8"), [(str(text), False) for text in tokens])
        own.cuts_any = True
        return own

    def sentences(
        self, WorkerPool workers not None, Splitter splitter not None, bint mark, bint cut
    ):
        """The words of each sentence, without whitespace.

        Boundaries that the array has are kept. If it has none, the splitter decides them all.
        With `mark`, the splitter decides each unknown one, and they are written into the array.
        With `cut`, a multiword token gives its words, as "au" gives "à" and "le". Its labels are
        those of the first word, or of the longest if the words spell it.
        """
        cdef bint finds_ends = self.count > 1 and (mark or not self.has_boundaries)
        if finds_ends or cut:
            self.scan(workers, splitter, cut)
        cdef list sentences = [], sentence = None
        cdef TokenRow* row
        cdef bint starts
        cdef Py_ssize_t i
        for i in range(self.count):
            row = &self.rows[i]
            starts = i == 0 or row.start == 1 or (
                row.start == 0 and finds_ends and self.notes[i].starts and sentence is not None
            )
            if starts:
                sentence = None
            if mark:
                row.start = 1 if starts else -1
            if not self.notes[i].blank:
                self.notes[i].starts = sentence is None
                if sentence is None:
                    sentence = []
                    sentences.append(sentence)
                if type(self.words[i]) is list:
                    sentence.extend(self.words[i])
                else:
                    sentence.append(self.words[i])
        return sentences

    cdef int scan(self, WorkerPool workers, Splitter splitter, bint cut) except -1:
        """Join the tokens into text, and note where the splitter starts sentences and cuts."""
        cdef char* content = NULL
        cdef Py_ssize_t i, start, size = 0, capacity = 0, length = 0, at = 0, cut_to = 0
        cdef Text text
        cdef Worker worker = workers.acquire(splitter, None)
        cdef Scanner scanner = worker.scanner
        try:
            for i in range(self.count):
                word = self.words[i]
                if PyUnicode_IS_ASCII(word):
                    text = Text(<char*> PyUnicode_DATA(word), PyUnicode_GET_LENGTH(word))
                else:
                    utf8 = encoded(<str> word)
                    text = text_of(utf8)
                reserve(<void**> &content, &capacity, size + text.size + 1, 1)
                memcpy(content + size, text.data, text.size)
                self.notes[i].start = length
                size, length = size + text.size, length + PyUnicode_GET_LENGTH(word)
                self.notes[i].end = length
                if self.rows[i].space:
                    content[size] = c" "
                    size, length = size + 1, length + 1
            scanner.start(content, size, False, True)
            while scanner.scan():
                for i in range(scanner.n_sentences):
                    start = scanner.words[scanner.ends[i - 1] if i else 0].start
                    while at < self.count and self.notes[at].end <= start:
                        at += 1
                    # A sentence that would start inside a token is left with the one before.
                    if at < self.count and self.notes[at].start == start:
                        self.notes[at].starts = True
                if cut:
                    cut_to = self.cut_tokens(cut_to, scanner.words, scanner.n_words)
                worker.start()
        finally:
            free(content)
        return workers.release(worker)

    cdef Py_ssize_t cut_tokens(self, Py_ssize_t at, const Word* words, Py_ssize_t n_words) except -1:
        """From token `at` on, give the tokens that are cut or respelt their words. Returns a new `at`."""
        cdef TokenNotes* token
        cdef Py_ssize_t i, first = 0, stop, head
        while first < n_words:
            while at + 1 < self.count and self.notes[at].end <= words[first].start:
                at += 1
            token, stop, head = &self.notes[at], first + 1, first
            while stop < n_words and words[stop].start < token.end:
                if words[stop].end - words[stop].start > words[head].end - words[head].start:
                    head = stop
                stop += 1
            if (
                (stop > first + 1 or words[first].flags & RESPELT)
                and words[first].start == token.start
                and words[stop - 1].end == token.end
                and (self.cuts_any or words[first].flags & (BEGINS_MULTIWORD | RESPELT))
            ):
                token.n_more, token.head = stop - first - 1, head - first
                self.words[at] = [
                    decoded(entry_text(<WordEntry*> words[i].entry)) for i in range(first, stop)
                ]
            first = stop
        return at

    def places(self):
        """After `sentences`: for each, its tokens' positions, each with that of its head word."""
        cdef list sentences = []
        cdef Py_ssize_t i, done = 0
        for i in range(self.count):
            if not self.notes[i].blank:
                if self.notes[i].starts:
                    sentences.append([])
                    done = 0
                sentences[len(sentences) - 1].append((i, done + self.notes[i].head))
                done += 1 + self.notes[i].n_more
        return sentences

    def write(
        self, list sentences not None, Label blank not None, id_of, bint keep_ids,
        bint overwrite, bint lemmas,
    ):
        """Give each word its label from `sentences`, and each whitespace token the label `blank`.

        `id_of` gives a string's id. With `keep_ids`, a label remembers its ids for later calls.
        """
        cdef list labels = sentences[0] if len(sentences) == 1 else [
            item for sentence in sentences for item in sentence
        ]
        cdef TokenRow* row
        cdef Label label
        cdef Py_ssize_t i, done = 0
        for i in range(self.count):
            row = &self.rows[i]
            if self.notes[i].blank:
                label = blank
            elif done + self.notes[i].n_more >= len(labels):
                raise ValueError("there are fewer labels than words")
            else:
                label = <Label?> labels[done + self.notes[i].head]
                done += 1 + self.notes[i].n_more
            set_cell(&row.tag, string_id(label.tag, &label.tag_id, id_of, keep_ids), overwrite)
            set_cell(&row.pos, label.pos, overwrite)
            set_cell(&row.morph, label.morph, overwrite)
            if lemmas and label is blank:
                set_cell(&row.lemma, row.word, overwrite)
            elif lemmas:
                set_cell(
                    &row.lemma, string_id(label.lemma, &label.lemma_id, id_of, keep_ids), overwrite
                )


cdef inline uint64_t string_id(str string, uint64_t* kept, id_of, bint keep) except? 0:
    if kept[0] or not string:
        return kept[0]
    cdef uint64_t id = id_of(string)
    if keep:
        kept[0] = id
    return id


cdef inline void set_cell(uint64_t* cell, uint64_t value, bint overwrite) noexcept:
    if value and (overwrite or not cell[0]):
        cell[0] = value
