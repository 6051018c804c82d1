from hmm_pos.kernel.cache cimport Cache, Entry
from hmm_pos.kernel.lattice cimport Column, Lattice
from hmm_pos.kernel.words cimport Words


cdef class Batch:
    cdef Cache cache
    cdef Lattice lattice
    cdef Column* columns
    cdef Py_ssize_t* ends  # where each sentence's columns end
    cdef Py_ssize_t n_columns, n_sentences, column_capacity, end_capacity


cdef class Decoder:
    cdef Words words
    cdef dict lexicon
    cdef object render
    cdef Cache cache
    cdef Batch spare
    cdef float beam
    cdef bint recase

    cdef Batch start(self)
    cdef void finish(self, Batch batch) noexcept
    cdef int read(self, Batch batch, object sentence, dict allowed, bint narrow) except -1


cdef inline Entry* entry_of(const Column* column) noexcept:
    return <Entry*> column.candidates - 1
