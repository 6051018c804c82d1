"""One sentence's probabilities, n-best sequences and scores: what Viterbi alone does not give."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np

from libc.math cimport INFINITY

from hmm_pos._native.memory cimport data, untrack
from hmm_pos._native.utf8 cimport Text, decoded
from hmm_pos.pipeline.lemma_lookup cimport LemmaLookup
from hmm_pos.pipeline.worker cimport MorphologyTables, Worker, WorkerPool, state_of
from hmm_pos.tag.decoding.forward_backward cimport SUM_BEAM_FACTOR
from hmm_pos.tag.decoding.nbest cimport best_sequences
from hmm_pos.tag.emissions.word_cache cimport entry_of, header_of
from hmm_pos.tag.emissions.word_tables cimport KNOWN
from hmm_pos.tag.lattice cimport (
    Candidate, Column, EdgeTables, column_at, context_of, edge_score, is_possible, pair_of, trigram_score,
)

from hmm_pos._util.arrays import Array

T = TypeVar("T")
Labels = list[tuple[str, str, str]]  # by state: its tag, pos and morph

cdef object new_tuple = tuple.__new__


cdef class Posterior:
    """A sentence's lattice, with the best path marked and all paths summed.

    Unless `exact`, the sum leaves out paths far below the best.
    """

    cdef WorkerPool workers
    cdef Worker worker
    cdef readonly double log_total

    def __cinit__(
        self, workers: WorkerPool, morphology: MorphologyTables | None, sentence: Iterable[str],
        allowed: dict[int, tuple[int, ...]] | None = None, exact: bool = False, narrow: bool = False,
    ):
        cdef Worker worker = workers.acquire(None, morphology)
        worker.keeps_deltas = True
        worker.add_sentence(sentence)
        worker.look_up()
        worker.recase()
        if allowed and narrow and worker.tagging.rescorer is not None:
            # Rescore first, so that the score deltas do not depend on the tags that are scored.
            worker.decode()
            worker.constrain(allowed, narrow)
            worker.tag_search.viterbi.best_paths(worker.tag_search.columns, worker.ends, 1)
        else:
            if allowed:
                worker.constrain(allowed, narrow)
            worker.decode()
        self.log_total = worker.forward_backward.sum_paths(
            worker.tag_search.columns, worker.n_words,
            INFINITY if exact else SUM_BEAM_FACTOR * worker.tagging.beam,
        )
        if not is_possible(self.log_total):
            self.log_total = -INFINITY
        self.workers, self.worker = workers, worker

    def __dealloc__(self) -> None:
        if self.workers is not None and self.worker is not None:
            self.workers.release(self.worker)

    def states(self) -> list[int]:
        return [state_of(self.worker, i) for i in range(self.worker.n_words)]

    def tokens(
        self, token_type: type[T], words: Sequence[str], labels: Labels, classes: Sequence[str] | None,
        lookup: LemmaLookup | None,
    ) -> list[T]:
        """A `token_type` tuple for each word. `classes`, if given, replaces each word's pos."""
        cdef const Column* column
        cdef const double* posteriors = self.worker.forward_backward.posteriors
        cdef Py_ssize_t i, n = self.worker.n_words
        cdef list tokens = []
        cdef tuple label
        if len(words) != n or (classes is not None and len(classes) != n):
            raise ValueError("expected one item for each word")
        cdef const char** lemmas = NULL
        if lookup is not None:
            lemmas = lookup.of_batch(self.worker)
        for i in range(n):
            column = &self.worker.tag_search.columns[i]
            word = str(words[i])
            lemma = "" if lemmas == NULL else word
            if lemmas != NULL and lemmas[i] != entry_of(column).string:
                lemma = decoded(Text(lemmas[i], header_of(lemmas[i]).size))
            label = labels[state_of(self.worker, i)]
            alternatives = tag_probabilities(self.worker, column, posteriors, labels)
            posteriors += column.count
            token = new_tuple(token_type, (
                word, label[0], label[1] if classes is None else classes[i], label[2],
                entry_of(column).traits & KNOWN != 0, alternatives[label[0]], alternatives, lemma,
            ))
            untrack(token)
            tokens.append(token)
        return tokens

    def best_sequences(self, Py_ssize_t n, labels: Labels) -> list[tuple[list[str], float]]:
        """Up to `n` distinct (tags, log score) pairs, best first."""
        cdef int state
        tags = [labels[self.worker.tagging.commonest[state]][0]
                for state in range(self.worker.tagging.words.n_states)]
        return best_sequences(
            self.worker.tagging.words, self.worker.tag_search.columns, self.worker.n_words, n, tags
        )

    def edges(self, Py_ssize_t i, int order) -> tuple[list[int], int, Array]:
        """At word `i`, or at the end: the candidates' states, the best path's, and the edge scores.

        The scores have an axis for the candidates of each of the last three words. Below `order` 3
        the first axis has length 1.
        """
        if not 0 <= i <= self.worker.n_words:
            raise IndexError(i)
        cdef EdgeTables transitions = self.worker.tagging.words.transitions
        cdef Py_ssize_t a, b, c, n = self.worker.n_words
        cdef const Column* first = column_at(transitions, self.worker.tag_search.columns, n, i - 2)
        cdef const Column* second = column_at(transitions, self.worker.tag_search.columns, n, i - 1)
        cdef const Column* third = column_at(transitions, self.worker.tag_search.columns, n, i)
        scores = np.empty((first.count if order == 3 else 1, second.count, third.count))
        cdef double* score = <double*> data(scores, "f8")
        for a in range(len(scores)):
            for b in range(second.count):
                for c in range(third.count):
                    score[0] = edge_score(&transitions.scores, &first.candidates[a],
                                          &second.candidates[b], &third.candidates[c])
                    if not is_possible(score[0]):
                        score[0] = -INFINITY
                    score += 1
        return [third.candidates[c].state for c in range(third.count)], third.best.state, scores

    def terms(self) -> list[tuple[float, float, float, float]]:
        """(transition, emission, context, rescoring) for each step of the best path and its end."""
        cdef EdgeTables transitions = self.worker.tagging.words.transitions
        cdef const Candidate* first = &transitions.boundary
        cdef const Candidate* second = first
        cdef const Candidate* third
        cdef Py_ssize_t i, n = self.worker.n_words
        cdef float transition, emission, rescoring, total
        cdef list terms = []
        for i in range(n + transitions.has_end):
            third = column_at(transitions, self.worker.tag_search.columns, n, i).best
            transition = (
                transitions.symbol_scores[third.symbol]
                + transitions.symbol_backoffs[second.symbol]
                + pair_of(&transitions.scores, second, third).value
                + trigram_score(
                    &transitions.scores, pair_of(&transitions.scores, first, second), third
                )
            )
            emission = third.emission
            rescoring = third.enter - <float> (context_of(&transitions.scores, third).enter + emission)
            total = edge_score(&transitions.scores, first, second, third)
            terms.append((transition, emission, total - transition - emission - rescoring, rescoring))
            first, second = second, third
        return terms


cdef dict tag_probabilities(Worker worker, const Column* column, const double* posteriors, list labels):
    """Each candidate tag's probability, summed over its states, the likeliest first."""
    cdef dict by_tag = {}
    cdef int i
    cdef double least = 2
    cdef bint ranked = True
    for i in range(column.count):
        tag = (<tuple> labels[worker.tagging.commonest[column.candidates[i].state]])[0]
        by_tag[tag] = min(posteriors[i] + <double> by_tag.get(tag, 0.0), 1.0)
    for value in by_tag.values():
        ranked &= <double> value <= least
        least = value
    if ranked:
        return by_tag
    return {tag: by_tag[tag] for tag in sorted(by_tag, key=by_tag.get, reverse=True)}
