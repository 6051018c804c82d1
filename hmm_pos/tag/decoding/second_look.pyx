"""Puts a rescorer's verdicts into the lattice, and finds the best paths again.

A verdict is one more term in a candidate's score. So the tags, their probabilities and the n best
sequences all remain views of one lattice.
"""

from libc.stdlib cimport free
from libc.string cimport memcpy

from hmm_pos._native.memory cimport reserve
from hmm_pos.tag.decoding.rivals cimport Choice, Doubt
from hmm_pos.tag.decoding.transition_rows cimport history_size
from hmm_pos.tag.emissions.word_cache cimport WordEntry, candidates_of, entry_of
from hmm_pos.tag.lattice cimport Candidate

# A rival may win without making up its whole deficit, if its neighbours' rivals gain too.
cdef float SHARE_TO_REOPEN = 0.25


cdef class SecondLook(Rivals):
    """Scratch space for one thread. The changed columns point into it until its next use."""

    def __dealloc__(self):
        free(self.verdicts)
        free(self.notes)
        free(self.entries)
        free(self.narrowed)
        free(self.candidates)
        free(self.ends)
        free(self.places)

    cdef int reserve_verdicts(self) except -1 nogil:
        return reserve(<void**> &self.verdicts, &self.verdict_capacity, self.n_choices, sizeof(Verdict))

    cdef int apply_changes(self, Column* columns) except -1 nogil:
        """Give each doubtful word a copy of its entry, with the verdicts' changes added."""
        cdef Py_ssize_t i, j, size = 0
        cdef Column* column
        cdef Candidate* copies
        for i in range(self.n_doubts):
            size += entry_size(&columns[self.doubts[i].word])
        reserve(<void**> &self.entries, &self.entry_capacity, size, 1)
        cdef char* space = self.entries
        for i in range(self.n_doubts):
            column = &columns[self.doubts[i].word]
            copies = candidates_of(<WordEntry*> memcpy(space, entry_of(column), entry_size(column)))
            space += entry_size(column)
            column.best, column.candidates = copies + (column.best - column.candidates), copies
            for j in range(self.doubts[i].first, self.doubts[i].first + self.doubts[i].count):
                copies[self.choices[j].index].enter += self.verdicts[j].change
        return 0

    cdef int search_again(self, Viterbi viterbi, Column* columns) except -1 nogil:
        """Set `best` anew in each cluster of doubts where the verdicts favour some rival.

        The doubts of a cluster are near enough to share an n-gram. The words that share one with
        it stay as they are, so no cluster affects another.
        """
        cdef Py_ssize_t first = 0, last, i, start, end, n_words = 0, n_clusters = 0
        cdef const Doubt* doubts = self.doubts
        cdef bint is_open
        cdef int reach = history_size(viterbi.rows)
        reserve(<void**> &self.ends, &self.end_capacity, self.n_doubts, sizeof(Py_ssize_t))
        reserve(<void**> &self.places, &self.place_capacity, self.n_doubts, sizeof(Place))
        reserve(<void**> &self.candidates, &self.candidate_capacity, self.n_choices, sizeof(Candidate))
        reserve(<void**> &self.narrowed, &self.narrowed_capacity, 5 * self.n_doubts, sizeof(Column))
        cdef Candidate* spare = self.candidates
        cdef Py_ssize_t n_placed = 0
        while first < self.n_doubts:
            last, is_open = first + 1, favours_rival(self, &doubts[first])
            while last < self.n_doubts and doubts[last].word < min(doubts[last - 1].word + reach + 1, doubts[first].end):
                is_open |= favours_rival(self, &doubts[last])
                last += 1
            if is_open:
                start = max(doubts[first].word - reach, doubts[first].start)
                end = min(doubts[last - 1].word + reach + 1, doubts[first].end)
                for i in range(start, end):
                    self.narrowed[n_words + i - start] = Column(columns[i].best, 1, NULL)
                for i in range(first, last):
                    self.places[n_placed] = Place(i, n_words + doubts[i].word - start)
                    self.narrowed[self.places[n_placed].column] = supported(self, &doubts[i], columns, spare)
                    spare, n_placed = spare + doubts[i].count, n_placed + 1
                n_words += end - start
                self.ends[n_clusters] = n_words
                n_clusters += 1
            first = last
        viterbi.best_paths(self.narrowed, self.ends, n_clusters)
        cdef const Doubt* doubt
        cdef const Column* column
        for i in range(n_placed):
            doubt, column = &doubts[self.places[i].doubt], &self.narrowed[self.places[i].column]
            first = doubt.first + (column.best - column.candidates)
            columns[doubt.word].best = columns[doubt.word].candidates + self.choices[first].index
        return 0


cdef inline size_t entry_size(const Column* column) noexcept nogil:
    return sizeof(WordEntry) + column.count * sizeof(Candidate)


cdef inline Column supported(
    SecondLook self, const Doubt* doubt, const Column* columns, Candidate* space
) noexcept nogil:
    """A column of a word's choices alone, with their verdicts. Its candidates are put in `space`."""
    cdef Py_ssize_t i
    for i in range(doubt.count):
        space[i] = columns[doubt.word].candidates[self.choices[doubt.first + i].index]
        space[i].enter += self.verdicts[doubt.first + i].change
        space[i].enter += self.verdicts[doubt.first + i].support
    return Column(space, doubt.count, NULL)


cdef inline bint favours_rival(SecondLook self, const Doubt* doubt) noexcept nogil:
    cdef Py_ssize_t i
    cdef float to_beat = self.verdicts[doubt.first].change + self.verdicts[doubt.first].support
    for i in range(doubt.first + 1, doubt.first + doubt.count):
        if self.verdicts[i].change + self.verdicts[i].support - to_beat > -SHARE_TO_REOPEN * self.choices[i].prior:
            return True
    return False
