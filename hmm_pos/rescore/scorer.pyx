"""From atoms to features, and from features to a score: the same in training and in tagging.

A feature is hashed to a *row*: a place in the array of weights. Its weight for a label lies that
many places further on, so its weights for the commonest labels are read from memory together. Rows
overlap, and features that collide share a weight. Model files depend on all of this.
"""

import zlib

import numpy as np

from hmm_pos._native.memory cimport LINE, data, prefetch

from hmm_pos.rescore.rescorer import atom_numbers

cdef enum:
    AT_ONCE = 4  # labels that are summed in one pass over the rows

cdef uint64_t MULTIPLIER = 0x9E3779B97F4A7C15ULL


cdef class Templates:
    """Turns a row of atoms into features. `atoms` names the row's values, in order."""

    def __cinit__(self, templates, atoms, n_weights):
        if len(templates) > MOST_TEMPLATES:
            raise ValueError(f"a rescorer has at most {MOST_TEMPLATES} templates")
        if not N_LABELS < n_weights < 1 << 31:
            raise ValueError("a rescorer has too few or too many weights")
        numbers = atom_numbers(templates, atoms)
        seeds = np.array([zlib.crc32(template.encode()) << 32 for template in templates], "u8")
        starts = np.cumsum([0, *map(len, numbers)]).astype("i4")
        flat = np.array([number for own in numbers for number in own], "i4")
        self.count, self.n_atoms, self.owners = len(templates), len(atoms), (seeds, starts, flat)
        self.seeds, self.starts = <uint64_t*> data(seeds, "u8"), <int32_t*> data(starts, "i4")
        self.atom_numbers, self.n_rows = <int32_t*> data(flat, "i4"), n_weights - N_LABELS

    cdef void features(self, const uint32_t* atoms, uint32_t* rows) noexcept nogil:
        """Write the row of one feature for each template: a hash of it and of its atoms' values."""
        cdef const int32_t* starts = self.starts
        cdef const int32_t* numbers = self.atom_numbers
        cdef uint64_t key
        cdef int i, j
        for i in range(self.count):
            key = self.seeds[i]
            for j in range(starts[i], starts[i + 1]):
                key = (key + atoms[numbers[j]]) * MULTIPLIER
            rows[i] = (key >> 32) * self.n_rows >> 32


cdef class Scorer:
    """Adds up the weights of a trained `Rescorer`. Threads may share it."""

    def __cinit__(self, rescorer, atoms):
        self.owner, self.step = rescorer.weights, rescorer.step
        self.templates = Templates(rescorer.templates, atoms, len(self.owner))
        self.weights = <int8_t*> data(self.owner, "i1")

    cdef void prefetch(self, const uint32_t* rows) noexcept nogil:
        cdef int i
        for i in range(self.templates.count):
            prefetch(self.weights + rows[i])
            prefetch(self.weights + rows[i] + LINE)

    cdef int score(self, const uint32_t* rows, uint32_t label) noexcept nogil:
        """What the features add to the first pass's score of an outcome with this label."""
        cdef const int8_t* weights = self.weights + label
        cdef int i, total = 0
        for i in range(self.templates.count):
            total += weights[rows[i]]
        return self.step * total

    cdef void score_all(self, const uint32_t* rows, Outcomes outcomes, int* scores) noexcept nogil:
        """Write what the features add to each outcome, give or take a constant."""
        cdef uint16_t labels[N_LABELS + AT_ONCE]
        cdef int by_label[N_LABELS]
        cdef int totals[AT_ONCE]
        cdef const int8_t* row
        cdef int i, j, k, n_labels = telling_labels(outcomes, labels, by_label)
        for k in range(AT_ONCE):
            labels[n_labels + k] = 0
        for i in range(0, n_labels, 4):
            for k in range(AT_ONCE):
                totals[k] = 0
            for j in range(self.templates.count):
                row = self.weights + rows[j]
                for k in range(AT_ONCE):
                    totals[k] += row[labels[i + k]]
            for k in range(AT_ONCE):
                by_label[labels[i + k]] = self.step * totals[k]
        for i in range(outcomes.count):
            scores[i] = 0
            for j in range(outcomes.starts[i], outcomes.starts[i + 1]):
                scores[i] += by_label[outcomes.labels[j]]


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
