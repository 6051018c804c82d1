"""The loops of the guesser's training that NumPy cannot vectorise."""

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport expf, fabsf, sqrtf
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memset

from hmm_pos._native.hashing cimport mix
from hmm_pos._native.memory cimport data
from hmm_pos._native.signals cimport check_signals
from hmm_pos.text.spelling cimport Spelling, spell_str
from hmm_pos.unknown.features cimport MAX_FEATURES
from hmm_pos.unknown.guesser cimport Guesser, Guesses, Outputs, add_row, interleaved, total_scores

from hmm_pos._util.arrays import Array

cdef float SMALL_GRADIENT = 0.004  # updates below this are skipped
cdef float GUESS_DEPTH = 14  # states more than this many natural logs below the best are left out
cdef int NEVER_DROPPED = 2  # the first features, which every word has: the bias and the casing


def guess_all(guesser: Guesser, words: list[str]) -> Array:
    """The guesser's probability of each state, in a row for each word."""
    rows = np.zeros((len(words), guesser.n_states), "f4")
    cdef float* row = <float*> data(rows, "f4")
    cdef Guesses out = Guesses(guesser)
    cdef Spelling spelling
    cdef int i
    for word in words:
        PyErr_CheckSignals()
        spell_str(word, &spelling)
        for i in range(guesser.guess(out, &spelling, False, True, GUESS_DEPTH)):
            row[out.choices[i].state] = out.choices[i].mass
        row += guesser.n_states
    return rows


def fit_softmax(
    examples: tuple[Array, Array], targets: tuple[Array, Array, Array], rows: tuple[Array, Array],
    links: Array, int n_states, int width, order: Array, float rate, float l2, float dropout,
) -> Array:
    """Softmax regression by AdaGrad, visiting the examples in `order`. Returns the weights.

    Three ragged tables, each led by its start offsets, give the problem: `examples` has each
    example's feature ids, `targets` its outputs and their shares, and `rows` the outputs for
    which each feature has a weight.
    """
    cdef const int64_t* example_start = <int64_t*> data(examples[0], "i8")
    cdef const int64_t* feature = <int64_t*> data(examples[1], "i8")
    cdef const int64_t* target_start = <int64_t*> data(targets[0], "i8")
    cdef const int64_t* target = <int64_t*> data(targets[1], "i8")
    cdef const double* share = <double*> data(targets[2], "f8")
    cdef const int64_t* row_start = <int64_t*> data(rows[0], "i8")
    cdef const uint16_t* column = <uint16_t*> data(rows[1], "u2")
    cdef const int64_t* visit = <int64_t*> data(order, "i8")
    cdef const uint16_t* link = <uint16_t*> data(links, "u2")
    spread = interleaved(links)
    cdef Outputs outputs = Outputs(n_states, width, len(links), <uint16_t*> data(spread, "u2"))
    weights, squares = np.zeros(len(rows[1]), "f4"), np.full(len(rows[1]), 0.3, "f4")
    gradients, movers = np.empty(width, "f4"), np.empty(width, "i4")
    cdef float* weight = <float*> data(weights, "f4")
    cdef float* square = <float*> data(squares, "f4")
    cdef float* gradient = <float*> data(gradients, "f4")
    cdef int32_t* mover = <int32_t*> data(movers, "i4")
    cdef int64_t starts[MAX_FEATURES]
    cdef int sizes[MAX_FEATURES]
    cdef Py_ssize_t step, example, i, j, at, n_active, n_movers, steps = len(order)
    cdef float best, total
    cdef long long done = 0
    with nogil:
        for step in range(steps):
            example = visit[step]
            n_active = 0
            for i in range(example_start[example], example_start[example + 1]):
                starts[n_active] = row_start[feature[i]]
                sizes[n_active] = row_start[feature[i] + 1] - starts[n_active]
                n_active += (
                    i < example_start[example] + NEVER_DROPPED
                    or (mix(step, i) & 0xFFFF) >= dropout * 0x10000
                )
            check_signals(&done, n_active * width)
            memset(gradient, 0, width * sizeof(float))
            for i in range(n_active):
                add_row(gradient, &outputs, column + starts[i], weight + starts[i], sizes[i])
            best, total = total_scores(gradient, &outputs), 0
            for j in range(n_states):
                gradient[j] = expf(gradient[j] - best) if gradient[j] > best - 8 else 0
                total += gradient[j]
            for j in range(n_states):
                gradient[j] /= total
            for i in range(target_start[example], target_start[example + 1]):
                gradient[target[i]] -= share[i]
            memset(gradient + n_states, 0, (width - n_states) * sizeof(float))
            for i in range(outputs.n_links):
                gradient[link[2 * i + 1]] += gradient[link[2 * i]]
            n_movers = 0
            for j in range(width):
                mover[n_movers] = j
                n_movers += fabsf(gradient[j]) > SMALL_GRADIENT
            for i in range(n_active):
                if sizes[i] == width:
                    for j in range(n_movers):
                        at = starts[i] + mover[j]
                        descend(weight + at, square + at, gradient[mover[j]], rate, l2)
                else:
                    for at in range(starts[i], starts[i] + sizes[i]):
                        descend(weight + at, square + at, gradient[column[at]], rate, l2)
    return weights


cdef inline void descend(
    float* weight, float* square, float gradient, float rate, float l2
) noexcept nogil:
    gradient += l2 * weight[0]
    square[0] += gradient * gradient
    weight[0] -= rate * gradient / sqrtf(square[0])
