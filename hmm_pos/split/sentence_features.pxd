from libc.stdint cimport int32_t, uint8_t, uint32_t, uint64_t

from hmm_pos.split.graphemes cimport Grapheme
from hmm_pos.split.model cimport N_OPENINGS, SCALE, FeatureKeys, SplitTables


# How a run ends. Rescorers keep weights for these numbers and for `Opening`'s: never reorder them.
cpdef enum Ending:
    OPEN
    FULL_STOP, EXCLAIMED, QUOTED, ORDINAL, REFERENCE  # at the end of a line, these end a sentence
    TRAILING, INITIAL, SHORTENED, LEADS_ON
    CLOSING  # only quotes, brackets, citations or emoji: what stands before them decides
    INSIDE_RUN  # no run ends at this gap; only the rescorer is asked about such gaps


# How a run begins.
cpdef enum Opening:
    SMALL
    COMMON, NAME, UNSEEN  # a capital, on a word that is mostly seen without one, with one, or not
    CASELESS, NUMERAL, SIGNS
    TRAILER  # punctuation that belongs to what stands before it


# What a run does to its sentence. The first two toggle.
cpdef enum Effect:
    QUOTES = 1
    BRACKETS = 2
    HAS_SMALL = 4  # it starts with a lower-case letter


# What the run would be at the start of an item in a list.
cpdef enum Marker:
    NO_MARKER, DASH_MARKER, BULLET_MARKER, NUMBER_MARKER


cdef enum:
    # Only a gap whose two runs score above this together is looked at any closer.
    GATE = -5 * SCALE
    SURE = 5 * SCALE  # and after a full stop, only one that scores below this


# How a run looks from its two ends, which is all that the first pass knows of it.
cdef struct Edges:
    int32_t end_score, begin_score
    uint32_t last_word, first_word  # keys
    uint32_t tail, head  # the keys of its shape: the casing of that word, and its punctuation
    uint8_t ending, opening, effects, marker, last_tag, first_tag
    uint8_t lone_quote  # the run is a straight quote alone, which may open or close
    uint8_t lone_period  # the run is one period, and perhaps closing quotes or brackets
    uint8_t one_letter  # the run ends in one small letter and a period, as "p." does
    uint8_t final_tag  # of its last word or mark


cdef struct Gap:
    const Edges* previous  # NULL at the start of a sentence
    const Edges* left
    const Edges* right
    const Edges* following  # NULL at the end of a paragraph
    Py_ssize_t length  # of the sentence so far, in runs
    int effects
    int ending  # by `ending_at`


cdef inline bint ends_line(const Edges* edges) noexcept nogil:
    return FULL_STOP <= edges.ending <= REFERENCE


cdef inline int ending_at(const Edges* left, int before) noexcept nogil:
    """How the text ends after a run, given how it ended before it."""
    if left.ending != CLOSING:
        return left.ending
    return QUOTED if FULL_STOP <= before <= REFERENCE else OPEN


cdef inline bint is_sure_end(
    const SplitTables* model, const Edges* left, const Edges* right, double own
) noexcept nogil:
    """`own` is the sum of the two runs' scores."""
    return left.ending == FULL_STOP and not right.lone_quote and (
        own + model.end_scores[<int> FULL_STOP * N_OPENINGS + right.opening] > SURE
    )


cdef void describe_run(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, Edges* edges, FeatureKeys* sides
) noexcept nogil
cdef int describe_end(const SplitTables* model, const Gap* gap, FeatureKeys* features) noexcept nogil
