from libc.stdint cimport uint32_t, uint64_t

from hmm_pos.lemmatize.records cimport Edit, Records, Span, Text

cdef enum:
    MAX_CHOICES = 48
    MAX_CLUES = 64


cdef struct Query:
    Text word, small
    Span records  # of `small`
    int state, kind, group
    bint caseless
    # In training, the right lemma. What this word added to the lemma's record is then ignored.
    uint64_t own_lemma
    int own_casing


cdef struct Choice:
    Edit head, tail
    int casing
    uint64_t lemma  # its hash
    int n_clues
    uint32_t clues[MAX_CLUES]  # the hashes of its features


cdef struct Choices:
    int count
    Choice items[MAX_CHOICES]


cdef void prepare(Records records, Query* query, int state, bint caseless) noexcept nogil
cdef void edit_choices(Records records, const Query* query, Choices* out) noexcept nogil
cdef void casing_choices(
    Records records, const Query* query, Edit head, Edit tail, Choices* out
) noexcept nogil
cdef void spell(
    Records records, const Query* query, Edit head, Edit tail, int casing, Text* out
) noexcept nogil
