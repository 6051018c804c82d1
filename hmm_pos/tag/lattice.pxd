from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t, uint8_t

cdef enum:
    DENSE = 256  # this many of the commonest states and symbols are looked up in dense rows


cdef struct Context:  # what a word in some state says about its neighbours' states
    float enter  # the terms that every edge into the word has, except the emission
    float leave  # the terms that every edge out of the word has


cdef struct Candidate:  # one state that a word may take
    uint32_t context  # see `context_of`
    uint16_t state
    uint16_t symbol  # the state's number in the transition tables
    float enter  # context.enter + emission
    float emission


cdef struct Column:  # one word
    Candidate* candidates
    int count
    Candidate* best  # the candidate on the best path; Viterbi sets it


cdef struct TrigramCell:  # a place in the interleaved trigram rows (see `interleave`)
    int32_t column
    float value


cdef struct Pair:  # a cell of the bigram table, which leads on to the pair's trigram row
    int32_t column
    float value
    int32_t row
    float backoff


cdef struct Scores:  # the tables that `edge_score` reads
    const TrigramCell* cells
    const Pair* pairs  # pairs[-1] is all zeros, and stands for every unseen pair
    const int32_t* pair_offsets  # by symbol
    const float* steps  # steps[n] is the score of n steps, the unit of the contexts' log ratios
    uint64_t* contexts  # the expanded contexts
    uint32_t width  # how many states have a place in a context's rows (see `rows_of`)


cdef class EdgeTables:
    cdef object owners
    cdef Scores scores
    cdef const float* symbol_scores
    cdef const float* symbol_backoffs
    cdef Candidate boundary
    cdef Column end  # the column after each sentence, if `has_end`
    cdef bint has_end
    cdef bint first_order  # there are no trigrams
    cdef Py_ssize_t n_symbols
    # Each stored context has two sparse rows: for the previous state and for the next.
    # `context_starts` is by context; the lengths and back-offs are by row.
    cdef const uint32_t* context_starts
    cdef const uint8_t* context_lengths
    cdef const uint8_t* context_backoffs
    cdef const uint8_t* context_columns
    cdef const uint8_t* context_values

    # A context is expanded when some thread first needs it, and then serves all threads.
    cdef void* context_memory
    cdef uint32_t* context_places  # by stored context and class: its `Candidate.context`, or 0
    cdef uint32_t contexts_used, contexts_room  # in the units of `Candidate.context`

    cdef uint32_t context(self, int symbol, Py_ssize_t of_class, Py_ssize_t of_word) except 0 nogil


cdef union Bits:
    float real
    int32_t integer


cdef inline float trigram_entry(const Scores* scores, int32_t row, int column) noexcept nogil:
    """A row's entry, or 0. Hits are unpredictable, so this masks instead of branching."""
    cdef const TrigramCell* cell = &scores.cells[row + column]
    cdef Bits bits
    bits.real = cell.value
    bits.integer &= -<int32_t> (cell.column == column)
    return bits.real


cdef inline Context* context_of(const Scores* scores, const Candidate* candidate) noexcept nogil:
    return <Context*> (scores.contexts + candidate.context)


cdef inline uint8_t* rows_of(const Context* context) noexcept nogil:
    """The bytes after a context: for each state, its steps as the previous and as the next state.

    The last of the `width` states stands for all further ones.
    """
    return <uint8_t*> (context + 1)


cdef inline const Pair* pair_at(const Scores* scores, int previous, int symbol) noexcept nogil:
    cdef Py_ssize_t at = <Py_ssize_t> scores.pair_offsets[previous] + symbol
    return &scores.pairs[at | -<Py_ssize_t> (scores.pairs[at].column != symbol)]


cdef inline const Pair* pair_of(
    const Scores* scores, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    return pair_at(scores, previous.symbol, candidate.symbol)


cdef inline float pair_score(
    const Scores* scores, const Pair* pair, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    """The part of an edge's score that does not depend on the state two words back."""
    cdef size_t before = min(previous.state, scores.width - 1)
    cdef size_t after = min(candidate.state, scores.width - 1)
    cdef const Context* left = context_of(scores, previous)
    cdef int steps = rows_of(context_of(scores, candidate))[2 * before] + rows_of(left)[2 * after + 1]
    return (left.leave + candidate.enter + pair.value) + scores.steps[steps]


cdef inline float trigram_score(
    const Scores* scores, const Pair* history, const Candidate* candidate
) noexcept nogil:
    """The rest of an edge's score. `history` is the pair of states before the candidate."""
    return history.backoff + trigram_entry(scores, history.row, candidate.symbol)


cdef inline float edge_score(
    const Scores* scores, const Candidate* first, const Candidate* second, const Candidate* third
) noexcept nogil:
    """The log score of `third` after `first` and `second`: transition, emission and contexts."""
    return (
        pair_score(scores, pair_of(scores, second, third), second, third)
        + trigram_score(scores, pair_of(scores, first, second), third)
    )


cdef inline const Column* column_at(
    EdgeTables transitions, const Column* columns, Py_ssize_t n, Py_ssize_t i
) noexcept nogil:
    """A sentence's column, or the boundary's on either side of it."""
    return &columns[i] if 0 <= i < n else &transitions.end


cdef inline bint is_possible(double score) noexcept nogil:
    """False for any sum that includes an impossible step (see strict.py)."""
    return score > -1e29
