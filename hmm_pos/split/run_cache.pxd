from libc.stdint cimport int8_t, uint16_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp

from hmm_pos._native.scratch cimport Scratch
from hmm_pos.split.graphemes cimport N_KINDS
from hmm_pos.split.model cimport RunText, SplitModel
from hmm_pos.split.sentence_features cimport Edges
from hmm_pos.split.wrapping cimport Unwrapped

# The callback that turns a word's text into its entry. `scanner.pxd` explains it.
ctypedef void* (*Resolve)(void* context, const char* utf8, Py_ssize_t size) except NULL nogil


cpdef enum WordFlag:
    SPACE_AFTER = 1  # on the last word of a token
    BEGINS_MULTIWORD = 2
    CONTINUES_MULTIWORD = 4
    RESPELT = 8  # the word's form is not the text of its span


cdef enum:
    LONGEST_INLINE = 15  # bytes of a run that its slot holds
    COARSE = 64  # a run's two scores are divided by this
    LOOK_CLOSER = 127  # a score that no other cancels
    # The flags of a run. The run's `Effect`s take the lowest three bits.
    SEVERAL = 8  # its words must be read from the arena
    MARKED = 16  # it is one word and one ASCII character, as most that are not one word are
    HAS_NAME = 32  # it is expanded only where it opens a sentence
    MAY_JOIN = 64  # its last word may be the start of a word with spaces
    AMBIGUOUS = 128  # its first token is one word or several, by the word before it
    # A run may be cut differently by its context. Variant 0 ends its sentence, and does not open it.
    NOT_LAST = 1  # the sentence goes on after the run
    FIRST = 2  # the run opens its sentence
    UNEXPANDED = 4  # the run's first token is one word
    ONE_WORD = FIRST + UNEXPANDED  # a word with spaces, which is not cut at all


# All that the common path reads of a run.
cdef struct Run:
    void* entry  # what `resolve` gave for the run's first word
    uint32_t details  # where the run's `Details` lie in the arena, in units of 8 bytes
    int8_t end_score, begin_score
    uint8_t flags
    uint8_t length  # in code points, unless the run is SEVERAL


cdef struct RunSlot:
    uint64_t low, high  # the run's bytes or their hash; the top byte has size and variant, 0 if free
    Run run


cdef struct RunWord:
    void* entry
    uint16_t start, end, offset, size  # in the run, in code points and in bytes
    uint16_t gap_kind  # `gap_kind` of the gap before the word; 0 inside a token, or before the run
    uint8_t flags


# The rest of what is known of a run. In the arena, the run's `RunWord`s follow, and then its bytes.
cdef struct Details:
    uint64_t ambiguous  # the key of the first token, if the run is AMBIGUOUS
    Edges edges
    uint16_t count, length  # the run's words and code points
    uint8_t has_period  # whether the run may be cut otherwise where it does not end a sentence


cdef inline int gap_kind(int before, int after) noexcept nogil:
    """One number for the `Kind`s of the characters on each side of a gap between two tokens."""
    return before * N_KINDS + after


cdef inline uint64_t slot_hash(uint64_t low, uint64_t high) noexcept nogil:
    cdef uint64_t key = low * 0x9E3779B97F4A7C15ULL + high * 0xD6E8FEB86659FD93ULL
    return (key ^ key >> 32) * 0x9E3779B97F4A7C15ULL >> 32


cdef inline RunSlot* probe(
    RunSlot* slots, uint64_t mask, uint64_t at, uint64_t low, uint64_t high
) noexcept nogil:
    """The slot with this key, or the free one where it belongs."""
    at &= mask
    while ((slots[at].low ^ low) | (slots[at].high ^ high)) and slots[at].high:
        at = (at + 1) & mask
    return slots + at


cdef inline RunWord* pieces_of(const Details* details) noexcept nogil:
    return <RunWord*> (details + 1)


cdef inline bint holds(
    const uint64_t* arena, const RunSlot* slot, const uint8_t* text, Py_ssize_t size
) noexcept nogil:
    """Whether a slot that `locate` gave has this run. Two long runs may share a key."""
    cdef const Details* details
    if size <= LONGEST_INLINE or not slot.high:
        return slot.high != 0
    details = <Details*> (arena + slot.run.details)
    return memcmp(pieces_of(details) + details.count, text, size) == 0


cdef class RunCache(Scratch):
    cdef SplitModel model
    cdef Resolve resolve
    cdef void* context
    cdef void* slot_memory
    cdef RunSlot* slots
    cdef uint64_t mask
    cdef Py_ssize_t n_runs
    cdef uint64_t* arena
    cdef Py_ssize_t arena_size, marked_size
    cdef void* mark_entries[128]  # the entry of each ASCII character that ends a MARKED run
    # Scratch for the run that is being analysed.
    cdef RunText graphemes
    cdef RunWord* pieces
    cdef Unwrapped unwrapped
    cdef Py_ssize_t n_pieces

    cdef int clear(self) except -1 nogil
    cdef size_t size(self) noexcept nogil
    cdef void mark(self) noexcept nogil
    cdef int forget_after_mark(self) except -1 nogil
    cdef RunSlot* locate(self, const uint8_t* text, Py_ssize_t size, int variant, RunSlot* key) noexcept nogil
    cdef int fetch(self, const uint8_t* text, Py_ssize_t size, int variant, Run* run) except -1 nogil
