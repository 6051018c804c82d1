from libc.stdint cimport int32_t, uint16_t

from hmm_pos._native.hashing cimport Index
from hmm_pos.text.spelling cimport Spelling
from hmm_pos.unknown.features cimport SpellingFeatures


cdef struct Guess:
    int state
    float mass  # how often the word would be expected with this state in the corpus


cdef struct Outputs:
    int n_states  # the first outputs are the states that can be guessed
    int width  # the number of outputs; the others are parts that several states share
    int n_links
    const uint16_t* links  # (state output, part output) pairs, in the order of `interleaved`


cdef inline void add_row(
    float* scores, const Outputs* outputs, const uint16_t* columns, const float* weights, int size
) noexcept nogil:
    cdef int i
    if size == outputs.width:  # a full row needs no columns, and the compiler vectorises it
        for i in range(size):
            scores[i] += weights[i]
    else:
        for i in range(size):
            scores[columns[i]] += weights[i]


cdef inline float total_scores(float* scores, const Outputs* outputs) noexcept nogil:
    """Add each part's score, at half weight, to its states; return the best state's."""
    cdef Py_ssize_t i
    cdef const uint16_t* links = outputs.links
    cdef float best, second, third, half = 0.5
    for i in range(outputs.n_links):
        scores[links[2 * i]] += half * scores[links[2 * i + 1]]
    # Three running maxima, because one would wait on itself at every step.
    best = second = third = scores[outputs.n_states - 1]
    for i in range(0, outputs.n_states - 2, 3):
        best = scores[i] if scores[i] > best else best
        second = scores[i + 1] if scores[i + 1] > second else second
        third = scores[i + 2] if scores[i + 2] > third else third
    return max(best, second, third, scores[max(outputs.n_states - 2, 0)])


cdef object interleaved(links)


cdef class Guesses:
    cdef object owners
    cdef float* scores
    cdef Guess* choices


cdef class Guesser:
    cdef object owners
    cdef SpellingFeatures features
    cdef Index index
    cdef Outputs outputs
    cdef const uint16_t* columns
    cdef const float* weights
    cdef const float* full_rows
    cdef const uint16_t* states
    cdef const float* unknown_bias
    cdef float unknown_mass, known_smoothing, min_ratio
    cdef int max_candidates, n_states

    cdef int guess(
        self, Guesses out, const Spelling* word, bint caseless, bint known, float depth
    ) noexcept nogil
    cdef int choose(
        self, Guesses out, const Spelling* word, bint caseless,
        const int32_t* seen, const float* counts, int n,
    ) noexcept nogil
