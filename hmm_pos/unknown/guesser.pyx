"""A word's candidate states: its counts, if it has any, and a guess from its spelling.

Every unknown-word method is held as one sparse row of weights per feature. A guess is the
softmax of the sum of the word's rows.
"""

from typing import TYPE_CHECKING

import numpy as np

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport expf, logf
from libc.stdint cimport int64_t, uint64_t
from libc.string cimport memcpy, memset

from hmm_pos._native.hashing cimport build_index, find
from hmm_pos._native.memory cimport data, lowest_bit, prefetch
from hmm_pos._native.simd cimport WithAvx2, add_floats, has_avx2, quad_prune
from hmm_pos.text.spelling cimport spell_str
from hmm_pos.unknown.features cimport MAX_FEATURES

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

if TYPE_CHECKING:
    from hmm_pos.options import Options

# Guesses are flat, so an unknown word is pruned harder; on the dev splits that costs nothing.
cdef float UNKNOWN_PRUNING = 3
cdef float IMPOSSIBLE = 25  # so many natural logs below the best state stands for probability 0


cdef enum:
    FULL = 0xFFFF  # in the place of a row's length: it is one of `Guesser.full_rows`


cdef inline Py_ssize_t padded(Py_ssize_t width) noexcept nogil:
    return (width + 7) // 8 * 8


cdef object interleaved(links):
    """Every state's first link, then every state's second, so that no sum waits for the last."""
    ranks = np.arange(len(links)) - np.searchsorted(links[:, 0], links[:, 0])
    return links[np.argsort(ranks, kind="stable")]


