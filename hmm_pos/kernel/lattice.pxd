from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t


cdef struct Candidate:  # one state that a word may take
    uint16_t state
    uint16_t symbol  # the state as transitions know it: with its capitalisation, if they ask
    float enter  # the terms that hold whatever comes before
    float leave  # the terms that hold whatever comes after
    uint32_t own  # where the word's two context rows start
    uint16_t shared  # the context of its class
    uint8_t left_length, right_length  # of its own rows
    uint32_t id  # its number in the cache; the lattice never looks at it


cdef struct Column:  # one word
    Candidate* candidates
    int count
    Candidate* best  # written by the search


cdef struct Cell:  # an entry of the sparse row that starts `column` places before it
    int32_t column
    float value


cdef struct Pair:  # a cell of the bigram table, which leads on to the pair's trigram row
    int32_t column
    float value
    int32_t row
    float backoff


cdef struct Scores:
    const Cell* cells
    const Pair* pairs  # pairs[-1] is all zeros, and stands for every unseen pair
    const int32_t* pair_offsets  # by symbol
    # A context is two rows of bytes, by previous state and by next state, in units of `step`. A
    # class's rows are each `width` long, and its last column is for all further states. A word's
    # rows stop after their last entry, with a 0 that stands for the rest.
    const uint8_t* contexts
    uint32_t width
    float step


cdef struct Context:
    uint32_t start
    uint8_t left_length, right_length
    uint8_t left_backoff, right_backoff  # negated, in the same units as the rows


cdef class Transitions:
    cdef const Context* contexts
    cdef object owners
    cdef Scores scores
    cdef const float* symbol_scores
    cdef const float* symbol_backoffs
    cdef Candidate boundary
    cdef Column end  # the column after each sentence, if `has_end`
    cdef bint has_end


cdef union Bits:
    float real
    int32_t integer


cdef inline float entry(const Scores* scores, int32_t row, int column) noexcept nogil:
    """A row's entry, or 0. Hits are unpredictable, so this masks instead of branching."""
    cdef const Cell* cell = &scores.cells[row + column]
    cdef Bits bits
    bits.real = cell.value
    bits.integer &= -<int32_t> (cell.column == column)
    return bits.real


cdef inline const Pair* pair_of(
    const Scores* scores, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    cdef Py_ssize_t at = scores.pair_offsets[previous.symbol] + candidate.symbol
    return &scores.pairs[at | -<Py_ssize_t> (scores.pairs[at].column != candidate.symbol)]


cdef inline float pair_score(
    const Scores* scores, const Pair* pair, const Candidate* previous, const Candidate* candidate
) noexcept nogil:
    """The part of an edge's score that does not depend on the state two words back."""
    cdef size_t before = min(previous.state, scores.width - 1)
    cdef size_t after = min(candidate.state, scores.width - 1)
    cdef const uint8_t* rows = scores.contexts
    cdef int steps = (
        rows[<size_t> candidate.shared * 2 * scores.width + before]
        + rows[(<size_t> previous.shared * 2 + 1) * scores.width + after]
        + rows[candidate.own + min(before, <size_t> candidate.left_length)]
        + rows[<size_t> previous.own + previous.left_length + 1
               + min(after, <size_t> previous.right_length)]
    )
    return (previous.leave + candidate.enter + pair.value) + scores.step * steps


cdef inline float trigram_score(
    const Scores* scores, const Pair* history, const Candidate* candidate
) noexcept nogil:
    """The rest of it, given the pair of states before."""
    return history.backoff + entry(scores, history.row, candidate.symbol)


cdef inline float edge_score(
    const Scores* scores, const Candidate* first, const Candidate* second, const Candidate* third
) noexcept nogil:
    return (
        pair_score(scores, pair_of(scores, second, third), second, third)
        + trigram_score(scores, pair_of(scores, first, second), third)
    )


cdef inline const Column* column_at(
    Transitions transitions, const Column* columns, Py_ssize_t n, Py_ssize_t i
) noexcept nogil:
    """A sentence's column, or the boundary's on either side of it."""
    return &columns[i] if 0 <= i < n else &transitions.end
