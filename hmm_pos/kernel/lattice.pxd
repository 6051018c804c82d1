from libc.stdint cimport int32_t, uint16_t


cdef struct Candidate:  # one state that a word may take
    uint16_t state
    uint16_t symbol  # the state as transitions know it: with its capitalisation, if they ask
    float enter  # the terms that hold whatever comes before
    float leave  # the terms that hold whatever comes after
    int32_t left_rows[2]  # by previous state: for the word's class, and for the word
    int32_t right_rows[2]  # the same by next state
    float emission  # part of `enter`
    void* result  # the decoder's; the lattice never looks at it


cdef struct Column:  # one word
    Candidate* candidates
    int count
    Candidate* best  # written by `best_path`


cdef struct Cell:  # an entry of the sparse row that starts `column` places before it
    int32_t column
    float value


cdef struct Pair:  # a cell of the bigram table, which leads on to the pair's trigram row
    int32_t column
    float value
    int32_t row
    float backoff


cdef struct Node:  # a pair of candidates: this one, and that of the node `back`
    Candidate* candidate
    float score  # of the best path here, relative to the best at this word
    float backoff
    int32_t row
    int32_t back


cdef struct Flow:  # the forward mass along one edge
    int32_t source, target
    double mass


cdef struct Scores:
    const Cell* cells
    const Pair* pairs
    const int32_t* pair_offsets  # by symbol


cdef class Transitions:
    cdef object owners
    cdef Scores scores
    cdef const float* symbol_scores
    cdef const float* symbol_backoffs
    cdef Candidate boundary
    cdef bint has_end


cdef class Lattice:
    cdef Transitions transitions
    cdef Node* nodes
    cdef int32_t* levels  # level i has nodes levels[i]:levels[i + 1]; level 0 is the start
    cdef double* masses
    cdef Flow* flows
    cdef Py_ssize_t node_capacity, level_capacity, mass_capacity, flow_capacity, n_levels

    cdef int build(self, const Column* columns, Py_ssize_t n, float beam) except -1 nogil
    cdef int best_path(self, Column* columns, Py_ssize_t n, float beam) except -1 nogil
    cdef bint has_best_path(self, const Column* columns, Py_ssize_t n) noexcept
    cdef double sum_paths(self) except? -1
    cdef list edges(self, Py_ssize_t level)
    cdef tuple terms(self, const Candidate* first, const Candidate* second, const Candidate* third)
