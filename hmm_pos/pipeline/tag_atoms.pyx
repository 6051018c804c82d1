"""Describes a word that the HMM is in doubt about, for `hmm_pos.rescore` to weigh.

Its *atoms* are single facts: the words near it, their first tags, and the nearest verb, noun and so
on. Each of its choices has *labels*: the state and its parts, and what it agrees with.

Model files name atoms, and keep weights for their values and for labels. So the meaning of either
must never change.
"""

from libc.string cimport memcpy, memset

from hmm_pos.pipeline.word_atoms cimport CASING, atoms_of, familiarity
from hmm_pos.tag.decoding.rivals cimport Choice, Doubt
from hmm_pos.tag.emissions.word_cache cimport WordAtoms, WordEntry, entry_of
from hmm_pos.tag.emissions.word_tables cimport CASELESS

from hmm_pos.pipeline.state_atoms import KINDS

# The names that templates use for a row of atoms.
ATOMS = (
    *"first_word last_shape finite_before finite_after margin rival_state".split(),
    *(
        f"{name}[{place}]"
        for place in range(-REACH, REACH + 1)
        for name in (
            "word shape prefix suffix1 suffix2 suffix3 suffix4 familiarity tag class state rival"
        ).split()
    ),
    *(
        f"{name}[{side}{kind}]"
        for side in "-+"
        for kind in KINDS
        for name in "word tag state distance".split()
    ),
)
assert len(ATOMS) == N_ATOMS

cdef enum:  # the labels that depend on the sentence
    USUAL = 1  # the choice is the word's likeliest candidate out of context
    # Two more for each partner: the choice agrees with it, or clashes. On each side, the partners
    # are the neighbour, the nearest noun and the nearest finite verb.
    N_PARTNERS = 6

cdef uint64_t ONES = 0x0101010101010101ULL


cdef int describe(
    const StateAtoms* by_state, Worker worker, const Column* columns, Rivals rivals,
    Py_ssize_t number, Description* out,
) except -1 nogil:
    """Describe the doubt with this `number`. `columns` are those of the search that had it."""
    cdef const Doubt* doubt = &rivals.doubts[number]
    cdef Py_ssize_t i, side, at = doubt.word
    cdef Py_ssize_t first = max(at - REACH, doubt.start), last = min(at + REACH + 1, doubt.end)
    cdef uint32_t* atoms = out.atoms
    cdef uint32_t* near = atoms + <int> N_OWN_ATOMS + REACH * <int> N_NEAR_ATOMS
    cdef const Choice* rival
    cdef const StateAtoms* state
    memset(atoms, 0, <int> FIRST_FAR_ATOM * sizeof(uint32_t))
    for i in range(first, last):
        describe_near(worker, i, &by_state[columns[i].best.state], near + (i - at) * <int> N_NEAR_ATOMS)
    for i in range(max(number - REACH, 0), min(number + REACH + 1, rivals.n_doubts)):
        if first <= rivals.doubts[i].word < last:
            rival = strongest_rival(rivals, &rivals.doubts[i])
            state = &by_state[columns[rivals.doubts[i].word].candidates[rival.index].state]
            near[(rivals.doubts[i].word - at) * <int> N_NEAR_ATOMS + <int> RIVAL] = state.tag
            if i == number:
                atoms[<int> RIVAL_STATE], atoms[<int> MARGIN] = state.state, <int> (-1.5 * rival.prior)
    if at > doubt.start:
        atoms[<int> FIRST_WORD] = word_atoms(worker, doubt.start).word
    atoms[<int> LAST_SHAPE] = word_atoms(worker, doubt.end - 1).shape & ~CASING

    cdef uint32_t partners[N_PARTNERS]
    cdef uint32_t found
    cdef Py_ssize_t step, room, distance, finite
    cdef uint32_t* far = atoms + <int> FIRST_FAR_ATOM
    memset(partners, 0, sizeof(partners))
    for side in range(2):
        step, room = 2 * side - 1, doubt.end - 1 - at if side else at - doubt.start
        out.nearest[side] = nearest(by_state, columns + at, step, min(room, <Py_ssize_t> FAR_REACH))
        if room:
            partners[3 * side] = by_state[columns[at + step].best.state].inflection
        for i in range(<int> N_KINDS):
            distance = out.nearest[side] >> 8 * i & 255
            found = -<uint32_t> (distance > 0)  # a mask, since a branch would be mispredicted
            state = &by_state[columns[at + step * distance].best.state]
            far[<int> FAR_WORD] = word_atoms(worker, at + step * distance).word & found
            far[<int> FAR_TAG], far[<int> FAR_STATE] = state.tag & found, state.state & found
            far[<int> DISTANCE] = min(distance, 4) + (distance > 5) + (distance > 9)
            if i == <int> NOUN or i == <int> FINITE:
                partners[3 * side + 1 + (i == <int> FINITE)] = state.inflection & found
            far += <int> N_FAR_ATOMS
        finite = out.nearest[side] >> 8 * <int> FINITE & 255
        distance = out.nearest[side] >> 8 * <int> BOUNDARY & 255
        atoms[<int> FINITE_BEFORE + side] = (finite > 0) * (1 + ((distance == 0) | (finite < distance)))

    cdef uint16_t* labels = out.labels
    cdef uint32_t verdict
    out.starts[0] = 0
    for i in range(doubt.count):
        rival = &rivals.choices[doubt.first + i]
        state = &by_state[columns[at].candidates[rival.index].state]
        out.classes[i] = state.word_class
        memcpy(labels, state.labels, sizeof(state.labels))
        labels += state.n_labels
        labels[0] = USUAL
        labels += rival.index == 0
        for side in range(N_PARTNERS):
            verdict = agreement(state.inflection, partners[side])
            labels[0] = USUAL + 2 * side + verdict
            labels += verdict != 0
        out.starts[i + 1] = labels - out.labels
    return 0


