from libc.stdint cimport uint64_t

from hmm_pos._native.hashing cimport mix
from hmm_pos.split.graphemes cimport is_letter
from hmm_pos.split.model cimport FeatureKeys, RunText, Stage


cdef inline uint64_t pair_key(RunText run, Py_ssize_t i) noexcept nogil:
    """The key of the two characters around a gap. Next to a mark, all letters count as one."""
    cdef bint left = is_letter(run.at[i - 1].kind), right = is_letter(run.at[i].kind)
    return mix(
        mix(run.stage, 0 if left and not right else run.at[i - 1].code),
        0 if right and not left else run.at[i].code,
    )


cdef inline uint64_t onset_key(RunText run, Py_ssize_t i) noexcept nogil:
    """The key of the two characters after a gap, with which a suffix would start."""
    cdef uint64_t second = run.at[i + 1].code if i + 1 < run.end else 0
    return mix(mix(0, run.at[i].code), second)


cdef inline uint64_t protected_key(RunText run, Py_ssize_t i) noexcept nogil:
    """The key of a gap inside a protected form. Gaps between the same two characters share it."""
    return mix(pair_key(run, i), 0)


cdef bint may_part_letters(RunText run, Py_ssize_t i) noexcept nogil
cdef bint is_open(RunText run, Py_ssize_t i) noexcept nogil
cdef int describe_gap(RunText run, Py_ssize_t i, FeatureKeys* features) noexcept nogil
cdef void cut(RunText run, Py_ssize_t start, Py_ssize_t end, Stage stage) noexcept nogil
