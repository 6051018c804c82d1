from hmm_pos.split.graphemes cimport Grapheme
from hmm_pos.split.model cimport SplitTables


cdef bint is_protected(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t i) noexcept nogil
