"""One thread's search of one HMM: Viterbi, and then again with a rescorer's score deltas.

A delta is one more term in a candidate's score. So the tags, their probabilities and the n best
sequences all remain views of one lattice.
"""

from libc.string cimport memcpy

from hmm_pos._native.scratch cimport grow
from hmm_pos.tag.decoding.max_marginals cimport AmbiguousWord
from hmm_pos.tag.decoding.transition_rows cimport history_size
from hmm_pos.tag.emissions.word_cache cimport WordEntry, candidates_of, entry_of

# A rival may win without making up its whole deficit, if its neighbours' rivals gain too.
cdef float SHARE_TO_REOPEN = 0.25


cdef class RescoringSearch(MaxMarginals):
    """A worker has one for tags, and one for morphology."""

    def __init__(self, lookup: CandidateLookup, float beam):
        self.lookup, self.viterbi = lookup, Viterbi(lookup.words.transitions, beam)

    cdef int apply_deltas(self) except -1 nogil:
        """Give each ambiguous word a copy of its entry, with the deltas' changes added."""
        cdef Py_ssize_t i, j, size = 0
        cdef Column* column
        cdef Candidate* copies
        for i in range(self.n_ambiguous):
            size += entry_size(&self.columns[self.ambiguous[i].position])
        grow(self, &self.entries, size)
        cdef char* space = self.entries
        for i in range(self.n_ambiguous):
            word = &self.ambiguous[i]
            column = &self.columns[word.position]
            copies = candidates_of(<WordEntry*> memcpy(space, entry_of(column), entry_size(column)))
            space += entry_size(column)
            column.best, column.candidates = copies + (column.best - column.candidates), copies
            for j in range(word.first, word.first + word.count):
                copies[self.choices[j].index].enter += self.deltas[j].change
        return 0

    cdef int search_again(self) except -1 nogil:
        """Set `best` anew in each cluster of ambiguous words where the deltas favour some rival.

        The words of a cluster are near enough to share an n-gram. The other words that share one
        with it stay as they are, so no cluster affects another.
        """
        cdef Py_ssize_t first = 0, last, i, start, end, n_words = 0, n_clusters = 0, n_placed = 0
        cdef const AmbiguousWord* words = self.ambiguous
        cdef Column* columns = self.columns
        cdef bint is_open
        cdef int reach = history_size(self.viterbi.rows)
        grow(self, &self.ends, self.n_ambiguous * sizeof(Py_ssize_t))
        grow(self, &self.places, self.n_ambiguous * sizeof(Place))
        grow(self, &self.candidates, self.n_choices * sizeof(Candidate))
        grow(self, &self.narrowed, 5 * self.n_ambiguous * sizeof(Column))
        while first < self.n_ambiguous:
            last, end, is_open = first, words[first].end, False
            while last < self.n_ambiguous and words[last].position < end:
                is_open |= favours_rival(self, &words[last])
                end = min(words[last].position + reach + 1, words[first].end)
                last += 1
            if is_open:
                start = max(words[first].position - reach, words[first].start)
                for i in range(start, end):
                    self.narrowed[n_words + i - start] = Column(columns[i].best, 1, NULL)
                for i in range(first, last):
                    self.places[n_placed] = Place(i, n_words + words[i].position - start)
                    self.narrowed[self.places[n_placed].column] = rescored(self, &words[i])
                    n_placed += 1
                n_words += end - start
                self.ends[n_clusters] = n_words
                n_clusters += 1
            first = last
        self.viterbi.best_paths(self.narrowed, self.ends, n_clusters)
        cdef Column* column
        for i in range(n_placed):
            column = &columns[words[self.places[i].word].position]
            first = self.narrowed[self.places[i].column].best - self.candidates
            column.best = column.candidates + self.choices[first].index
        return 0


cdef inline size_t entry_size(const Column* column) noexcept nogil:
    return sizeof(WordEntry) + column.count * sizeof(Candidate)


cdef inline Column rescored(RescoringSearch self, const AmbiguousWord* word) noexcept nogil:
    """A column of a word's choices alone, with their deltas added."""
    cdef Py_ssize_t i
    for i in range(word.first, word.first + word.count):
        self.candidates[i] = self.columns[word.position].candidates[self.choices[i].index]
        self.candidates[i].enter += self.deltas[i].change
        self.candidates[i].enter += self.deltas[i].support
    return Column(self.candidates + word.first, word.count, NULL)


cdef inline bint favours_rival(RescoringSearch self, const AmbiguousWord* word) noexcept nogil:
    cdef Py_ssize_t i
    cdef float gain, to_beat = self.deltas[word.first].change + self.deltas[word.first].support
    for i in range(word.first + 1, word.first + word.count):
        gain = self.deltas[i].change + self.deltas[i].support - to_beat
        if gain > -SHARE_TO_REOPEN * self.choices[i].prior:
            return True
    return False
