"""From atoms to features, and from features to a score: the same in training and in tagging."""

import zlib

import numpy as np

from hmm_pos._native.memory cimport data

from hmm_pos.rescore.rescorer import atom_numbers


cdef class Templates:
    """Turns a row of atoms into features. `atoms` names the row's values, in order."""

    def __cinit__(self, templates, atoms):
        if len(templates) > MOST_TEMPLATES:
            raise ValueError(f"a rescorer has at most {MOST_TEMPLATES} templates")
        numbers = atom_numbers(templates, atoms)
        seeds = np.array([zlib.crc32(template.encode()) for template in templates], "u4")
        starts = np.cumsum([0, *map(len, numbers)]).astype("i4")
        flat = np.array([number for own in numbers for number in own], "i4")
        self.count, self.n_atoms, self.owners = len(templates), len(atoms), (seeds, starts, flat)
        self.seeds, self.starts = <uint32_t*> data(seeds, "u4"), <int32_t*> data(starts, "i4")
        self.atom_numbers = <int32_t*> data(flat, "i4")

    cdef void features(self, const uint32_t* atoms, uint32_t* keys) noexcept nogil:
        """Write one feature for each template: a hash of the template and of its atoms' values."""
        cdef uint64_t key
        cdef int i, j
        for i in range(self.count):
            key = self.seeds[i]
            for j in range(self.starts[i], self.starts[i + 1]):
                key = mix(key, atoms[self.atom_numbers[j]])
            keys[i] = <uint32_t> key


cdef class Scorer:
    """Adds up the weights of a trained `Rescorer`. Threads may share it."""

    def __cinit__(self, rescorer, atoms):
        self.templates, self.owner = Templates(rescorer.templates, atoms), rescorer.weights
        self.weights, self.mask = <int16_t*> data(self.owner, "i2"), len(self.owner) - 1

    cdef int score(self, const uint32_t* keys, uint32_t label) noexcept nogil:
        """What the features add to the first pass's score of an outcome with this label."""
        cdef int i, total = 0
        for i in range(self.templates.count):
            total += self.weights[slot_of(keys[i], label, self.mask)]
        return total
