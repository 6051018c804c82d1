"""From sentences of strings to their best paths, a batch at a time."""

from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.object cimport PyObject, PyObject_Hash
from cpython.exc cimport PyErr_CheckSignals
from cpython.ref cimport Py_INCREF
from cpython.unicode cimport PyUnicode_FromObject
from libc.math cimport INFINITY
from libc.stdint cimport int8_t
from libc.stdlib cimport free

from hmm_pos.kernel.cache cimport candidates_of, recall
from hmm_pos.kernel.lattice cimport Candidate
from hmm_pos.kernel.memory cimport reserve
from hmm_pos.kernel.words cimport ALL_CAPITALS, CAPITALIZED, COUNTED, HAS_CAPITAL, HAS_CASE

from hmm_pos._util.arguments import as_sentences, as_words, not_a_word, not_sentences

cdef Py_ssize_t BATCH_TOKENS = 4096
cdef Py_ssize_t GIL_FREE_TOKENS = 1024  # for fewer, winning the GIL back costs more than it frees
cdef size_t CACHE_BYTES = 32 << 20
cdef int RECASE_EVIDENCE = 24  # in quarters of a natural log


cdef class Batch:
    """The sentences of one call, looked up and waiting for the lattice."""

    def __dealloc__(self):
        free(self.columns)
        free(self.ends)


cdef class Decoder:
    """Tags sentences, giving `render(word, state)` for each token.

    Results are kept with the word and handed out again, so they must be immutable. `lexicon`
    maps a word to the states that replace its candidates.
    """

    def __init__(self, Words words not None, options, dict lexicon not None, render):
        self.words, self.lexicon, self.render = words, lexicon, render
        self.beam = INFINITY if options.beam is None else options.beam
        self.recase = options.recase
        self.cache = Cache()

    def tag(self, sentence, dict allowed=None):
        """`allowed` maps positions to tuples of states."""
        cdef Batch batch = self.start()
        self.read(batch, sentence, allowed, False)
        decode(self, batch)
        result = results(self, batch.columns, batch.n_columns)
        self.finish(batch)
        return result

    def tag_sents(self, sentences):
        cdef list tagged = []
        cdef Batch batch = self.start()
        for sentence in as_sentences(sentences):
            if isinstance(sentence, str):
                raise not_sentences(sentence)
            self.read(batch, sentence, None, False)
            if batch.n_columns >= BATCH_TOKENS:
                flush(self, batch, tagged)
                batch = self.start()
        flush(self, batch, tagged)
        return tagged

    cdef Batch start(self):
        """An empty batch that no other call is using."""
        cdef Batch batch = self.spare
        self.spare = None
        if batch is None:
            batch = Batch()
            batch.lattice = Lattice(self.words.transitions)
        if self.cache.size > CACHE_BYTES:
            self.cache = Cache()
        batch.cache = self.cache
        batch.n_columns = batch.n_sentences = 0
        return batch

    cdef void finish(self, Batch batch) noexcept:
        batch.cache = None
        if batch.column_capacity + batch.lattice.node_capacity < 1 << 18:  # or give memory back
            self.spare = batch

    cdef int read(self, Batch batch, object sentence, dict allowed, bint narrow) except -1:
        """Append a sentence's columns.

        With `narrow`, a word keeps just its own candidates among the allowed states, if any.
        """
        cdef list words = sentence if type(sentence) is list else as_words(sentence)
        cdef Py_ssize_t i = 0, n = len(words)
        reserve(<void**> &batch.columns, &batch.column_capacity, batch.n_columns + n,
                sizeof(Column))
        reserve(<void**> &batch.ends, &batch.end_capacity, batch.n_sentences + 1,
                sizeof(Py_ssize_t))
        cdef Column* columns = batch.columns + batch.n_columns
        cdef Cache cache = batch.cache
        cdef Entry* entry
        cdef Py_hash_t hash
        cdef Py_ssize_t evidence = 0
        cdef int traits = 0
        while i < min(n, len(words)):  # another thread may shorten the list under us
            word = words[i]
            if type(word) is not str:
                if not isinstance(word, str):
                    raise not_a_word(word, i)
                word = PyUnicode_FromObject(word)
            hash = PyObject_Hash(word)
            entry = recall(cache, <str> word, hash)
            if entry == NULL:
                entry = make_entry(self, cache, <str> word, False)
                cache.remember(entry, hash)
            columns[i].candidates, columns[i].count = candidates_of(entry), entry.count
            if traits & HAS_CASE or entry.traits & ALL_CAPITALS:  # a first capital says nothing
                evidence += <int8_t> (entry.traits >> 8)
            traits |= entry.traits
            i += 1
        if self.recase and (evidence > RECASE_EVIDENCE or not traits & HAS_CAPITAL):
            ignore_case(self, cache, columns, i)
        elif self.recase and i > 1 and is_new_name(entry_of(columns)):
            ignore_case(self, cache, columns, 1)
        if allowed is not None:
            for position, states in allowed.items():
                if 0 <= position < i:
                    constrain(self, cache, &columns[<Py_ssize_t> position], states, narrow)
        batch.n_columns += i
        batch.ends[batch.n_sentences] = batch.n_columns
        batch.n_sentences += 1
        return 0


