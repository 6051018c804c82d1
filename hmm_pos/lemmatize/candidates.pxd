from libc.stdint cimport uint32_t, uint64_t

from hmm_pos.dictionary.lookup cimport Readings
from hmm_pos.lemmatize.records cimport CodePoints, Edit, LemmaRecords, RecordRange

cdef enum:
    MAX_CHOICES = 48
    MAX_CLUES = 72

cdef enum:  # the clues that start from a weight, which decides where a corpus teaches little
    IS_LISTED = 32, IS_LISTED_PART, IS_INVENTED, IS_INVENTED_FOR_LISTED, IS_UNSUPPORTED


cdef struct Query:  # a word whose lemma is sought
    CodePoints word, small  # the word as written, and in small letters
    RecordRange records  # the records of `small`
    Readings readings  # the dictionary's, of the word or of its last part
    int casing
    int state, kind, group  # the state's three labels; see `tables.RecordLevel`
    bint caseless  # whether the word's case says nothing
    # In training, the hash and casing of the right lemma; otherwise the hash is 0. The clues
    # ignore what this word added to that lemma's record, so that the word passes for a new one.
    uint64_t gold_lemma
    int gold_casing
    bint letters_only  # in training: no candidate counts as a known lemma, and the dictionary is shut


cdef struct LemmaCandidate:
    Edit head, tail
    int casing
    uint64_t lemma  # the hash of the lemma that the edits spell
    uint64_t listed  # the lemma's key in the dictionary
    int rank  # from 1, if the lemma is among the word's `readings`; else 0
    int source, forms, other_group, is_word  # what `offer` found out, for the clues
    bint changed  # whether either edit does anything
    int n_clues
    uint32_t clues[MAX_CLUES]  # the hashes of the candidate's features


cdef struct LemmaCandidates:
    int count
    LemmaCandidate items[MAX_CHOICES]


cdef void prepare(LemmaRecords records, Query* query, int state, bint caseless) noexcept nogil
cdef void edit_choices(LemmaRecords records, Query* query, LemmaCandidates* out) noexcept nogil
cdef void casing_choices(
    LemmaRecords records, const Query* query, Edit head, Edit tail, LemmaCandidates* out
) noexcept nogil
cdef void spell(
    LemmaRecords records, const Query* query, Edit head, Edit tail, int casing, CodePoints* out
) noexcept nogil
