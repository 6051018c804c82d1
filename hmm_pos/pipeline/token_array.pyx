"""Reading and labelling another library's array of token structs, with no object for a token.

Nothing here is compiled against that library: a `Layout` says where each field lies.
"""

cimport cython
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH
from libc.stdint cimport int32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memcpy

from hmm_pos._native.memory cimport data, prefetch, reserve
from hmm_pos.split.scanner cimport Scanner, Splitter
from hmm_pos._native.utf8 cimport PyUnicode_IS_ASCII, Text, encoded, text_of
from hmm_pos.pipeline.worker cimport Worker, WorkerPool

cdef enum:
    N_SLOTS = 1 << 16  # of `Words`
    LONGEST_KEPT = 100  # characters
    AHEAD = 32  # tokens whose memory is asked for together


@cython.final
cdef class Layout:
    """Offsets in bytes, which the caller has verified.

    An object of type `kind` holds, at `tokens`, the address of its tokens, each `size` long.
    A token holds, at `entry`, the address of a struct that has the word's number at `word`.
    With no `kind`, the tokens are the rows of a NumPy array, and hold that number themselves.

    The numbers of the word, `tag`, `morph` and `lemma` have 64 bits. `pos` has 32, as do `space`,
    whether one follows, and `start`: 1 at the start of a sentence, -1 elsewhere, 0 if unknown.
    """

    cdef readonly type kind
    cdef Py_ssize_t tokens, size, entry, word, space, start, tag, pos, morph, lemma

    def __init__(self, kind, *, size, word, space, start, tag, pos, morph, lemma, tokens=0, entry=0):
        self.kind, self.tokens, self.size, self.entry = kind, tokens, size, entry
        self.word, self.space, self.start = word, space, start
        self.tag, self.pos, self.morph, self.lemma = tag, pos, morph, lemma


@cython.final
@cython.no_gc
cdef class Label:
    """What to write into a token. A layer that the model lacks is "" or 0."""

    cdef readonly int state
    cdef readonly str tag, lemma
    cdef readonly int32_t pos
    cdef readonly uint64_t morph
    cdef uint64_t tag_number, lemma_number  # 0 until the library has given a lasting one

    def __cinit__(self, int state, str tag not None, pos, morph, str lemma not None):
        self.state, self.tag, self.pos, self.morph, self.lemma = state, tag, pos, morph, lemma


cdef struct Slot:
    uint64_t number
    PyObject* word
    bint blank


@cython.final
cdef class Words:
    """Remembers `describe(number)`, which gives a word and whether it is blank.

    A word has one slot, and takes it from any other. A dictionary would miss the processor's
    cache four times for each word, where this can be prefetched.
    """

    cdef Slot* slots
    cdef object describe

    def __cinit__(self, describe):
        self.describe, self.slots = describe, <Slot*> calloc(N_SLOTS, sizeof(Slot))
        if self.slots == NULL:
            raise MemoryError()

    def __dealloc__(self):
        cdef Py_ssize_t i
        for i in range(N_SLOTS if self.slots else 0):
            Py_XDECREF(self.slots[i].word)
        free(self.slots)

    cdef inline Slot* slot_for(self, uint64_t number) noexcept:
        return &self.slots[number % N_SLOTS]

    cdef inline str word(self, uint64_t number, bint* blank):
        cdef Slot* slot = self.slot_for(number)
        cdef PyObject* old
        cdef str word
        if slot.word != NULL and slot.number == number:
            blank[0] = slot.blank
            return <str> slot.word
        word, blank[0] = self.describe(number)
        if len(word) <= LONGEST_KEPT:
            Py_INCREF(word)
            old, slot[0] = slot.word, Slot(number, <PyObject*> word, blank[0])
            Py_XDECREF(old)
        return word


cdef struct Place:
    uint64_t number  # of its word
    Py_ssize_t end  # of the token's text, in code points
    bint blank, starts


