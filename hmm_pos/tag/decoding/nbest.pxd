from hmm_pos.tag.emissions.word_tables cimport WordTables
from hmm_pos.tag.lattice cimport Column


cdef list best_sequences(
    WordTables words, const Column* columns, Py_ssize_t n_words, Py_ssize_t n, list tags
)
