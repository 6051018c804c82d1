from libc.stdint cimport uint32_t, uint64_t

from hmm_pos.lemmatize.records cimport Edit, LemmaRecords, RecordRange, CodePoints

cdef enum:
    MAX_CHOICES = 48
    MAX_CLUES = 64


cdef struct Query:
    CodePoints word, small
    RecordRange records  # of `small`
    int state, kind, group
    bint caseless
    # In training, the right lemma. What this word added to the lemma's record is then ignored.
    uint64_t own_lemma
    int own_casing


cdef struct LemmaCandidate:
    Edit head, tail
    int casing
    uint64_t lemma  # its hash
    int n_clues
    uint32_t clues[MAX_CLUES]  # the hashes of its features


cdef struct LemmaCandidates:
    int count
    LemmaCandidate items[MAX_CHOICES]


cdef void prepare(LemmaRecords records, Query* query, int state, bint caseless) noexcept nogil
cdef void edit_choices(LemmaRecords records, const Query* query, LemmaCandidates* out) noexcept nogil
cdef void casing_choices(
    LemmaRecords records, const Query* query, Edit head, Edit tail, LemmaCandidates* out
) noexcept nogil
cdef void spell(
    LemmaRecords records, const Query* query, Edit head, Edit tail, int casing, CodePoints* out
) noexcept nogil