@cython.final
@cython.no_gc
cdef class TokenArray:
    """The tokens of `owner`, for one call."""

    cdef Layout layout
    cdef object owner
    cdef Py_ssize_t count
    cdef list words
    cdef Place* places
    cdef bint bounded  # whether the owner knows of any sentence boundary
    cdef readonly bint labelled  # whether any token has a tag or a POS

    def __cinit__(self, Layout layout not None, owner, Words known not None):
        if layout.kind is not None and not isinstance(owner, layout.kind):
            raise TypeError(f"expected a {layout.kind.__name__}, got {type(owner).__name__}")
        self.layout, self.owner, self.count = layout, owner, len(owner)
        self.places = <Place*> malloc((self.count + 1) * sizeof(Place))
        if self.places == NULL:
            raise MemoryError()
        cdef Py_ssize_t i, start, end
        cdef char* first
        cdef char* token
        cdef list words = PyList_New(self.count)
        for start in range(0, self.count, AHEAD):
            first, end = self.first(), min(start + AHEAD, self.count)
            for i in range(start, end):
                token = first + i * layout.size
                self.bounded |= (i > 0) & (int_at(token, layout.start)[0] != 0)
                self.labelled |= number_at(token, layout.tag)[0] | int_at(token, layout.pos)[0] != 0
                self.places[i] = Place(word_of(layout, token), 0, False, False)
                prefetch(known.slot_for(self.places[i].number))
            with cython.critical_section(known):
                for i in range(start, end):
                    word = known.word(self.places[i].number, &self.places[i].blank)
                    Py_INCREF(word)
                    PyList_SET_ITEM(words, i, word)
        self.words = words

    def __dealloc__(self):
        free(self.places)

    cdef char* first(self) except? NULL:
        """To be asked again once Python code has run, which may have moved the tokens."""
        if len(self.owner) != self.count:
            raise RuntimeError("the tokens changed while they were being tagged")
        if self.layout.kind is None:
            return <char*> data(self.owner, "u8")
        return (<char**> (<char*> <void*> self.owner + self.layout.tokens))[0]

    def sentences(self, WorkerPool workers not None, Splitter splitter not None, bint mark):
        """The words of each sentence, without whitespace.

        The owner's boundaries hold. The splitter decides all if there are none or, with `mark`,
        those that are unknown; `mark` also writes them.
        """
        if self.count > 1 and (mark or not self.bounded):
            self.scan(workers, splitter)
        cdef list sentences = [], sentence = None
        cdef char* token = self.first()
        cdef int32_t* start
        cdef Py_ssize_t i
        for i in range(self.count):
            start = int_at(token + i * self.layout.size, self.layout.start)
            if i == 0 or start[0] == 1 or (
                start[0] == 0 and self.places[i].starts and sentence is not None
            ):
                sentence = None
                if mark:
                    start[0] = 1
            elif mark:
                start[0] = -1
            if not self.places[i].blank:
                if sentence is None:
                    sentence = []
                    sentences.append(sentence)
                    token = self.first()
                sentence.append(self.words[i])
        return sentences

    cdef int scan(self, WorkerPool workers, Splitter splitter) except -1:
        """Note the tokens with which the splitter starts a sentence."""
        cdef char* content = NULL
        cdef char* first = self.first()
        cdef Py_ssize_t i, start, size = 0, capacity = 0, length = 0, at = 0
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
                size, length = size + text.size, length + PyUnicode_GET_LENGTH(word)
                self.places[i].end = length
                if int_at(first + i * self.layout.size, self.layout.space)[0]:
                    content[size] = c" "
                    size, length = size + 1, length + 1
            scanner.start(content, size, False, True)
            while scanner.scan():
                for i in range(scanner.n_sentences):
                    start = scanner.words[scanner.ends[i - 1] if i else 0].start
                    while at < self.count and self.places[at].end <= start:
                        at += 1
                    # A sentence that would start inside a token is left with the one before.
                    if at < self.count and self.places[at].end - len(self.words[at]) == start:
                        self.places[at].starts = True
                worker.start()
        finally:
            free(content)
        return workers.release(worker)

    def positions(self):
        """Of the tokens that are not whitespace."""
        return [i for i in range(self.count) if not self.places[i].blank]

    def write(
        self, list sentences not None, Label blank not None, number_of, bint lasting,
        bint overwrite, bint lemmas,
    ):
        """Give the words of `sentences` their labels, and whitespace `blank`.

        `number_of` numbers a string; only if that is `lasting` is the number used again.
        """
        cdef list labels = sentences[0] if len(sentences) == 1 else [
            item for sentence in sentences for item in sentence
        ]
        cdef Layout layout = self.layout
        cdef char* first = self.first()
        cdef char* token
        cdef Label label
        cdef uint64_t tag, lemma
        cdef Py_ssize_t i, done = 0
        for i in range(self.count):
            if self.places[i].blank:
                label = blank
            elif done == len(labels):
                raise ValueError("there are fewer labels than words")
            else:
                label = <Label?> labels[done]
                done += 1
            tag, lemma = label.tag_number, label.lemma_number if lemmas else 0
            if tag == 0 and label.tag:
                tag = number_of(label.tag)
                label.tag_number, first = tag * lasting, self.first()
            if lemmas and label is blank:
                lemma = self.places[i].number
            elif lemmas and lemma == 0 and label.lemma:
                lemma = number_of(label.lemma)
                label.lemma_number, first = lemma * lasting, self.first()
            token = first + i * layout.size
            put(number_at(token, layout.tag), tag, overwrite)
            put(number_at(token, layout.morph), label.morph, overwrite)
            put(number_at(token, layout.lemma), lemma, overwrite)
            if label.pos and (overwrite or not int_at(token, layout.pos)[0]):
                int_at(token, layout.pos)[0] = label.pos


cdef inline uint64_t* number_at(char* token, Py_ssize_t offset) noexcept:
    return <uint64_t*> (token + offset)


cdef inline int32_t* int_at(char* token, Py_ssize_t offset) noexcept:
    return <int32_t*> (token + offset)


cdef inline uint64_t word_of(Layout layout, char* token) noexcept:
    if layout.kind is not None:
        token = (<char**> (token + layout.entry))[0]
    return number_at(token, layout.word)[0]


cdef inline void put(uint64_t* field, uint64_t number, bint overwrite) noexcept:
    if number and (overwrite or not field[0]):
        field[0] = number
