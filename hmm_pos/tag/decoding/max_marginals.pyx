"""The words whose best candidate won narrowly, and their *rivals*, the candidates that nearly won.

A candidate's *max-marginal* is the score of the best path through it. Viterbi has the forward half
of that, and notes each step that it takes as an `Arc`. One pass back over the arcs adds the other
half. This costs a fraction of forward-backward, since it looks up no score and takes no logarithm.
A candidate whose paths all left the beam has no max-marginal, and is never a rival.
"""

from libc.math cimport INFINITY

from hmm_pos._native.scratch cimport grow
from hmm_pos._native.simd cimport quad_add, quad_load, quad_max, quad_prune, quad_store


cdef class MaxMarginals(Scratch):
    """Scratch space for one thread. `Viterbi.best_paths` fills it."""

    cdef int backward_pass(self, Py_ssize_t n_blocks, Py_ssize_t n_candidates) except -1 nogil:
        """Turn the arcs into `scores`. Only those of one word can be compared."""
        n_candidates += 3  # so that four can be read from the last one on
        grow(self, &self.backward, 4 * n_blocks * sizeof(float))
        grow(self, &self.scores, n_candidates * sizeof(float))
        cdef float* backward = self.backward
        cdef float* scores = self.scores
        cdef const Arc* arc
        cdef Py_ssize_t i
        cdef float best
        for i in range(4 * n_blocks):
            backward[i] = -INFINITY
        for i in range(n_candidates):
            scores[i] = -INFINITY
        backward[0] = 0  # nothing follows the end of a stretch
        for i in range(self.n_arcs - 1, -1, -1):
            arc = &self.arcs[i]
            best = quad_max(
                quad_add(quad_load(arc.scores), quad_load(backward + 4 * arc.target)), 4, -INFINITY
            )
            backward[arc.source] = max(backward[arc.source], best - arc.forward)
            scores[arc.candidate] = max(scores[arc.candidate], best)
        self.n_arcs = 0
        return 0

    cdef int find_ambiguous(
        self, const Column* columns, Py_ssize_t start, Py_ssize_t end, const float* scores
    ) except -1 nogil:
        """Add the ambiguous words of one sentence, given the scores from its first word's on."""
        cdef Py_ssize_t i, count, best
        cdef float first[4]
        cdef int close
        for i in range(start, end):
            # Most words are passed over by a look at their first four candidates together.
            count, best = columns[i].count, columns[i].best - columns[i].candidates
            quad_store(first, quad_load(scores))
            close = quad_prune(first, scores[best], -self.margin) & ((1 << min(count, 4)) - 1)
            if (close & (close - 1) != 0) | (count > 4):
                word = AmbiguousWord(i, self.n_choices, count, start, end, Choice(0, 0))
                add_word(self, word, best, scores)
            scores += count
        return 0


cdef inline int add_word(
    MaxMarginals self, AmbiguousWord word, Py_ssize_t best, const float* scores
) except -1 nogil:
    """Add a word if it has rivals. Until they are known, `word.count` counts its candidates."""
    grow(self, &self.choices, (word.first + word.count + 1) * sizeof(Choice))
    grow(self, &self.ambiguous, (self.n_ambiguous + 1) * sizeof(AmbiguousWord))
    cdef Choice* choices = self.choices + word.first
    cdef Py_ssize_t i, count = 1
    cdef float prior
    choices[0] = Choice(best, 0)
    for i in range(word.count):
        prior = scores[i] - scores[best]
        choices[count] = Choice(i, min(prior, 0))
        count += (prior > -self.margin) & (i != best)
    word.count = min(count, <Py_ssize_t> MOST_CHOICES)
    word.rival = choices[1]
    for i in range(2, word.count):
        word.rival = choices[i] if choices[i].prior > word.rival.prior else word.rival
    self.ambiguous[self.n_ambiguous] = word
    self.n_ambiguous += count > 1
    self.n_choices += word.count * (count > 1)
    return 0