cdef tuple with_full_rows(tables):
    """Each feature's span, and the rows that are long enough to be faster with their zeros."""
    lengths, width = tables["feature_lengths"].astype("i8"), padded(len(tables["unknown_bias"]))
    starts, is_full = np.cumsum(lengths) - lengths, lengths > max(width // 8, 8)
    places = width * np.arange(is_full.sum(), dtype="i8")
    cells, rows = np.repeat(is_full, lengths), np.zeros(width * len(places), "f4")
    sizes = np.repeat(lengths[is_full], lengths[is_full])
    in_order = np.flatnonzero(cells) - np.repeat(starts[is_full], lengths[is_full])
    has_every_column = sizes == len(tables["unknown_bias"])  # see `add_row`
    columns = np.where(has_every_column, in_order, tables["feature_columns"][cells])
    rows[np.repeat(places, lengths[is_full]) + columns] = tables["feature_weights"][cells]
    starts[is_full], lengths[is_full] = places, FULL
    return starts << 16 | lengths, rows


cdef inline void add_rows(
    Guesser self, const uint64_t* spans, int count, float* scores, bint wide
) noexcept nogil:
    cdef Py_ssize_t i, j, start, width = self.outputs.width
    for i in range(count):
        start = spans[i] >> 16
        if spans[i] & 0xFFFF == FULL:
            for j in range(0, width, 8):
                add_floats(scores + j, self.full_rows + start + j, wide)
        else:
            add_row(scores, &self.outputs, self.columns + start, self.weights + start, spans[i] & 0xFFFF)


cdef WithAvx2 add_rows_with_avx2(Guesser self, const uint64_t* spans, int count, float* scores) noexcept nogil:
    add_rows(self, spans, count, scores, True)


cdef class Guesses:
    """Where a guesser puts its results. Each thread has its own."""

    def __cinit__(self, guesser: Guesser):
        scores = np.zeros(padded(guesser.outputs.width), "f4")
        choices = np.zeros((guesser.n_states + guesser.outputs.n_states, 2), "i4")
        self.scores = <float*> data(scores, "f4")
        self.choices = <Guess*> data(choices, "i4")
        self.owners = scores, choices


cdef class Guesser:
    def __init__(self, tables: Tables, options: Options):
        self.features = SpellingFeatures(tables)
        spans, full_rows = with_full_rows(tables)
        self.full_rows = <float*> data(full_rows, "f4")
        slots = build_index(&self.index, tables["feature_keys"], spans)
        self.columns = <uint16_t*> data(tables["feature_columns"], "u2")
        self.weights = <float*> data(tables["feature_weights"], "f4")
        self.states = <uint16_t*> data(tables["guess_states"], "u2")
        self.unknown_bias = <float*> data(tables["unknown_bias"], "f4")
        self.outputs.n_states = len(tables["guess_states"])
        self.outputs.width = len(tables["unknown_bias"])
        links = interleaved(tables["guess_links"])
        self.outputs.n_links, self.outputs.links = len(links), <uint16_t*> data(links, "u2")
        self.unknown_mass = tables["unknown_mass"][0]
        self.known_smoothing = options.known_smoothing
        self.n_states = len(tables["class_symbols"])
        self.max_candidates = min(options.max_candidates or self.n_states, self.n_states)
        self.min_ratio = options.candidate_ratio if options.max_candidates else 0
        self.owners = dict(tables), slots, links, full_rows

    cdef int guess(
        self, Guesses out, const Spelling* word, bint caseless, bint known, float depth
    ) noexcept nogil:
        """Put the states within `depth` of the best into `choices`, with their probabilities."""
        cdef uint64_t spans[MAX_FEATURES]
        cdef int i, first, within, count = 0, n_features = self.features.extract(word, caseless, spans)
        cdef float* scores = out.scores
        cdef float best, total = 0
        # In stages, so that the features' cache misses overlap.
        for i in range(n_features):
            prefetch(&self.index.slots[spans[i] & self.index.mask])
        for i in range(n_features):
            spans[i] = find(&self.index, spans[i])
            if spans[i] & 0xFFFF == FULL:
                prefetch(self.full_rows + (spans[i] >> 16))
            else:
                prefetch(self.columns + (spans[i] >> 16))
                prefetch(self.weights + (spans[i] >> 16))
        if known:
            memset(scores, 0, self.outputs.width * sizeof(float))
        else:
            memcpy(scores, self.unknown_bias, self.outputs.width * sizeof(float))
        if has_avx2():
            add_rows_with_avx2(self, spans, n_features, scores)
        else:
            add_rows(self, spans, n_features, scores, False)
        best = total_scores(scores, &self.outputs)
        for first in range(0, self.outputs.n_states, 4):
            within = quad_prune(scores + first, best, -depth)
            within &= (1 << min(self.outputs.n_states - first, 4)) - 1
            while within:
                i, within = first + lowest_bit(within), within & within - 1
                out.choices[count] = Guess(self.states[i], scores[i])
                count += 1
        for i in range(count):
            out.choices[i].mass = expf(out.choices[i].mass)
            total += out.choices[i].mass
        for i in range(count):
            out.choices[i].mass /= total
        return count

    cdef int choose(
        self, Guesses out, const Spelling* word, bint caseless,
        const int32_t* seen, const float* counts, int n,
    ) noexcept nogil:
        """Put the candidates of a word seen with `n` states into `choices`, likeliest first."""
        cdef Guess* choices = out.choices
        cdef Guess choice
        cdef int i, j, guessed = 0, count, kept = 0
        cdef float scale = self.unknown_mass, total = 0, best = 0
        cdef float ratio = self.min_ratio if n else min(UNKNOWN_PRUNING * self.min_ratio, 1)
        if n == 0 or self.known_smoothing > 0:
            guessed = self.guess(out, word, caseless, n > 0, min(-logf(ratio), IMPOSSIBLE))
        count = guessed
        if n > 0:
            for i in range(guessed):
                choices[i].mass *= self.known_smoothing
            for j in range(n):
                i = 0
                while i < guessed and choices[i].state != seen[j]:
                    i += 1
                if i == guessed:
                    i, count = count, count + 1
                    choices[i] = Guess(seen[j], 0)
                choices[i].mass += counts[j]
                total += counts[j]
            scale = total / (total + self.known_smoothing)
        for i in range(count):
            best = max(best, choices[i].mass)
        for i in range(count):  # an insertion sort that drops the unlikely
            choice = choices[i]
            if choice.mass < best * ratio:
                continue
            choice.mass *= scale
            j = kept
            while j > 0 and choices[j - 1].mass < choice.mass:
                choices[j] = choices[j - 1]
                j -= 1
            choices[j] = choice
            kept = min(kept + 1, self.max_candidates)
        return kept

    def choose_all(
        self, words: list[str], caseless: bool, starts: Array, states: Array, counts: Array
    ) -> tuple[Array, Array, Array]:
        """The candidates of known words: how many each has, their states and their masses.

        Word `i` was seen with `states[starts[i]:starts[i + 1]]`, `counts` times.
        """
        cdef const int64_t* start = <int64_t*> data(starts, "i8")
        cdef const int32_t* state = <int32_t*> data(states, "i4")
        cdef const float* count = <float*> data(counts, "f4")
        lengths = np.empty(len(words), "i8")
        cdef int64_t* length = <int64_t*> data(lengths, "i8")
        cdef Spelling spelling
        cdef Py_ssize_t i
        cdef Guesses out = Guesses(self)
        cdef bytearray chosen = bytearray()
        for i in range(len(words)):
            PyErr_CheckSignals()
            spell_str(words[i], &spelling)
            length[i] = self.choose(
                out, &spelling, caseless,
                state + start[i], count + start[i], start[i + 1] - start[i],
            )
            chosen += (<char*> out.choices)[:length[i] * sizeof(Guess)]
        records = np.frombuffer(chosen, [("state", "i4"), ("mass", "f4")])
        return lengths, records["state"], records["mass"]
