"""Fits a rescorer's weights: softmax regression by AdaGrad, on top of the first pass's scores."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int64_t, uint32_t, uint64_t

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport data
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, Templates, slot_of

cdef double SMALL_GRADIENT = 0.003  # smaller updates are skipped, which keeps the weights sparse


cdef class RescorerLearner:
    """Changes `weights`, which are log odds, in place. `fitting` is a `train.Fitting`."""

    cdef Templates templates
    cdef object owners
    cdef float* weights
    cdef float* squares  # by weight: the sum of its squared gradients so far
    cdef uint64_t mask  # the number of weights, less 1
    cdef uint64_t dropped_below  # a feature is dropped if a random byte is below this
    cdef uint64_t draws  # how many random bytes have been drawn; its hash gives the next
    cdef double rate, l2
    # The features of the example at hand that have not been dropped.
    cdef uint32_t keys[MOST_TEMPLATES]
    cdef int n_keys

    def __cinit__(self, Templates templates not None, weights, fitting):
        squares = np.full(len(weights), fitting.damping, "f4")
        self.templates, self.owners, self.mask = templates, (weights, squares), len(weights) - 1
        self.weights, self.squares = <float*> data(weights, "f4"), <float*> data(squares, "f4")
        self.rate, self.l2, self.dropped_below = fitting.rate, fitting.l2, int(256 * fitting.dropout)

    def fit(self, examples, order):
        """Make one pass over `train.Examples`. `order` has the numbers of the examples to visit."""
        atoms, starts, priors, labels, golds = examples.checked(self.templates.n_atoms)
        if len(order) and not 0 <= order.min() <= order.max() < len(golds):
            raise IndexError("the order names an example that does not exist")
        scratch = np.empty(np.diff(starts).max(initial=1))
        cdef const uint32_t* atom = <uint32_t*> data(atoms, "u4")
        cdef const uint32_t* label = <uint32_t*> data(labels, "u4")
        cdef const int64_t* start = <int64_t*> data(starts, "i8")
        cdef const int64_t* gold = <int64_t*> data(golds, "i8")
        cdef const int64_t* visit = <int64_t*> data(order, "i8")
        cdef const float* prior = <float*> data(priors, "f4")
        cdef double* scores = <double*> data(scratch, "f8")
        cdef Py_ssize_t i, at, width = labels.shape[1]
        for i in range(len(order)):
            if i % 4096 == 0:
                PyErr_CheckSignals()
            at = visit[i]
            self.choose_features(atom + at * self.templates.n_atoms)
            self.step(
                prior + start[at], label + start[at] * width, width, start[at + 1] - start[at],
                gold[at], scores,
            )

    cdef void choose_features(self, const uint32_t* atoms) noexcept nogil:
        """Fill `keys` with an example's features. Some are dropped, so that none is relied on."""
        cdef int i
        self.templates.features(atoms, self.keys)
        self.n_keys = 0
        for i in range(self.templates.count):
            self.draws += 1
            self.keys[self.n_keys] = self.keys[i]
            self.n_keys += mix(0, self.draws) & 0xFF >= self.dropped_below

    cdef void step(
        self, const float* priors, const uint32_t* labels, Py_ssize_t width, Py_ssize_t n_outcomes,
        Py_ssize_t gold, double* scores,
    ) noexcept nogil:
        """Learn from one example. Each outcome has `width` labels, and `scores` is scratch space."""
        cdef Py_ssize_t outcome, i
        cdef double error, best = -INFINITY, total = 0
        for outcome in range(n_outcomes):
            scores[outcome] = priors[outcome]
            for i in range(outcome * width, (outcome + 1) * width):
                if labels[i]:
                    scores[outcome] += self.score(labels[i])
            best = max(best, scores[outcome])
        for outcome in range(n_outcomes):
            scores[outcome] = decay(best - scores[outcome])
            total += scores[outcome]
        for outcome in range(n_outcomes):
            error = scores[outcome] / total - (outcome == gold)
            for i in range(outcome * width, (outcome + 1) * width):
                if labels[i] and fabs(error) > SMALL_GRADIENT:
                    self.descend(labels[i], error)

    cdef double score(self, uint32_t label) noexcept nogil:
        cdef double total = 0
        cdef int i
        for i in range(self.n_keys):
            total += self.weights[slot_of(self.keys[i], label, self.mask)]
        return total * 256 / (256 - self.dropped_below)  # as if none had been dropped

    cdef void descend(self, uint32_t label, double error) noexcept nogil:
        cdef uint64_t slot
        cdef double gradient
        cdef int i
        for i in range(self.n_keys):
            slot = slot_of(self.keys[i], label, self.mask)
            gradient = error + self.l2 * self.weights[slot]
            self.squares[slot] += gradient * gradient
            self.weights[slot] -= self.rate * gradient / sqrt(self.squares[slot])
