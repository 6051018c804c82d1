"""A strict model refuses a sentence whose probability is 0, and says where its last path ends."""

from reprlib import repr as brief

from libc.stdlib cimport free

from hmm_pos._native.memory cimport allocate
from hmm_pos.tag.emissions.word_cache cimport entry_of, entry_text
from hmm_pos.tag.lattice cimport Candidate, Scores, column_at, pair_of, pair_score
from hmm_pos._native.utf8 cimport decoded
from hmm_pos.tag.emissions.word_tables cimport COUNTED, KNOWN


class ImpossibleSentenceError(ValueError):
    """The model gives every tag sequence of a sentence a probability of 0."""


cdef int require_possible(
    EdgeTables transitions, const Column* columns, const Py_ssize_t* ends, Py_ssize_t n
) except -1 nogil:
    """Check the `n` sentences that stop at `ends`, under first-order transitions."""
    cdef Py_ssize_t i, place, start = 0, size = 2 * transitions.n_symbols
    cdef const Candidate** scratch = <const Candidate**> allocate(size, sizeof(void*))
    try:
        for i in range(n):
            place = dead_end(transitions, columns + start, ends[i] - start, scratch)
            if place >= 0 and ends[i] > start:
                with gil:
                    raise impossible_sentence_error(columns + start, ends[i] - start, place)
            start = ends[i]
    finally:
        free(scratch)
    return 0


cdef Py_ssize_t dead_end(
    EdgeTables transitions, const Column* columns, Py_ssize_t n, const Candidate** scratch
) noexcept nogil:
    """The first column that no path reaches, or -1. `scratch` holds two columns of candidates."""
    cdef const Scores* scores = &transitions.scores
    cdef const Candidate** reached = scratch
    cdef const Candidate** reached_before = scratch + transitions.n_symbols
    cdef const Candidate* previous
    cdef const Candidate* candidate
    cdef const Column* column
    cdef Py_ssize_t i
    cdef int j, k, before, count = 1
    reached[0] = &transitions.boundary
    for i in range(n + transitions.has_end):
        column, before, count = column_at(transitions, columns, n, i), count, 0
        reached, reached_before = reached_before, reached
        for j in range(min(column.count, transitions.n_symbols)):
            candidate = &column.candidates[j]
            for k in range(before):
                previous = reached_before[k]
                if is_possible(
                    pair_score(scores, pair_of(scores, previous, candidate), previous, candidate)
                ):
                    reached[count] = candidate
                    count += 1
                    break
        if count == 0 or (i < n and not entry_of(column).traits & (KNOWN | COUNTED)):
            return i
    return -1


cdef object impossible_sentence_error(const Column* columns, Py_ssize_t n, Py_ssize_t place):
    words = [brief(decoded(entry_text(entry_of(&columns[i]))))
             for i in range(max(place - 1, 0), min(place + 1, n))]
    word, fix = words[len(words) - 1], "check the order of the words, and the zeros in the tables"
    if place == n:
        cause = f"no tag that its last word, {word}, can have there may end a sentence"
    elif not entry_of(&columns[place]).traits & (KNOWN | COUNTED):
        cause = f"no tag emits {word}, its word {place + 1:,}"
        fix = "check the word's spelling and case, or add it to the emissions"
    else:
        cause = f"no tag allowed for {word}, its word {place + 1:,}, can " + (
            f"emit it after {words[0]}" if place else "emit it at the start"
        )
    start = " ".join([decoded(entry_text(entry_of(&columns[i])))[:20] for i in range(min(n, 8))])
    return ImpossibleSentenceError(
        f"the sentence has probability 0: {cause}; {fix} (the sentence starts {start!r})"
    )
