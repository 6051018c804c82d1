from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

from hmm_pos.pipeline.worker cimport Worker
from hmm_pos.tag.decoding.max_marginals cimport AmbiguousWord
from hmm_pos.tag.decoding.rescoring_search cimport RescoringSearch
from hmm_pos.tag.lattice cimport Column

cdef enum:
    REACH = 2  # how many words on each side have atoms of their own
    FAR_REACH = 16  # how many words on each side are searched for each kind of word


# The atoms of the ambiguous word, [0] in their names, and of its neighbours, such as [-1].
# They are all 0 where the sentence has no such word. `word_atoms` defines the first eight.
cdef enum NearAtom:
    WORD, SHAPE, PREFIX, SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4, FAMILIARITY
    TAG, CLASS, STATE  # its tag, UPOS and state in the first pass
    RIVAL  # the tag of its strongest rival, or 0 if it has none
    N_NEAR_ATOMS


# The atoms of the nearest word of some kind: [-verb] before this word, and [+verb] after it.
cdef enum FarAtom:
    FAR_WORD, FAR_TAG, FAR_STATE
    DISTANCE  # 1 to 4 exactly, and then in wider classes
    N_FAR_ATOMS


cdef enum WordKind:  # `state_atoms.KINDS`
    VERB, FINITE, NOUN, ADPOSITION, NONADVERB, NONNOMINAL, BOUNDARY
    N_KINDS


# The atoms of the sentence and of the word's strongest rival.
cdef enum SentenceAtom:
    FIRST_WORD  # the sentence's first word, or 0 if that is the ambiguous one
    LAST_SHAPE  # the shape of the sentence's last word, which tells the final marks apart
    FINITE_BEFORE, FINITE_AFTER  # 2 for a finite verb before any boundary, 1 for one beyond, or 0
    MARGIN  # how far the strongest rival is behind, in steps of 2/3 of a natural log
    RIVAL_STATE
    N_SENTENCE_ATOMS


cdef enum:
    FIRST_FAR_ATOM = N_SENTENCE_ATOMS + (2 * REACH + 1) * N_NEAR_ATOMS
    N_ATOMS = FIRST_FAR_ATOM + 2 * N_KINDS * N_FAR_ATOMS
    USUAL = 1  # the label of the choice that is the word's likeliest candidate out of context
    # Two more labels for each partner say that a choice agrees with it, or clashes. On each side,
    # the partners are the neighbour, the nearest noun and the nearest finite verb.
    N_PARTNERS = 6


cdef struct StateAtoms:  # `state_atoms` fills these
    uint32_t tag, word_class, state
    uint32_t inflection  # a byte each for case, gender, number and person: 1 to 127, or 0 for none
    uint64_t label_blocks  # see `Scorer.sum_weights`
    uint32_t kinds  # a bit for each `WordKind`
    uint32_t n_labels
    uint16_t labels[16]


cdef struct WordNote:  # what is read of each word of a batch, in one place
    uint32_t word  # the atom
    uint16_t state, rival  # its state, and that of its strongest rival or else 0


cdef struct Wanted:  # the words that `describe` must look at. It leaves the others' atoms unwritten.
    uint32_t near  # a bit for each place, from -REACH on
    uint32_t far[2]  # on each side, a bit for each `WordKind`


cdef struct BatchNotes:  # a decoded batch, ready for `describe`
    const StateAtoms* by_state
    const Column* words  # the columns of the first search, whose entries have the words' atoms
    const WordNote* notes
    const uint8_t* kinds  # by word. `FAR_REACH` more can be read on each side.


cdef struct Description:  # of one ambiguous word
    uint32_t atoms[N_ATOMS]
    uint8_t nearest[2][8]  # on each side, for each `WordKind`: its distance, or 0
    uint32_t partners[8]  # the inflections of the `N_PARTNERS`, and then zeros


cdef int take_notes(
    const StateAtoms* by_state, Worker worker, RescoringSearch search, BatchNotes* out
) except -1 nogil
cdef Wanted wanted_by(templates)
cdef void describe(
    const BatchNotes* batch, const AmbiguousWord* word, Wanted wanted, Description* out
) noexcept nogil


cdef inline uint32_t agreement(uint32_t first, uint32_t second) noexcept nogil:
    """0 if two inflections share no category, 1 if they agree in all that they share, or else 2."""
    cdef uint32_t shared = filled(first) & filled(second)
    return (shared != 0) + (shared & filled(first ^ second) != 0)


cdef inline uint32_t filled(uint32_t values) noexcept nogil:
    """The high bit of each byte that is not 0. The bytes are below 128."""
    return (values + 0x7F7F7F7FU) & 0x80808080U
