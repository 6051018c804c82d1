"""Describes an ambiguous word, for `hmm_pos.rescore` to weigh.

Its *atoms* are single facts: the words near it, their first tags, and the nearest verb, noun and so
on. Each of its choices has *labels*: the state and its parts, and what it agrees with.

Model files name atoms, and keep weights for their values and for labels. So the meaning of either
must never change.
"""

from libc.string cimport memset

from hmm_pos._native.memory cimport load, lowest_bit
from hmm_pos._native.scratch cimport grow_zeroed
from hmm_pos.pipeline.rescoring.word_atoms cimport CASING, atoms_of, familiarity
from hmm_pos.tag.emissions.word_cache cimport WordAtoms, WordEntry, entry_of
from hmm_pos.tag.emissions.word_tables cimport CASELESS

from hmm_pos.pipeline.rescoring.state_atoms import KINDS
from hmm_pos.rescore.rescorer import atom_numbers

# The names that templates use for a row of atoms.
ATOMS: tuple[str, ...] = tuple([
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
])
assert len(ATOMS) == N_ATOMS

cdef uint64_t ONES = 0x0101010101010101ULL
cdef uint8_t DISTANCE_CLASSES[FAR_REACH + 1]
for steps in range(FAR_REACH + 1):
    DISTANCE_CLASSES[steps] = min(steps, 4) + (steps > 5) + (steps > 9)


cdef int take_notes(
    const StateAtoms* by_state, Worker worker, RescoringSearch search, BatchNotes* out
) except -1 nogil:
    """Gather what `describe` reads of the batch."""
    cdef Py_ssize_t i, n = worker.n_words
    grow_zeroed(search, &search.notes, n * (sizeof(WordNote) + 1) + 2 * FAR_REACH)
    cdef WordNote* notes = <WordNote*> search.notes
    cdef uint8_t* kinds = <uint8_t*> (notes + n) + <int> FAR_REACH
    cdef const Column* words = worker.tag_search.columns
    cdef const Column* columns = search.columns
    cdef const AmbiguousWord* word
    cdef uint16_t state
    for i in range(n):
        state = columns[i].best.state
        notes[i] = WordNote(atoms_of(worker.tag_search.lookup, entry_of(&words[i])).word, state, 0)
        kinds[i] = by_state[state].kinds
    for i in range(search.n_ambiguous):
        word = &search.ambiguous[i]
        notes[word.position].rival = columns[word.position].candidates[word.rival.index].state
    out[0] = BatchNotes(by_state, words, notes, kinds)
    return 0


