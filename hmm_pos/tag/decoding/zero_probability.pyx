"""A strict model refuses a sentence whose probability is 0, and says where its last path ends."""

from reprlib import repr as brief

from hmm_pos.tag.emissions.word_cache cimport entry_of, entry_text
from hmm_pos.tag.lattice cimport Candidate, column_at, edge_score
from hmm_pos._native.utf8 cimport decoded
from hmm_pos.tag.emissions.word_tables cimport COUNTED, KNOWN


class ImpossibleSentenceError(ValueError):
    """A strict model gives every tag sequence of a sentence a probability of 0.

    The message names the word at which the last possible path ends, and what to check.
    """


cdef int require_possible(
    EdgeTables transitions, const Column* columns, const Py_ssize_t* ends, Py_ssize_t n
) except -1 with gil:
    """Check the `n` sentences that stop at `ends`, under first-order transitions."""
    cdef Py_ssize_t i, start = 0
    for i in range(n):
        if ends[i] > start:
            require_path(transitions, columns + start, ends[i] - start)
        start = ends[i]
    return 0


cdef int require_path(EdgeTables transitions, const Column* columns, Py_ssize_t n) except -1:
    cdef const Candidate* before = &transitions.boundary
    cdef const Column* column
    cdef Py_ssize_t i, j, k
    cdef list sources, reached = [0]  # the candidates of a word that some path comes to
    for i in range(n + transitions.has_end):
        column, sources, reached = column_at(transitions, columns, n, i), reached, []
        for j in range(column.count):
            for k in sources:
                if is_possible(edge_score(
                    &transitions.scores, &transitions.boundary, &before[k], &column.candidates[j]
                )):
                    reached.append(j)
                    break
        if not reached or (i < n and not entry_of(column).traits & (KNOWN | COUNTED)):
            raise impossible_sentence_error(columns, n, i)
        before = column.candidates
    return 0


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
