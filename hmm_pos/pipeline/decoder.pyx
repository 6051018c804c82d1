"""The view of a worker's batch as lists of Python objects."""

from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from cpython.exc cimport PyErr_CheckSignals
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF

from hmm_pos._native.memory cimport untrack
from hmm_pos._native.scratch cimport Scratch, capacity, grow_zeroed
from hmm_pos._native.utf8 cimport Text, decoded
from hmm_pos.pipeline.lemma_lookup cimport LemmaLookup
from hmm_pos.pipeline.worker cimport BATCH_WORDS, MorphologyTables, Worker, WorkerPool, state_of
from hmm_pos.tag.emissions.word_cache cimport best_id, entry_of, entry_text, header_of
from hmm_pos.tag.lattice cimport Column

from hmm_pos._util.arguments import as_sentences, not_sentences

R = TypeVar("R")

cdef Py_ssize_t GIL_FREE_WORDS = 1024  # for fewer words, releasing the GIL costs more than it gains
cdef size_t RESULT_BYTES = 160  # the bytes of a result and its word, beside their characters


cdef class Results(Scratch):
    """One decoder's results in one worker, by candidate id; with lemmas, two for each."""

    cdef PyObject** items

    def __dealloc__(self) -> None:
        cdef size_t i
        for i in range(capacity(self.items) // sizeof(PyObject*)):
            Py_XDECREF(self.items[i])


cdef class BaseDecoder:
    """The fields of `Decoder`. A compiled class cannot be generic."""

    cdef WorkerPool workers
    cdef object render, name
    cdef MorphologyTables morphology
    cdef LemmaLookup lemmas


class Decoder(BaseDecoder, Generic[R]):
    """Tags sentences of strings, giving `render(word, state, lemma)` for each word.

    For (word, label) pairs, `render` may be the tuple of all states' labels.

    Results are cached with the word and returned again, so they must be immutable. If the model has
    a `morphology` HMM and it is not passed, a state has the word's tag but maybe not its features.
    Without `lemmas`, each lemma is "".
    """

    def __init__(
        self: BaseDecoder, workers: WorkerPool, render: Callable[[str, int, str], R] | tuple[object, ...],
        morphology: MorphologyTables | None, lemmas: LemmaLookup | None,
    ):
        self.lemmas = lemmas
        self.workers, self.render, self.morphology = workers, render, morphology
        self.name = object()  # a key for workers' caches, which must not keep the decoder alive

    def tag(
        self: BaseDecoder, sentence: Iterable[str], allowed: dict[int, tuple[int, ...]] | None = None
    ) -> list[R]:
        """`allowed` maps positions to tuples of states."""
        cdef Worker worker = self.workers.acquire(None, self.morphology)
        worker.add_sentence(sentence)
        result = results(self, worker, decode(self, worker, allowed), 0, worker.n_words)
        self.workers.release(worker)
        return result

    def tag_sents(self: BaseDecoder, sentences: Iterable[Iterable[str]]) -> list[list[R]]:
        cdef list tagged = []
        cdef Worker worker = self.workers.acquire(None, self.morphology)
        for sentence in as_sentences(sentences):
            if isinstance(sentence, str):
                raise not_sentences(sentence)
            worker.add_sentence(sentence)
            if worker.n_words + worker.n_sentences >= BATCH_WORDS:
                flush(self, worker, tagged)
                worker.start()
        flush(self, worker, tagged)
        self.workers.release(worker)
        return tagged


cdef Results decode(BaseDecoder self, Worker worker, dict allowed):
    """Tag the worker's batch. Returns this decoder's cached results, with room for the new ones."""
    if allowed or worker.n_words < GIL_FREE_WORDS:
        worker.look_up()
        worker.recase()
        if allowed:
            worker.constrain(allowed, False)
        worker.decode()
    else:
        with nogil:
            worker.look_up()
            worker.recase()
            worker.decode()
    cdef int search = worker.last_search.lookup.search
    cdef size_t count = worker.caches.words.contents.n_candidates[search]
    if self.lemmas is not None:
        self.lemmas.of_batch(worker)
        count *= 2
    cdef Results cached = worker.caches.views.get(self.name)
    if cached is None:
        cached = worker.caches.views[self.name] = Results()
    worker.caches.views_size -= cached.n_bytes
    grow_zeroed(cached, &cached.items, count * sizeof(PyObject*))
    worker.caches.views_size += cached.n_bytes
    return cached


cdef list results(BaseDecoder self, Worker worker, Results cached, Py_ssize_t start, Py_ssize_t end):
    cdef const Column* columns = worker.last_search.columns
    cdef Py_ssize_t i, at
    cdef bint has_lemmas = self.lemmas is not None
    cdef PyObject** items = cached.items
    cdef const void* usual  # the first of the candidate's two lemmas
    cdef list sentence = PyList_New(end - start)
    for i in range(start, end):
        at = best_id(&columns[i])
        if has_lemmas:
            usual = worker.caches.words.lemmas[2 * best_id(&worker.tag_search.columns[i])]
            at = 2 * at + (worker.lemmas[i] != usual)
        if items[at] == NULL:
            result = rendered(self, worker, i)
            Py_INCREF(result)
            items[at] = <PyObject*> result
        Py_INCREF(<object> items[at])
        PyList_SET_ITEM(sentence, i - start, <object> items[at])
    return sentence


cdef object rendered(BaseDecoder self, Worker worker, Py_ssize_t i):
    cdef Text text = entry_text(entry_of(&worker.last_search.columns[i]))
    worker.caches.views_size += RESULT_BYTES + 2 * text.size
    if type(self.render) is tuple:
        pair = decoded(text), (<tuple> self.render)[state_of(worker, i)]
        untrack(pair)
        return pair
    lemma = ""
    if self.lemmas is not None:
        lemma = decoded(Text(worker.lemmas[i], header_of(worker.lemmas[i]).size))
    return self.render(decoded(text), state_of(worker, i), lemma)


cdef int flush(BaseDecoder self, Worker worker, list tagged) except -1:
    cdef Results cached = decode(self, worker, None)
    cdef Py_ssize_t i, start = 0
    for i in range(worker.n_sentences):
        tagged.append(results(self, worker, cached, start, worker.ends[i]))
        start = worker.ends[i]
    return PyErr_CheckSignals()
