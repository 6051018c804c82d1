# cython: initializedcheck=False
"""Fits a rescorer's weights: softmax regression by AdaGrad, on top of the first pass's scores."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport data
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, N_LABELS, Templates

from hmm_pos._util.arrays import Array

if TYPE_CHECKING:
    from hmm_pos.rescore.train import Decisions, Fitting


cdef class AdaGrad:
    """Trains on from `weights`, which are log odds."""

    def __init__(self, weights: Array, fitting: Fitting):
        self.owner = np.column_stack([weights, np.full(len(weights), fitting.damping)]).astype("f4")
        self.table = <Weight*> data(self.owner, "f4")
        self.mask = (1 << (len(weights) - 1).bit_length()) - 1
        self.rate, self.l2, self.least_error = fitting.rate, fitting.l2, fitting.least_error

    @property
    def weights(self) -> Array:
        return self.owner[:, 0]


cdef class RescorerLearner(AdaGrad):
    cdef Templates templates
    cdef uint64_t dropped_below  # a feature is dropped if a random byte is below this
    cdef uint64_t draws  # how many random bytes have been drawn; its hash gives the next
    # The fields of the `train.Decisions` at hand.
    cdef const uint32_t[:, ::1] atoms
    cdef const int64_t[::1] starts, golds
    cdef const float[::1] priors
    cdef const int32_t[::1] label_starts
    cdef const uint16_t[::1] labels
    # The example at hand: its features that were not dropped, and the labels that tell its
    # outcomes apart.
    cdef uint32_t rows[MOST_TEMPLATES]
    cdef uint16_t telling[N_LABELS]
    cdef int n_rows, n_telling
    cdef double by_label[N_LABELS]

    def __init__(self, templates: Sequence[str], atoms: Sequence[str], weights: Array, fitting: Fitting):
        super().__init__(weights, fitting)
        self.templates = Templates(templates, atoms, len(weights))
        self.dropped_below = int(256 * fitting.dropout)

    cdef int read(self, examples) except -1:
        checked = examples.checked(self.templates.n_atoms)
        self.atoms, self.starts, self.priors, self.label_starts, self.labels, self.golds = checked
        return 0

    def contributions(self, examples: Decisions) -> Array:
        """By outcome and template: what the template's feature adds to the outcome's score."""
        self.read(examples)
        result = np.zeros((len(self.priors), self.templates.count), "f4")
        cdef float[:, ::1] out = result
        cdef Py_ssize_t example, outcome, i, template
        for example in range(len(self.atoms)):
            self.templates.features(&self.atoms[example, 0], self.rows)
            for outcome in range(self.starts[example], self.starts[example + 1]):
                for i in range(self.label_starts[outcome], self.label_starts[outcome + 1]):
                    for template in range(self.templates.count):
                        out[outcome, template] += self.table[self.rows[template] + self.labels[i]].value
        return result

    def fit(self, examples: Decisions, order: Array) -> None:
        """Make one pass over the examples. `order` has the numbers of those to visit."""
        self.read(examples)
        cdef double[::1] probabilities = np.zeros(len(self.priors))
        cdef const int64_t[::1] visits = order
        cdef Py_ssize_t i, first, end
        for i in range(len(visits)):
            if i % 4096 == 0:
                PyErr_CheckSignals()
            if not 0 <= visits[i] < len(self.golds):
                raise IndexError("the order names an example that does not exist")
            first, end = self.starts[visits[i]], self.starts[visits[i] + 1]
            self.choose_features(&self.atoms[visits[i], 0])
            self.choose_labels(first, end)
            self.predict(first, end, &probabilities[0])
            self.learn(first, end, &probabilities[0], first + self.golds[visits[i]])

    cdef void choose_features(self, const uint32_t* atoms) noexcept nogil:
        """Fill `rows` with an example's features. Some are dropped, so that none is relied on."""
        cdef int i
        self.templates.features(atoms, self.rows)
        self.n_rows = 0
        for i in range(self.templates.count):
            self.draws += 1
            self.rows[self.n_rows] = self.rows[i]
            self.n_rows += mix(0, self.draws) & 0xFF >= self.dropped_below

    cdef void choose_labels(self, Py_ssize_t first, Py_ssize_t end) noexcept nogil:
        """Fill `telling` with the labels that some of these outcomes have and others lack.

        All their labels are left at 0 in `by_label`.
        """
        cdef const uint16_t* labels = &self.labels[self.label_starts[first]]
        cdef int i, n_labels = self.label_starts[end] - self.label_starts[first]
        for i in range(n_labels):
            self.by_label[labels[i]] = 0
        for i in range(n_labels):
            self.by_label[labels[i]] += 1
        self.n_telling = 0
        for i in range(n_labels):
            self.telling[self.n_telling] = labels[i]
            self.n_telling += 0 < self.by_label[labels[i]] < end - first
            self.by_label[labels[i]] = 0

    cdef void predict(self, Py_ssize_t first, Py_ssize_t end, double* out) noexcept nogil:
        """Write the probability of each outcome from `first` to `end`."""
        cdef Py_ssize_t i, j
        cdef double best = -INFINITY, total
        for i in range(self.n_telling):
            total = add_weights(self, <double> 0, self.rows, self.n_rows, self.telling[i])
            # Scaled up, as if no feature had been dropped.
            self.by_label[self.telling[i]] = total * 256 / (256 - self.dropped_below)
        for i in range(first, end):
            out[i] = self.priors[i]
            for j in range(self.label_starts[i], self.label_starts[i + 1]):
                out[i] += self.by_label[self.labels[j]]
            best = max(best, out[i])
        total = 0
        for i in range(first, end):
            out[i] = decay(best - out[i])
            total += out[i]
        for i in range(first, end):
            out[i] /= total

    cdef void learn(
        self, Py_ssize_t first, Py_ssize_t end, const double* probabilities, Py_ssize_t gold
    ) noexcept nogil:
        """Take one step down the gradient of the example that was just predicted."""
        cdef Py_ssize_t i, j
        for i in range(self.n_telling):
            self.by_label[self.telling[i]] = 0
        for i in range(first, end):
            for j in range(self.label_starts[i], self.label_starts[i + 1]):
                self.by_label[self.labels[j]] += probabilities[i] - (i == gold)
        for i in range(self.n_telling):
            descend(self, <float> self.by_label[self.telling[i]], self.rows, self.n_rows, self.telling[i])
