from hmm_pos.tag.lattice cimport Column
from hmm_pos.tag.emissions.word_tables cimport Words


cdef list best_sequences(
    Words words, const Column* columns, Py_ssize_t n_words, Py_ssize_t n, list tags
)
