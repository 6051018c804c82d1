# The atoms of a word's spelling, for both rescorers. They are worked out once, and cached.
# Model files keep weights for their values, so an atom's meaning must never change.

from libc.stdint cimport uint16_t, uint32_t

from hmm_pos._native.hashing cimport mix
from hmm_pos.tag.emissions.candidates cimport CandidateLookup
from hmm_pos.tag.emissions.word_cache cimport WordAtoms, WordEntry, entry_text
from hmm_pos.tag.emissions.word_tables cimport COUNTED, FREQUENT
from hmm_pos.text.spelling cimport Spelling, piece

cdef enum:  # the bits of a shape
    CASING = 7  # `Spelling.casing`
    HAS_DIGIT = 8
    IS_ONE_CHARACTER = 16
    ENDS_IN_PERIOD = 32
    HAS_HYPHEN = 64
    IS_ADDRESS = 128
    IS_WORD = 256
    IS_MARK = 512  # the bits above `CASING` are then a hash, so that each mark is its own shape


cdef inline const WordAtoms* atoms_of(CandidateLookup lookup, const WordEntry* entry) except NULL nogil:
    """Hashes of the word, of its first three characters and of its last one to four; and its shape.

    The hashes ignore case, and take all digits to be alike.
    """
    cdef WordAtoms* atoms = <WordAtoms*> &entry.atoms
    if atoms.shape == 0:
        write_atoms(lookup.spelling_of(entry_text(entry)), atoms)
    return atoms


cdef inline void write_atoms(const Spelling* word, WordAtoms* atoms) noexcept nogil:
    cdef int i, n = 0 if word.address else word.length  # an address's characters say nothing
    atoms.word = <uint32_t> mix(0, word.prefixes[n])
    atoms.prefix = <uint16_t> mix(0, word.prefixes[min(n, 3)])
    for i in range(4):
        atoms.suffixes[i] = <uint16_t> mix(0, piece(word, max(n - i - 1, 0), n))
    if word.address:
        atoms.shape = IS_ADDRESS
    elif word.letter or word.digit:
        atoms.shape = (
            IS_WORD + word.casing + HAS_DIGIT * word.digit + IS_ONE_CHARACTER * (n == 1)
            + ENDS_IN_PERIOD * (word.chars[n - 1] == c".") + HAS_HYPHEN * word.hyphen
        )
    else:
        atoms.shape = <uint16_t> atoms.word & ~CASING | IS_MARK


cdef inline uint32_t familiarity(const WordEntry* entry) noexcept nogil:
    """1 if the model only guesses at the word, 2 if it has counted it, and 3 if it is frequent."""
    return 1 + (entry.traits & COUNTED != 0) + (entry.traits & FREQUENT != 0)
