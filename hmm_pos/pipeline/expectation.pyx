"""What a model says of many words at once: their emissions, and their expected counts."""

from collections.abc import Mapping, Sequence

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, exp
from libc.stdint cimport int64_t

from hmm_pos.pipeline.worker cimport BATCH_WORDS, Worker, WorkerPool
from hmm_pos.tag.decoding.forward_backward cimport ForwardBackward
from hmm_pos.tag.emissions.word_cache cimport entry_of
from hmm_pos.tag.emissions.word_tables cimport CAPITALIZED, COUNTED, KNOWN, WordTables
from hmm_pos.tag.lattice cimport Candidate, Column

from hmm_pos._util.arrays import Array, CountTable, pack, tally


cpdef enum SentencePosition:  # flags for a word that starts or ends its sentence
    FIRST = 1
    LAST = 2


def expected_counts(
    workers: WorkerPool, sentences: Sequence[Sequence[str]], word_ids: Mapping[str, int], strict: bool
) -> tuple[float, CountTable, CountTable]:
    """Baum-Welch's E step: forward-backward over the sentences, none of which may be empty.

    Returns the log of the product of their scores, and two tables of expected counts. One counts
    three states in a row, of which the first is 0 in a model without trigrams. The other counts
    (word id, state, `SentencePosition`).
    """
    cdef Worker worker = workers.acquire(None, None)
    cdef ForwardBackward forward_backward = ForwardBackward(worker.tagging.words.transitions)
    cdef dict emissions = {}
    cdef const Column* column
    cdef const double* posteriors
    cdef Py_ssize_t i, j
    cdef int64_t word
    cdef double log_total = 0
    forward_backward.expected_rows = {}
    for sentence in sentences:
        PyErr_CheckSignals()
        worker.start()
        worker.add_sentence(sentence)
        worker.look_up()
        worker.recase()
        if strict:
            worker.require_possible()
        log_total += forward_backward.sum_paths(worker.tag_search.columns, worker.n_words, INFINITY)
        posteriors = forward_backward.posteriors
        for i in range(worker.n_words):
            column, word = &worker.tag_search.columns[i], word_ids[sentence[i]]
            word = word << 32 | FIRST * (i == 0) | LAST * (i == worker.n_words - 1)
            for j in range(column.count):
                if posteriors[j] > 0:
                    key = word | <int64_t> column.candidates[j].state << 16
                    emissions[key] = emissions.get(key, 0.0) + posteriors[j]
            posteriors += column.count
    workers.release(worker)
    emitted = tally(np.array(list(emissions), "i8"), np.array(list(emissions.values())))
    return log_total, expected_trigrams(forward_backward), emitted


cdef object expected_trigrams(ForwardBackward forward_backward):
    rows, width = forward_backward.expected_rows, forward_backward.transitions.n_symbols
    counts = np.frombuffer(b"".join(rows.values())).reshape(-1, width)
    row, before = np.nonzero(counts > 0)
    second, third = np.array(list(rows), "i8").reshape(-1, 2)[row].T
    keys = pack(0, before, third) if forward_backward.first_order else pack(before, second, third)
    return tally(keys, counts[row, before])


def emission_masses(
    workers: WorkerPool, words: Sequence[str], known_only: bool
) -> tuple[Array, Array, Array]:
    """Three arrays, with an item for each candidate: its word's index, its symbol and its mass.

    The mass is a smoothed count: the emission probability times the count of the word's class.
    """
    cdef Worker worker = workers.acquire(None, None)
    cdef WordTables tables = worker.tagging.words
    cdef const Column* column
    cdef const Candidate* candidate
    cdef Py_ssize_t start, i, j
    cdef int traits
    cdef list places = [], symbols = [], masses = []
    for start in range(0, len(words), <Py_ssize_t> BATCH_WORDS):
        PyErr_CheckSignals()
        worker.start()
        worker.add_sentence(words[start:start + BATCH_WORDS])
        worker.look_up()
        for i in range(worker.n_words):
            column = &worker.tag_search.columns[i]
            traits = entry_of(column).traits
            for j in range(column.count if traits & (KNOWN | COUNTED) or not known_only else 0):
                candidate = &column.candidates[j]
                places.append(start + i)
                symbols.append(candidate.symbol)
                masses.append(exp(
                    <double> candidate.emission / tables.emission_weight
                    + tables.class_log_counts[3 * candidate.state + (traits & CAPITALIZED)]
                ))
    workers.release(worker)
    return np.array(places, "i8"), np.array(symbols, "i8"), np.array(masses, "f8")
