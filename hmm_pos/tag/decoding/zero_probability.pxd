from hmm_pos.tag.lattice cimport Column, EdgeTables


cdef inline bint is_possible(double score) noexcept nogil:
    """False for any sum that includes an impossible step (see tag/strict.py)."""
    return score > -1e29


cdef int require_possible(
    EdgeTables transitions, const Column* columns, const Py_ssize_t* ends, Py_ssize_t n
) except -1 with gil
