# In the functions here, `layout` repeats `TransitionRows.layout`, as a constant once inlined.

from hmm_pos._native.memory cimport Arena
from hmm_pos._native.simd cimport Quad, quad_add, quad_of, quad_scaled
from hmm_pos.tag.lattice cimport DENSE, Candidate, EdgeTables, Pair, Scores, context_of, pair_at, rows_of

cdef enum Layout:  # of the cached rows; the top of transition_rows.pyx explains each
    FEW_SYMBOLS, MANY_SYMBOLS, BIGRAM_ROWS


cdef struct History:  # the end of a path, and the transitions after it
    const Candidate* previous  # the last
    const float* row  # all the terms of each transition, unless there are MANY_SYMBOLS
    const Pair* pair  # with MANY_SYMBOLS


cdef class TransitionRows:
    cdef EdgeTables transitions
    cdef Layout layout
    cdef Arena arena
    cdef float** rows  # by the symbols of the history; unseen pairs go by the second


cdef float* cache_row(TransitionRows self, int first, int second) except NULL nogil
cdef void sparse_edge_scores(
    const Scores* scores, const Pair* history, const Candidate* previous, const Candidate* candidates,
    size_t count, float* out,
) noexcept nogil


cdef inline int history_size(TransitionRows self) noexcept nogil:
    """How many words before a word the search tells apart."""
    return 1 if self.layout == BIGRAM_ROWS else 2


cdef inline int find_history(
    TransitionRows self, int symbol, const Candidate* previous, Layout layout, History* out
) except -1 nogil:
    out.previous = previous
    if layout == MANY_SYMBOLS:
        out.pair = pair_at(&self.transitions.scores, symbol, previous.symbol)
        return 0
    symbol *= layout == FEW_SYMBOLS
    out.row = self.rows[DENSE * <size_t> symbol + previous.symbol]
    if out.row == NULL:
        out.row = cache_row(self, symbol, previous.symbol)
    return 0


cdef inline Quad edge_scores(
    TransitionRows self, const History* history, Layout layout,
    const Candidate* a, int count, size_t second, size_t third, size_t fourth, float scale,
) noexcept nogil:
    """The scores of the edges to four candidates, of which the first `count` are needed.

    This is the lattice's `edge_score`, four at a time, with the transitions from cached rows.
    """
    cdef const Candidate* b = a + second
    cdef const Candidate* c = a + third
    cdef const Candidate* d = a + fourth
    cdef const Scores* scores = &self.transitions.scores
    cdef const Candidate* previous = history.previous
    cdef float leave = context_of(scores, previous).leave
    cdef float sparse[4]
    if layout == MANY_SYMBOLS:
        sparse_edge_scores(scores, history.pair, previous, a, fourth + 1, sparse)
        return quad_of(sparse[0], sparse[second], sparse[third], sparse[fourth])
    return quad_add(
        quad_add(quad_of(leave, leave, leave, leave), quad_of(
            a.enter + history.row[a.symbol],
            b.enter + history.row[b.symbol] if count > 1 else 0,
            c.enter + history.row[c.symbol] if count > 2 else 0,
            d.enter + history.row[d.symbol] if count > 2 else 0,
        )),
        quad_scaled(
            context_steps(scores, previous, a, layout),
            context_steps(scores, previous, b, layout) if count > 1 else 0,
            context_steps(scores, previous, c, layout) if count > 2 else 0,
            context_steps(scores, previous, d, layout) if count > 2 else 0,
            scale,
        ),
    )


cdef inline int context_steps(
    const Scores* scores, const Candidate* previous, const Candidate* candidate, Layout layout
) noexcept nogil:
    cdef size_t before = previous.state, after = candidate.state
    if layout != FEW_SYMBOLS:
        before, after = min(before, <size_t> DENSE - 1), min(after, <size_t> DENSE - 1)
    return (
        rows_of(context_of(scores, candidate))[2 * before]
        + rows_of(context_of(scores, previous))[2 * after + 1]
    )
