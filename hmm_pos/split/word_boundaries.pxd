from libc.stdint cimport uint8_t, uint64_t

from hmm_pos.split.graphemes cimport Grapheme, is_letter
from hmm_pos._native.hashing cimport mix
from hmm_pos.split.model cimport FeatureKeys, SplitTables


# A run is cut into tokens, and then an unknown token may be cut into words.
cpdef enum Stage:
    TOKENS = 1
    WORDS = 2


cpdef enum Cut:
    UNCUT
    NEW_TOKEN
    NEW_WORD


# The graphemes that one stage cuts, with the `Rule` for the gap before each.
cdef struct Stretch:
    const Grapheme* graphemes
    const uint8_t* rules
    Py_ssize_t start, end  # the run, or the token, that is being cut
    int stage


cdef inline uint64_t pair_key(const Grapheme* graphemes, Py_ssize_t i, int stage) noexcept nogil:
    """The key of the two characters around a gap. Next to a mark, all letters count as one."""
    cdef bint left = is_letter(graphemes[i - 1].kind), right = is_letter(graphemes[i].kind)
    return mix(
        mix(stage, 0 if left and not right else graphemes[i - 1].code),
        0 if right and not left else graphemes[i].code,
    )


cdef inline uint64_t onset_key(const Stretch* stretch, Py_ssize_t i) noexcept nogil:
    """The key of the two characters after a gap, with which a suffix would start."""
    cdef uint64_t second = stretch.graphemes[i + 1].code if i + 1 < stretch.end else 0
    return mix(mix(0, stretch.graphemes[i].code), second)


cdef inline uint64_t protected_key(const Stretch* stretch, Py_ssize_t i) noexcept nogil:
    """The key of a gap inside a protected form. Gaps between the same two characters share it."""
    return mix(pair_key(stretch.graphemes, i, stretch.stage), 0)


cdef bint may_part_letters(const SplitTables* model, const Stretch* stretch, Py_ssize_t i) noexcept nogil
cdef bint is_open(const SplitTables* model, const Stretch* stretch, Py_ssize_t i) noexcept nogil
cdef int describe_gap(
    const SplitTables* model, const Stretch* stretch, Py_ssize_t piece, Py_ssize_t i, FeatureKeys* features
) noexcept nogil
cdef void cut(const SplitTables* model, const Stretch* stretch, uint8_t* cuts) noexcept nogil
