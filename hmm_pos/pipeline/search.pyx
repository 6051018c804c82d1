"""What one thread needs to search one HMM. A worker has one for tags, and one for morphology."""

cimport cython
from libc.stdlib cimport free

from hmm_pos._native.memory cimport reserve
from hmm_pos.tag.emissions.candidates cimport StateSets
from hmm_pos.tag.emissions.word_tables cimport WordTables


@cython.final
cdef class Search:
    """`kind` is a `SearchKind`. The owner gives `lookup` its cache."""

    def __cinit__(self, WordTables words not None, StateSets lexicon, int kind, float beam):
        self.lookup = CandidateLookup(words, lexicon, kind)
        self.viterbi, self.second_look = Viterbi(words.transitions, beam), SecondLook()

    def __dealloc__(self):
        free(self.columns)

    cdef int reserve(self, Py_ssize_t n_words) except -1 nogil:
        return reserve(<void**> &self.columns, &self.capacity, n_words, sizeof(Column))

    cdef Py_ssize_t scratch_bytes(self) noexcept nogil:
        """Roughly."""
        return 32 * (self.capacity + self.second_look.arc_capacity)

    cdef int reset_scratch(self) except -1:
        free(self.columns)
        self.columns, self.capacity, self.second_look = NULL, 0, SecondLook()
        return 0
