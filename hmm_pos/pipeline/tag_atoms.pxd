from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t

from hmm_pos.pipeline.worker cimport Worker
from hmm_pos.tag.decoding.rivals cimport MOST_CHOICES, Rivals
from hmm_pos.tag.lattice cimport Column

cdef enum:
    REACH = 2  # how many words on each side have atoms of their own
    FAR_REACH = 16  # how many words on each side are searched for each kind of word


# The atoms of the doubtful word, [0] in their names, and of its neighbours, such as [-1].
# They are all 0 where the sentence has no such word. `word_atoms` defines the first eight.
cdef enum NearAtom:
    WORD, SHAPE, PREFIX, SUFFIX1, SUFFIX2, SUFFIX3, SUFFIX4, FAMILIARITY
    TAG, CLASS, STATE  # its tag, UPOS and state in the first pass
    RIVAL  # the tag of its strongest rival, or 0 if it has none
    N_NEAR_ATOMS


# The atoms of the nearest word of some kind: [-verb] before the doubtful word, and [+verb] after it.
cdef enum FarAtom:
    FAR_WORD, FAR_TAG, FAR_STATE
    DISTANCE  # 1 to 4 exactly, and then in wider classes
    N_FAR_ATOMS


cdef enum Kind:  # `state_atoms.KINDS`
    VERB, FINITE, NOUN, ADPOSITION, NONADVERB, NONNOMINAL, BOUNDARY
    N_KINDS


# The atoms of the sentence and of the doubt itself.
cdef enum OwnAtom:
    FIRST_WORD  # the sentence's first word, or 0 if that is the doubtful one
    LAST_SHAPE  # the shape of the sentence's last word, which tells the final marks apart
    FINITE_BEFORE, FINITE_AFTER  # 2 for a finite verb before any boundary, 1 for one beyond, or 0
    MARGIN  # how far the strongest rival is behind, in steps of 2/3 of a natural log
    RIVAL_STATE
    N_OWN_ATOMS


cdef enum:
    FIRST_FAR_ATOM = N_OWN_ATOMS + (2 * REACH + 1) * N_NEAR_ATOMS
    N_ATOMS = FIRST_FAR_ATOM + 2 * N_KINDS * N_FAR_ATOMS
    MOST_LABELS = 24  # of one choice


cdef struct StateAtoms:  # `state_atoms` fills these
    uint64_t kinds  # a byte for each `Kind`: 255 if the state is of that kind
    uint32_t tag, word_class, state
    uint32_t inflection  # a byte each for case, gender, number and person: 1 to 127, or 0 for none
    uint64_t n_labels
    uint16_t labels[16]


cdef struct Description:  # of one doubtful word
    uint32_t atoms[N_ATOMS]
    uint64_t nearest[2]  # on each side, a byte for each `Kind`: its distance, or 0
    uint32_t classes[MOST_CHOICES]  # by choice: its `word_class`
    int32_t starts[MOST_CHOICES + 1]  # by choice, and one more: where its labels start
    uint16_t labels[MOST_CHOICES * MOST_LABELS]


cdef int describe(
    const StateAtoms* by_state, Worker worker, const Column* columns, Rivals rivals,
    Py_ssize_t number, Description* out,
) except -1 nogil