cdef inline const WordAtoms* word_atoms(Worker worker, Py_ssize_t i) except NULL nogil:
    return atoms_of(worker.lookup, entry_of(&worker.columns[i]))


cdef inline int describe_near(
    Worker worker, Py_ssize_t i, const StateAtoms* state, uint32_t* atoms
) except -1 nogil:
    """Write the `NearAtom`s of word `i`, except its rival. Case that the HMM ignored is hidden."""
    cdef const WordEntry* entry = entry_of(&worker.columns[i])
    cdef const WordAtoms* word = word_atoms(worker, i)
    cdef int size
    atoms[<int> WORD], atoms[<int> PREFIX] = word.word, word.prefix
    atoms[<int> SHAPE] = word.shape | (CASING if entry.traits & CASELESS else 0)
    for size in range(4):
        atoms[<int> SUFFIX1 + size] = word.suffixes[size]
    atoms[<int> FAMILIARITY] = familiarity(entry)
    atoms[<int> TAG], atoms[<int> CLASS], atoms[<int> STATE] = state.tag, state.word_class, state.state
    return 0


cdef inline uint64_t nearest(
    const StateAtoms* by_state, const Column* column, Py_ssize_t step, Py_ssize_t count
) noexcept nogil:
    """A byte for each `Kind`: how many steps away its nearest word is, or 0 if over `count`."""
    cdef uint64_t kinds, distances = 0
    cdef Py_ssize_t distance
    for distance in range(count, 0, -1):
        kinds = by_state[column[step * distance].best.state].kinds
        distances = distances & ~kinds | distance * ONES & kinds
    return distances


cdef inline const Choice* strongest_rival(Rivals rivals, const Doubt* doubt) noexcept nogil:
    cdef Py_ssize_t i, best = doubt.first + 1
    for i in range(doubt.first + 2, doubt.first + doubt.count):
        best = i if rivals.choices[i].prior > rivals.choices[best].prior else best
    return &rivals.choices[best]


cdef inline uint32_t agreement(uint32_t first, uint32_t second) noexcept nogil:
    """0 if two inflections share no category, 1 if they agree in all that they share, or else 2."""
    cdef uint32_t shared = filled(first) & filled(second)
    return (shared != 0) + (shared & filled(first ^ second) != 0)


cdef inline uint32_t filled(uint32_t values) noexcept nogil:
    """The high bit of each byte that is not 0. The bytes are below 128."""
    return (values + 0x7F7F7F7FU) & 0x80808080U
