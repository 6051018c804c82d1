"""The words that Viterbi was in doubt about, and the candidates that nearly won.

A candidate's *max-marginal* is the score of the best path through it. Viterbi has the forward half
of that, and notes each step that it takes as an `Arc`. One pass back over the arcs adds the other
half. This costs a fraction of forward-backward, since it looks up no score and takes no logarithm.
A candidate whose paths all left the beam has no max-marginal, and is never a rival.
"""

from libc.math cimport INFINITY
from libc.stdlib cimport free

from hmm_pos._native.memory cimport reserve
from hmm_pos._native.simd cimport quad_add, quad_load, quad_max, quad_prune, quad_store


cdef class Rivals:
    """Scratch space for one thread. `Viterbi.best_paths` fills it."""

    def __dealloc__(self):
        free(self.doubts)
        free(self.choices)
        free(self.arcs)
        free(self.backward)
        free(self.max_marginals)

    cdef int backward_pass(self, Py_ssize_t n_blocks, Py_ssize_t n_candidates) except -1 nogil:
        """Turn the arcs into `max_marginals`. Only those of one word can be compared."""
        n_candidates += 3  # so that four can be read from the last one on
        reserve(<void**> &self.backward, &self.backward_capacity, 4 * n_blocks, sizeof(float))
        reserve(<void**> &self.max_marginals, &self.marginal_capacity, n_candidates, sizeof(float))
        cdef float* backward = self.backward
        cdef float* max_marginals = self.max_marginals
        cdef const Arc* arc
        cdef Py_ssize_t i
        cdef float best
        for i in range(4 * n_blocks):
            backward[i] = -INFINITY
        for i in range(n_candidates):
            max_marginals[i] = -INFINITY
        backward[0] = 0  # nothing follows the end of a stretch
        for i in range(self.n_arcs - 1, -1, -1):
            arc = &self.arcs[i]
            best = quad_max(
                quad_add(quad_load(arc.scores), quad_load(backward + 4 * arc.target)), 4, -INFINITY
            )
            backward[arc.source] = max(backward[arc.source], best - arc.forward)
            max_marginals[arc.candidate] = max(max_marginals[arc.candidate], best)
        self.n_arcs = 0
        return 0

    cdef int add_doubts(
        self, const Column* columns, Py_ssize_t start, Py_ssize_t end, const float* max_marginals
    ) except -1 nogil:
        """Add the doubts of one sentence, given the max-marginals from its first word's on."""
        cdef Py_ssize_t word, count, best
        cdef float first[4]
        cdef int close
        for word in range(start, end):
            # Most words are passed over by a look at their first four candidates together.
            count, best = columns[word].count, columns[word].best - columns[word].candidates
            quad_store(first, quad_load(max_marginals))
            close = quad_prune(first, max_marginals[best], -self.margin) & ((1 << min(count, 4)) - 1)
            if (close & (close - 1) != 0) | (count > 4):
                add_doubt(self, Doubt(word, self.n_choices, count, start, end, Choice(0, 0)), best, max_marginals)
            max_marginals += count
        return 0


cdef inline int add_doubt(
    Rivals self, Doubt doubt, Py_ssize_t best, const float* max_marginals
) except -1 nogil:
    """Add a word if it has rivals. Until they are known, `doubt.count` counts its candidates."""
    reserve(<void**> &self.choices, &self.choice_capacity, doubt.first + doubt.count + 1, sizeof(Choice))
    reserve(<void**> &self.doubts, &self.doubt_capacity, self.n_doubts + 1, sizeof(Doubt))
    cdef Choice* choices = self.choices + doubt.first
    cdef Py_ssize_t i, count = 1
    cdef float prior
    choices[0] = Choice(best, 0)
    for i in range(doubt.count):
        prior = max_marginals[i] - max_marginals[best]
        choices[count] = Choice(i, min(prior, 0))
        count += (prior > -self.margin) & (i != best)
    doubt.count = min(count, <Py_ssize_t> MOST_CHOICES)
    doubt.rival = choices[1]
    for i in range(2, doubt.count):
        doubt.rival = choices[i] if choices[i].prior > doubt.rival.prior else doubt.rival
    self.doubts[self.n_doubts] = doubt
    self.n_doubts += count > 1
    self.n_choices += doubt.count * (count > 1)
    return 0