cdef Wanted wanted_by(templates):
    """The words that these templates read, and those that any choice may agree with."""
    cdef Wanted wanted = Wanted(0, [1 << NOUN | 1 << FINITE] * 2)
    for atom in sum(atom_numbers(templates, ATOMS), []):
        if atom >= FIRST_FAR_ATOM:
            side, kind = divmod((atom - FIRST_FAR_ATOM) // N_FAR_ATOMS, N_KINDS)
            wanted.far[side] |= 1 << kind
        elif atom >= N_SENTENCE_ATOMS:
            wanted.near |= 1 << (atom - N_SENTENCE_ATOMS) // N_NEAR_ATOMS
        elif atom in (FINITE_BEFORE, FINITE_AFTER):
            wanted.far[atom - FINITE_BEFORE] |= 1 << BOUNDARY
    return wanted


cdef void describe(
    const BatchNotes* batch, const AmbiguousWord* word, Wanted wanted, Description* out
) noexcept nogil:
    """Describe one word. Masks stand in for branches, which would often be mispredicted."""
    cdef Py_ssize_t i, at = word.position
    cdef uint32_t* atoms = out.atoms
    cdef bint exists
    for i in range(-REACH, REACH + 1):
        exists = (word.start <= at + i) & (at + i < word.end)
        if wanted.near >> (i + REACH) & 1:
            describe_near(batch, at + i * exists, -<uint32_t> exists,
                          atoms + <int> N_SENTENCE_ATOMS + (i + REACH) * <int> N_NEAR_ATOMS)
    atoms[<int> RIVAL_STATE] = batch.by_state[batch.notes[at].rival].state
    atoms[<int> MARGIN] = <int> (-1.5 * word.rival.prior)
    atoms[<int> FIRST_WORD] = batch.notes[word.start].word & -<uint32_t> (at > word.start)
    atoms[<int> LAST_SHAPE] = entry_of(&batch.words[word.end - 1]).atoms.shape & ~CASING
    describe_side(batch, at, 0, at - word.start, wanted.far[0], out)
    describe_side(batch, at, 1, word.end - 1 - at, wanted.far[1], out)
    out.partners[N_PARTNERS] = out.partners[N_PARTNERS + 1] = 0


cdef inline void describe_near(
    const BatchNotes* batch, Py_ssize_t i, uint32_t mask, uint32_t* atoms
) noexcept nogil:
    """Write the `NearAtom`s of word `i`, or with the `mask` 0 zeros. Ignored case is hidden."""
    cdef const WordEntry* entry = entry_of(&batch.words[i])
    cdef WordAtoms word = entry.atoms
    cdef WordNote note = batch.notes[i]
    cdef const StateAtoms* state = &batch.by_state[note.state]
    cdef int size
    atoms[<int> WORD], atoms[<int> PREFIX] = word.word & mask, word.prefix & mask
    atoms[<int> SHAPE] = (word.shape | CASING * (entry.traits & CASELESS != 0)) & mask
    for size in range(4):
        atoms[<int> SUFFIX1 + size] = word.suffixes[size] & mask
    atoms[<int> FAMILIARITY] = familiarity(entry) & mask
    atoms[<int> TAG], atoms[<int> CLASS] = state.tag & mask, state.word_class & mask
    atoms[<int> STATE] = state.state & mask
    atoms[<int> RIVAL] = batch.by_state[note.rival].tag & mask & -<uint32_t> (note.rival > 0)


cdef inline void describe_side(
    const BatchNotes* batch, Py_ssize_t at, int side, Py_ssize_t room, uint32_t wanted,
    Description* out,
) noexcept nogil:
    """Write the far atoms and the partners of one side, where the sentence has `room` words."""
    cdef Py_ssize_t kind, distance, step = 2 * side - 1
    cdef uint32_t* far
    cdef uint32_t found, in_reach = (1U << min(room, <Py_ssize_t> FAR_REACH)) - 1
    cdef uint64_t near = load(batch.kinds + at + (1 if side else -8))
    cdef uint64_t beyond = load(batch.kinds + at + (9 if side else -16))
    cdef const StateAtoms* state = &batch.by_state[batch.notes[at + step * (room > 0)].state]
    cdef WordNote note
    out.partners[3 * side] = state.inflection & -<uint32_t> (room > 0)
    memset(out.nearest[side], 0, sizeof(out.nearest[side]))
    for kind in range(<int> N_KINDS):
        if not wanted >> kind & 1:
            continue
        far = out.atoms + <int> FIRST_FAR_ATOM + (side * <int> N_KINDS + kind) * <int> N_FAR_ATOMS
        found = (bits_of(near, kind, side) | bits_of(beyond, kind, side) << 8) & in_reach
        out.nearest[side][kind] = distance = (lowest_bit(found | 0x80000000U) + 1) & 31
        note, found = batch.notes[at + step * distance], -<uint32_t> (distance > 0)
        state = &batch.by_state[note.state]
        far[<int> FAR_WORD], far[<int> FAR_TAG] = note.word & found, state.tag & found
        far[<int> FAR_STATE], far[<int> DISTANCE] = state.state & found, DISTANCE_CLASSES[distance]
        if kind == <int> NOUN or kind == <int> FINITE:
            out.partners[3 * side + 1 + (kind == <int> FINITE)] = state.inflection & found
    cdef int finite = out.nearest[side][<int> FINITE], boundary = out.nearest[side][<int> BOUNDARY]
    out.atoms[<int> FINITE_BEFORE + side] = (finite > 0) * (1 + ((boundary == 0) | (finite < boundary)))


cdef inline uint32_t bits_of(uint64_t kinds, int kind, bint forwards) noexcept nogil:
    """For each of eight words, a bit that says whether it is of this kind, in either order."""
    return (kinds >> kind & ONES) * (0x0102040810204080ULL if forwards else 0x8040201008040201ULL) >> 56
