"""The lattice's edge scores, four at a time, from rows of transitions that are cached as needed.

There are three layouts:

- FEW_SYMBOLS: a row has the bigram and trigram terms after two symbols.
- MANY_SYMBOLS: such rows would crowd the processor's cache, so each term is looked up apart.
- BIGRAM_ROWS: the model has no trigrams, so a row after one symbol has all the terms.
"""

from libc.stdlib cimport free

from hmm_pos._native.memory cimport allocate, arena_alloc, arena_free, in_odd_lines
from hmm_pos.tag.lattice cimport pair_of, pair_score, trigram_entry, trigram_score

cdef int MOST_BIGRAM_ROWS = 4096  # all of them would take 64 MB


cdef class TransitionRows:
    """One thread's rows."""

    def __cinit__(self, transitions: EdgeTables):
        self.transitions = transitions
        if transitions.first_order and transitions.n_symbols <= MOST_BIGRAM_ROWS:
            self.layout = BIGRAM_ROWS
            self.rows = <float**> allocate(transitions.n_symbols, sizeof(float*))
        elif transitions.n_symbols <= DENSE:
            self.layout = FEW_SYMBOLS
            self.rows = <float**> allocate(DENSE * (DENSE + 1), sizeof(float*))
        else:
            self.layout = MANY_SYMBOLS

    def __dealloc__(self) -> None:
        arena_free(&self.arena)
        free(self.rows)


cdef float* cache_row(TransitionRows self, int first, int second) except NULL nogil:
    """Store the bigram and trigram terms of each symbol after these two."""
    cdef const Scores* scores = &self.transitions.scores
    cdef const Pair* history = pair_at(scores, first, second)
    cdef bint is_unseen = self.layout == FEW_SYMBOLS and history < scores.pairs
    cdef float** row = &self.rows[DENSE * (DENSE if is_unseen else first) + second]
    cdef int i, width = self.transitions.n_symbols
    cdef float trigram
    if row[0] == NULL:
        row[0] = <float*> arena_alloc(&self.arena, in_odd_lines(width * sizeof(float)))
        for i in range(width):
            trigram = history.backoff + trigram_entry(scores, history.row, i)
            row[0][i] = pair_at(scores, second, i).value + trigram
    self.rows[DENSE * first + second] = row[0]
    return row[0]


cdef void sparse_edge_scores(
    const Scores* scores, const Pair* history, const Candidate* previous, const Candidate* candidates,
    size_t count, float* out,
) noexcept nogil:
    """The scores of the edges to `count` candidates, without a cached row."""
    cdef size_t i
    for i in range(count):
        out[i] = pair_score(scores, pair_of(scores, previous, &candidates[i]), previous, &candidates[i])
        out[i] += trigram_score(scores, history, &candidates[i])
