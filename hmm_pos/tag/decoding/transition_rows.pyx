"""The lattice's edge scores, four at a time, from rows of transitions that are cached as needed.

With few symbols, a row has the bigram and trigram terms after two symbols. With many, such rows
would crowd the processor's cache. A row then has only the bigram terms after one symbol, and the
trigram terms are looked up apart.
"""

from libc.stdlib cimport free

from hmm_pos._native.memory cimport allocate, arena_alloc, arena_free, in_odd_lines
from hmm_pos.tag.lattice cimport pair_of, pair_score, trigram_entry


cdef class TransitionRows:
    """One thread's rows."""

    def __cinit__(self, EdgeTables transitions not None):
        self.transitions, self.has_few_symbols = transitions, transitions.n_symbols <= DENSE
        if self.has_few_symbols:
            self.trigram_rows = <float**> allocate(DENSE * (DENSE + 1), sizeof(float*))
        else:
            self.bigram_rows = <Bigram**> allocate(COMMON_SYMBOLS, sizeof(Bigram*))

    def __dealloc__(self):
        arena_free(&self.arena)
        free(self.trigram_rows)
        free(self.bigram_rows)


cdef float* cache_trigram_row(TransitionRows self, int first, int second) except NULL nogil:
    """Store the bigram and trigram terms of each symbol after these two."""
    cdef const Scores* scores = &self.transitions.scores
    cdef const Pair* history = pair_at(scores, first, second)
    cdef float** row = &self.trigram_rows[DENSE * (DENSE if history < scores.pairs else first) + second]
    cdef int i, width = self.transitions.n_symbols
    cdef float trigram
    if row[0] == NULL:
        row[0] = <float*> arena_alloc(&self.arena, in_odd_lines(width * sizeof(float)))
        for i in range(width):
            trigram = history.backoff + trigram_entry(scores, history.row, i)
            row[0][i] = pair_at(scores, second, i).value + trigram
    self.trigram_rows[DENSE * first + second] = row[0]
    return row[0]


cdef const Bigram* cache_bigram_row(TransitionRows self, int first) except NULL nogil:
    cdef const Scores* scores = &self.transitions.scores
    cdef int i, width = min(self.transitions.n_symbols, <Py_ssize_t> COMMON_SYMBOLS)
    cdef Bigram* row = <Bigram*> arena_alloc(&self.arena, in_odd_lines(width * sizeof(Bigram)))
    cdef const Pair* pair
    for i in range(width):
        pair = pair_at(scores, first, i)
        row[i] = Bigram(pair.value, pair - scores.pairs if pair.row or pair.backoff else -1)
    self.bigram_rows[first] = row
    return row


cdef void sparse_edge_scores(
    const Scores* scores, const Pair* history, const Candidate* previous, const Candidate* candidates,
    size_t count, float* out,
) noexcept nogil:
    """The scores of edges whose symbols are too rare to be in a cached row."""
    cdef size_t i
    for i in range(count):
        out[i] = pair_score(scores, pair_of(scores, previous, &candidates[i]), previous, &candidates[i])
        out[i] += trigram_score(scores, history, &candidates[i])
