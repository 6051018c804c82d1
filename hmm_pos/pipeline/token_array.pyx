"""Reading and labelling tokens that are the rows of a NumPy array, with no object for a token.

The array is what spaCy's `Doc.to_array` gives: each string in it is a 64-bit id. The caller
translates between ids and strings, so nothing here depends on spaCy.
"""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

cimport cython
from cpython.unicode cimport PyUnicode_GET_LENGTH
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy

from hmm_pos._native.memory cimport data
from hmm_pos._native.scratch cimport Scratch, grow, grow_zeroed
from hmm_pos._native.utf8 cimport Text, as_utf8, decoded
from hmm_pos.pipeline.worker cimport Worker, WorkerPool
from hmm_pos.split.run_cache cimport BEGINS_MULTIWORD, RESPELT
from hmm_pos.split.scanner cimport Scanner, Splitter, Word
from hmm_pos.tag.emissions.word_cache cimport WordEntry, entry_text

from hmm_pos._util.arrays import Array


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

    def __cinit__(self, int state, tag: str, uint64_t pos, uint64_t morph, lemma: str):
        self.state, self.tag, self.pos, self.morph, self.lemma = state, tag, pos, morph, lemma


cdef struct TokenNotes:
    Py_ssize_t start, end  # in the text, in code points
    Py_ssize_t head  # which of its words gives its labels
    Py_ssize_t sentence, place  # where that word is in the result of `sentences`
    bint blank  # the token is whitespace
    bint starts  # the splitter starts a sentence with the token


@cython.final
@cython.no_gc
cdef class TokenArray(Scratch):
    """One document's tokens. `array` has a `TokenRow` for each, and is changed in place.

    `known[id]` must give a word, and whether it is whitespace.
    """

    cdef object owner
    cdef readonly bint labelled  # whether any token has a tag or a POS
    cdef readonly bint has_boundaries  # whether any token after the first says if it starts a sentence
    cdef bint cuts_any  # whether more than the corpus's multiword tokens may be cut, as "l'eau"
    cdef Py_ssize_t count, n_sentences
    cdef list words  # by token: its text, or a list of the words that it is cut into
    cdef TokenRow* rows
    cdef TokenNotes* notes
    cdef char* text

    def __cinit__(self, array: Array, known: Mapping[int, tuple[str, bool]]):
        self.owner, self.count, self.words = array, len(array), []
        if array.nbytes != self.count * sizeof(TokenRow):
            raise ValueError(f"expected {sizeof(TokenRow) // 8} columns for each token")
        self.rows = <TokenRow*> data(array, "u8")
        grow_zeroed(self, &self.notes, self.count * sizeof(TokenNotes))
        cdef Py_ssize_t i
        for i in range(self.count):
            self.has_boundaries |= i > 0 and self.rows[i].start != 0
            self.labelled |= self.rows[i].tag != 0 or self.rows[i].pos != 0
            word, self.notes[i].blank = known[self.rows[i].word]
            self.words.append(<str?> word)

    @property
    def array(self) -> Array:
        return self.owner

    @staticmethod
    def of_sentence(tokens: Sequence[str]) -> TokenArray:
        """The array of one sentence whose tokens are strings, with spaces between them."""
        array = np.zeros((len(tokens), sizeof(TokenRow) // 8), "i8")
        array[:, 0], array[:, 1], array[:, 2] = range(len(tokens)), True, -1
        result = TokenArray(array.view("u8"), [(str(text), False) for text in tokens])
        (<TokenArray> result).cuts_any = True
        return result

    def sentences(self, workers: WorkerPool, splitter: Splitter, mark: bool, cut: bool) -> list[list[str]]:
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
                if sentence is None:
                    sentence = []
                    sentences.append(sentence)
                self.notes[i].sentence = len(sentences) - 1
                self.notes[i].place = len(sentence) + self.notes[i].head
                if type(self.words[i]) is list:
                    sentence.extend(self.words[i])
                else:
                    sentence.append(self.words[i])
        self.n_sentences = len(sentences)
        return sentences

    cdef int scan(self, WorkerPool workers, Splitter splitter, bint cut) except -1:
        """Join the tokens into text, and note where the splitter starts sentences and cuts."""
        cdef Py_ssize_t i, start, size = 0, length = 0, at = 0, cut_to = 0
        cdef Text text
        cdef Worker worker = workers.acquire(splitter, None)
        cdef Scanner scanner = worker.scanner
        for i in range(self.count):
            _owner = as_utf8(self.words[i], &text)
            grow(self, &self.text, size + text.size + 1)
            memcpy(self.text + size, text.data, text.size)
            self.notes[i].start = length
            size, length = size + text.size, length + PyUnicode_GET_LENGTH(self.words[i])
            self.notes[i].end = length
            if self.rows[i].space:
                self.text[size] = c" "
                size, length = size + 1, length + 1
        scanner.start(self.text, size, False, True)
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
                token.head = head - first
                self.words[at] = [
                    decoded(entry_text(<WordEntry*> words[i].entry)) for i in range(first, stop)
                ]
            first = stop
        return at

    def places(self) -> list[list[tuple[int, int]]]:
        """After `sentences`: for each, its tokens' positions, each with that of its head word."""
        cdef list sentences = [[] for _ in range(self.n_sentences)]
        cdef Py_ssize_t i
        for i in range(self.count):
            if not self.notes[i].blank:
                sentences[self.notes[i].sentence].append((i, self.notes[i].place))
        return sentences

    @cython.boundscheck(True)
    def write(
        self, sentences: list[list[Label]], blank: Label, id_of: Callable[[str], int], keep_ids: bool,
        overwrite: bool, lemmas: bool,
    ) -> None:
        """Give each word its label from `sentences`, and each whitespace token the label `blank`.

        `id_of` gives a string's id. With `keep_ids`, a label remembers its ids for later calls.
        """
        cdef TokenRow* row
        cdef Label label
        cdef Py_ssize_t i
        for i in range(self.count):
            row, label = &self.rows[i], blank
            if not self.notes[i].blank:
                label = <Label?> sentences[self.notes[i].sentence][self.notes[i].place]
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
