"""Fits a rescorer's weights: softmax regression by AdaGrad, on top of the first pass's scores."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, fabs, sqrtf
from libc.stdint cimport int32_t, int64_t, uint16_t, uint32_t, uint64_t

from hmm_pos._native.arithmetic cimport decay
from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport data
from hmm_pos.rescore.scorer cimport MOST_TEMPLATES, N_LABELS, Templates

cdef double SMALL_GRADIENT = 0.003  # smaller updates are skipped, which keeps the weights sparse


cdef struct Outcomes:  # what one decision chooses among
    Py_ssize_t count
    const int32_t* starts  # by outcome, and one more: where its labels start in `labels`
    const uint16_t* labels


cdef struct Weight:
    float value
    float squares  # the sum of its squared gradients so far


cdef class RescorerLearner:
    """Trains on from `weights`, which are log odds. `fitting` is a `train.Fitting`."""

    cdef Templates templates
    cdef object owner
    cdef Weight* table
    cdef uint64_t dropped_below  # a feature is dropped if a random byte is below this
    cdef uint64_t draws  # how many random bytes have been drawn; its hash gives the next
    cdef float rate, l2
    # The example at hand: its features that were not dropped, and the labels that tell its
    # outcomes apart.
    cdef uint32_t rows[MOST_TEMPLATES]
    cdef uint16_t labels[N_LABELS]
    cdef int n_rows, n_labels
    cdef double by_label[N_LABELS]

    def __cinit__(self, templates, atoms, weights, fitting):
        self.owner = np.column_stack([weights, np.full(len(weights), fitting.damping)]).astype("f4")
        self.templates = Templates(templates, atoms, len(weights))
        self.table = <Weight*> data(self.owner, "f4")
        self.rate, self.l2, self.dropped_below = fitting.rate, fitting.l2, int(256 * fitting.dropout)

    @property
    def weights(self):
        return self.owner[:, 0]

    def contributions(self, examples):
        """By outcome and template: what the template's feature adds to the outcome's score."""
        examples = examples.checked(self.templates.n_atoms)
        result = np.zeros((len(examples.priors), self.templates.count), "f4")
        cdef float[:, ::1] out = result
        cdef const uint32_t[:, ::1] atoms = examples.atoms
        cdef const int64_t[::1] starts = examples.starts
        cdef const int32_t[::1] label_starts = examples.label_starts
        cdef const uint16_t[::1] labels = examples.labels
        cdef Py_ssize_t example, outcome, i, template
        for example in range(len(atoms)):
            self.templates.features(&atoms[example, 0], self.rows)
            for outcome in range(starts[example], starts[example + 1]):
                for i in range(label_starts[outcome], label_starts[outcome + 1]):
                    for template in range(self.templates.count):
                        out[outcome, template] += self.table[self.rows[template] + labels[i]].value
        return result

    def fit(self, examples, order):
        """Make one pass over `train.Examples`. `order` has the numbers of the examples to visit."""
        examples = examples.checked(self.templates.n_atoms)
        if len(order) and not 0 <= order.min() <= order.max() < len(examples.golds):
            raise IndexError("the order names an example that does not exist")
        probabilities = np.zeros(len(examples.priors))
        cdef const uint32_t* atoms = <uint32_t*> data(examples.atoms, "u4")
        cdef const int64_t* starts = <int64_t*> data(examples.starts, "i8")
        cdef const int32_t* label_starts = <int32_t*> data(examples.label_starts, "i4")
        cdef const uint16_t* labels = <uint16_t*> data(examples.labels, "u2")
        cdef const int64_t* golds = <int64_t*> data(examples.golds, "i8")
        cdef const int64_t* numbers = <int64_t*> data(order, "i8")
        cdef const float* priors = <float*> data(examples.priors, "f4")
        cdef double* out = <double*> data(probabilities, "f8")
        cdef Py_ssize_t i, at
        cdef Outcomes outcomes
        for i in range(len(order)):
            if i % 4096 == 0:
                PyErr_CheckSignals()
            at = numbers[i]
            outcomes = Outcomes(starts[at + 1] - starts[at], label_starts + starts[at], labels)
            self.choose_features(atoms + at * self.templates.n_atoms)
            self.predict(outcomes, priors + starts[at], out + starts[at])
            self.descend(outcomes, out + starts[at], golds[at])

    cdef void choose_features(self, const uint32_t* atoms) noexcept nogil:
        """Fill `rows` with an example's features. Some are dropped, so that none is relied on."""
        cdef int i
        self.templates.features(atoms, self.rows)
        self.n_rows = 0
        for i in range(self.templates.count):
            self.draws += 1
            self.rows[self.n_rows] = self.rows[i]
            self.n_rows += mix(0, self.draws) & 0xFF >= self.dropped_below

    cdef void predict(self, Outcomes outcomes, const float* priors, double* out) noexcept nogil:
        """Write each outcome's probability."""
        cdef int scratch[N_LABELS]
        cdef Py_ssize_t i, j
        cdef double best = -INFINITY, total
        self.n_labels = telling_labels(outcomes, self.labels, scratch)
        for j in range(outcomes.starts[0], outcomes.starts[outcomes.count]):
            self.by_label[outcomes.labels[j]] = 0
        for i in range(self.n_labels):
            total = 0
            for j in range(self.n_rows):
                total += self.table[self.rows[j] + self.labels[i]].value
            # Scaled up, as if no feature had been dropped.
            self.by_label[self.labels[i]] = total * 256 / (256 - self.dropped_below)
        for i in range(outcomes.count):
            out[i] = priors[i]
            for j in range(outcomes.starts[i], outcomes.starts[i + 1]):
                out[i] += self.by_label[outcomes.labels[j]]
            best = max(best, out[i])
        total = 0
        for i in range(outcomes.count):
            out[i] = decay(best - out[i])
            total += out[i]
        for i in range(outcomes.count):
            out[i] /= total

    cdef void descend(
        self, Outcomes outcomes, const double* probabilities, Py_ssize_t gold
    ) noexcept nogil:
        """Take one step down the gradient of the example that was just predicted."""
        cdef Py_ssize_t i, j
        cdef Weight* weight
        cdef float error, gradient
        for i in range(self.n_labels):
            self.by_label[self.labels[i]] = 0
        for i in range(outcomes.count):
            for j in range(outcomes.starts[i], outcomes.starts[i + 1]):
                self.by_label[outcomes.labels[j]] += probabilities[i] - (i == gold)
        for i in range(self.n_labels):
            error = self.by_label[self.labels[i]]
            for j in range(self.n_rows if fabs(error) > SMALL_GRADIENT else 0):
                weight = &self.table[self.rows[j] + self.labels[i]]
                gradient = error + self.l2 * weight.value
                weight.squares += gradient * gradient
                weight.value -= self.rate * gradient / sqrtf(weight.squares)


cdef int telling_labels(Outcomes outcomes, uint16_t* found, int* scratch) noexcept nogil:
    """Write the labels that some outcomes have and others lack, and return how many there are.

    `scratch` has a place for each label. Those of the outcomes' labels are left at 0.
    """
    cdef const uint16_t* labels = outcomes.labels + outcomes.starts[0]
    cdef int i, n_found = 0, n = outcomes.starts[outcomes.count] - outcomes.starts[0]
    for i in range(n):
        scratch[labels[i]] = 0
    for i in range(n):
        scratch[labels[i]] += 1
    for i in range(n):
        found[n_found] = labels[i]
        n_found += 0 < scratch[labels[i]] < outcomes.count
        scratch[labels[i]] = 0
    return n_found
