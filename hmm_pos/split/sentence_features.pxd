from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from hmm_pos.rescore.scorer cimport SCALE
from hmm_pos.split.model cimport N_OPENINGS, FeatureKeys, RunText, SplitModel


# How a run ends. Rescorers keep weights for these numbers and for `Opening`'s: never reorder them.
cpdef enum Ending:
    OPEN  # with no mark that could end a sentence
    # At the end of a line, the next five end a sentence.
    FULL_STOP  # a period that is no abbreviation's
    EXCLAIMED  # any other final mark, such as "!" or "?"
    QUOTED  # such a mark before a closing quote or bracket; see also `ending_at`
    ORDINAL  # a period after a short number, as in "3."
    REFERENCE  # an abbreviation only if a number follows, as "fig." is
    TRAILING  # an ellipsis
    INITIAL  # one letter and a period, as in "J."
    SHORTENED  # an abbreviation that may end a sentence, as "etc." may
    LEADS_ON  # an abbreviation that leads on to more, as "Dr." does
    CLOSING  # only quotes, brackets, citations or emoji: what stands before them decides
    INSIDE_RUN  # no run ends at this gap; only the rescorer is asked about such gaps


# How a run begins.
cpdef enum Opening:
    SMALL  # with a lower-case letter
    COMMON  # with a capital, on a word that the corpus mostly has in lower case
    NAME  # with a capital, on a word that mostly has one even inside a sentence
    UNSEEN  # with a capital, on any other word
    CASELESS  # with a letter of a script that has no capitals
    NUMERAL  # with a digit
    SIGNS  # the run has no letter or digit at all
    TRAILER  # punctuation that belongs to what stands before it


# What a run does to the state of its sentence, as bits.
cdef enum Effect:
    QUOTES = 1  # it has an odd number of quotes, so it opens or closes a quotation
    BRACKETS = 2  # it has an odd number of round brackets
    HAS_SMALL = 4  # it starts with a lower-case letter


# What the run would be at the start of an item in a list.
cdef enum Marker:
    NO_MARKER, DASH_MARKER, BULLET_MARKER, NUMBER_MARKER


# Two short cuts. Each is tested on the sum of the two runs' edge scores and the gap's default score.
cdef enum:
    GATE = -5 * SCALE  # after an OPEN run, a sum below this ends no sentence
    SURE = 5 * SCALE  # after a full stop, a sum above this ends the sentence


# How a run looks from its two ends, which is all that the first pass knows of it.
cdef struct Edges:
    int32_t end_score, begin_score  # its edge scores: for ending a sentence, and for beginning one
    uint32_t last_word, first_word  # hashes of those words
    uint32_t tail, head  # hashes of the shapes of its end and start: a word's casing, and its marks
    uint8_t ending, opening, effects, marker  # see the four enums above
    uint8_t last_tag, first_tag  # the commonest tags of those words, or 0 for an unknown word
    uint8_t lone_quote  # the run is a straight quote alone, which may open or close
    uint8_t lone_period  # the run is one period, and perhaps closing quotes or brackets
    uint8_t one_letter  # the run ends in one small letter and a period, as "p." does
    uint8_t final_tag  # the commonest tag of the run's final mark, or without one, of its last word


# The gap between the runs `left` and `right`, with one more run on each side.
cdef struct Gap:
    const Edges* previous  # NULL at the start of a sentence
    const Edges* left
    const Edges* right
    const Edges* following  # NULL at the end of a paragraph
    Py_ssize_t length  # how many runs the sentence has so far
    int effects  # the `Effect`s of those runs together
    int ending  # the `Ending` of the text before the gap, as `ending_at` gives it


cdef inline bint ends_line(const Edges* edges) noexcept nogil:
    """Whether a line break after this run would be a certain end of its sentence."""
    return FULL_STOP <= edges.ending <= REFERENCE


cdef inline int ending_at(const Edges* left, int before) noexcept nogil:
    """The `Ending` of the text after a run. A CLOSING run depends on the ending `before` it."""
    if left.ending != CLOSING:
        return left.ending
    return QUOTED if FULL_STOP <= before <= REFERENCE else OPEN


cdef inline bint is_sure_end(
    SplitModel model, const Edges* left, const Edges* right, double edge_score
) noexcept nogil:
    """Whether a full stop ends its sentence beyond doubt. `edge_score` sums the two runs' scores."""
    return left.ending == FULL_STOP and not right.lone_quote and (
        edge_score + model.end_scores[<int> FULL_STOP * N_OPENINGS + right.opening] > SURE
    )


cdef void describe_run(RunText run, Edges* edges, FeatureKeys* sides) noexcept nogil
cdef int describe_end(SplitModel model, const Gap* gap, FeatureKeys* features) noexcept nogil
