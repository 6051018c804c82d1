"""From atoms to features, and from features to a score: the same in training and in tagging.

A feature is hashed to a *row*: a place in the array of weights. Its weight for a label lies that
many places further on, so its weights for the commonest labels are read from memory together. Rows
overlap, and features that collide share a weight. Model files depend on all of this.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from hmm_pos._native.memory cimport LINE, data, lowest_bit, prefetch
from hmm_pos._native.simd cimport ByteSums, WithAvx2, add_bytes, has_avx2, no_sums, store_sums

from hmm_pos.rescore.rescorer import Rescorer, atom_numbers

# For the stub, which would lack the members of an enum without a name.
SCALE: int
N_LABELS: int
BLOCK: int


cdef class Templates:
    """Turns a row of atoms into features. `atoms` names the row's values, in order."""

    def __cinit__(self, templates: Sequence[str], atoms: Sequence[str], Py_ssize_t n_weights):
        if len(templates) > MOST_TEMPLATES:
            raise ValueError(f"a rescorer has at most {MOST_TEMPLATES} templates")
        if not N_LABELS < n_weights < 1 << 31:
            raise ValueError("a rescorer has too few or too many weights")
        numbers = atom_numbers(templates, atoms)
        seeds = np.array([zlib.crc32(template.encode()) << 32 for template in templates], "u8")
        order = sorted(range(len(numbers)), key=lambda i: len(numbers[i]))
        plan = np.array([number for i in order for number in (i, *numbers[i])], "i4")
        sizes = np.bincount(np.array([*map(len, numbers)], "i4"), minlength=4).astype("i4")
        self.count, self.n_atoms, self.owners = len(templates), len(atoms), (seeds, plan, sizes)
        self.seeds, self.plan = <uint64_t*> data(seeds, "u8"), <int32_t*> data(plan, "i4")
        self.sizes, self.most_atoms = <int32_t*> data(sizes, "i4"), len(sizes) - 1
        self.n_rows = n_weights - N_LABELS

    cdef void features(self, const uint32_t* atoms, uint32_t* rows) noexcept nogil:
        """Write the row of one feature for each template: a hash of it and of its atoms' values."""
        cdef const int32_t* plan = hash_group(self, self.plan, 0, atoms, rows)
        cdef int size
        plan = hash_group(self, plan, 1, atoms, rows)
        plan = hash_group(self, plan, 2, atoms, rows)
        plan = hash_group(self, plan, 3, atoms, rows)
        for size in range(4, self.most_atoms + 1):
            plan = hash_group(self, plan, size, atoms, rows)


cdef inline const int32_t* hash_group(
    Templates self, const int32_t* plan, int size, const uint32_t* atoms, uint32_t* rows
) noexcept nogil:
    """Hash the templates of `size` atoms, which is mostly a constant once inlined."""
    cdef const int32_t* end = plan + self.sizes[size] * (size + 1)
    cdef const uint64_t* seeds = self.seeds
    cdef uint64_t key, n_rows = self.n_rows
    cdef int i
    while plan < end:
        key = seeds[plan[0]]
        for i in range(1, size + 1):
            key = (key + atoms[plan[i]]) * 0x9E3779B97F4A7C15ULL
        rows[plan[0]] = (key >> 32) * n_rows >> 32
        plan += size + 1
    return end


cdef class Scorer:
    """Adds up the weights of a trained `Rescorer`. Threads may share it."""

    def __cinit__(self, rescorer: Rescorer, atoms: Sequence[str]):
        self.owner, self.step = rescorer.weights, rescorer.step
        self.templates = Templates(rescorer.templates, atoms, len(self.owner))
        self.weights = <int8_t*> data(self.owner, "i1")

    cdef void expect(self, const uint32_t* rows) noexcept nogil:
        """Start to load the features' weights for the commonest labels."""
        cdef int i
        for i in range(self.templates.count):
            prefetch(self.weights + rows[i])
            prefetch(self.weights + rows[i] + LINE)

    cdef int score(self, const uint32_t* atoms, uint32_t label) noexcept nogil:
        """What the atoms' features add to the first pass's score of an outcome with this label."""
        cdef const int8_t* weights = self.weights + label
        cdef uint32_t rows[MOST_TEMPLATES]
        cdef int i, total = 0
        self.templates.features(atoms, rows)
        for i in range(self.templates.count):
            total += weights[rows[i]]
        return self.step * total

    cdef void sum_weights(self, const uint32_t* rows, uint64_t blocks, int16_t* by_label) noexcept nogil:
        """Write the sum of the features' weights, in units of `step`, for some labels.

        `blocks` has a bit for each `BLOCK` of labels that is needed.
        """
        if has_avx2():
            sum_blocks_with_avx2(self.weights, rows, self.templates.count, blocks, by_label)
        else:
            sum_blocks(self.weights, rows, self.templates.count, blocks, by_label, False)


cdef inline void sum_blocks(
    const int8_t* weights, const uint32_t* rows, int n_rows, uint64_t blocks, int16_t* by_label, bint wide
) noexcept nogil:
    cdef ByteSums sums  # `MOST_TEMPLATES` bytes cannot overflow these
    cdef Py_ssize_t i, first
    while blocks:
        first, blocks = BLOCK * lowest_bit(blocks), blocks & blocks - 1
        sums = no_sums()
        for i in range(n_rows):
            add_bytes(&sums, weights + first + rows[i], wide)
        store_sums(by_label + first, &sums, wide)


cdef WithAvx2 sum_blocks_with_avx2(
    const int8_t* weights, const uint32_t* rows, int n_rows, uint64_t blocks, int16_t* by_label
) noexcept nogil:
    sum_blocks(weights, rows, n_rows, blocks, by_label, True)