cdef inline bint is_new_name(const Entry* entry) noexcept:
    """Or so it would seem, if it did not start the sentence."""
    return not entry.known and entry.traits & (CAPITALIZED | ALL_CAPITALS | COUNTED) == CAPITALIZED


cdef Entry* make_entry(Decoder self, Cache cache, str word, bint caseless) except NULL:
    cdef Entry* entry = self.words.look_up(cache, word, caseless)
    if self.lexicon:
        states = self.lexicon.get(word)
        if states is None and self.words.spellings is not None:
            states = self.lexicon.get(self.words.spellings(word)[0])
        if states is not None:
            entry = self.words.with_states(cache, entry, states, True)
            entry.known = True
    return entry


cdef int ignore_case(Decoder self, Cache cache, Column* columns, Py_ssize_t n) except -1:
    cdef Py_ssize_t i
    cdef Entry* entry
    cdef Entry* caseless
    for i in range(n):
        entry = entry_of(&columns[i])
        if entry.traits & HAS_CASE:
            if entry.caseless == NULL:
                caseless = make_entry(self, cache, <str> entry.word, True)
                caseless.known = entry.known
                entry.caseless = caseless
            columns[i].candidates = candidates_of(entry.caseless)
            columns[i].count = entry.caseless.count
    return 0


cdef int constrain(Decoder self, Cache cache, Column* column, tuple states, bint narrow) except -1:
    cdef Entry* entry = entry_of(column)
    cdef int i
    cdef list own = []
    if narrow:
        for i in range(column.count):
            if column.candidates[i].state in states:
                own.append(column.candidates[i].state)
    entry = self.words.with_states(cache, entry, tuple(own) or states, False)
    column.candidates, column.count = candidates_of(entry), entry.count
    return 0


cdef int decode(Decoder self, Batch batch) except -1:
    if batch.n_columns < GIL_FREE_TOKENS:
        return find_paths(batch, self.beam)
    with nogil:
        return find_paths(batch, self.beam)


cdef int find_paths(Batch batch, float beam) except -1 nogil:
    cdef Py_ssize_t i, start = 0
    for i in range(batch.n_sentences):
        batch.lattice.best_path(batch.columns + start, batch.ends[i] - start, beam)
        start = batch.ends[i]
    return 0


cdef list results(Decoder self, const Column* columns, Py_ssize_t n):
    cdef Py_ssize_t i
    cdef Candidate* best
    for i in range(n):
        best = columns[i].best
        if best.result == NULL:
            result = self.render(<object> entry_of(&columns[i]).word, best.state)
            if best.result == NULL:  # another thread may have rendered it meanwhile
                Py_INCREF(result)
                best.result = <PyObject*> result
    cdef list sentence = PyList_New(n)
    for i in range(n):
        Py_INCREF(<object> columns[i].best.result)
        PyList_SET_ITEM(sentence, i, <object> columns[i].best.result)
    return sentence


cdef int flush(Decoder self, Batch batch, list tagged) except -1:
    cdef Py_ssize_t i, start = 0
    decode(self, batch)
    for i in range(batch.n_sentences):
        tagged.append(results(self, batch.columns + start, batch.ends[i] - start))
        start = batch.ends[i]
    self.finish(batch)
    return PyErr_CheckSignals()
