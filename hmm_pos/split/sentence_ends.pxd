from hmm_pos.rescore.scorer cimport SCALE
from hmm_pos.split.run_cache cimport Details, Run, RunCache
from hmm_pos.split.run_reader cimport LINE_BREAK, PARAGRAPH_BREAK, PlacedRun, RunReader
from hmm_pos.split.sentence_features cimport Edges, Ending, Opening, ends_line


# What is known of the sentence so far.
cdef struct Progress:
    Py_ssize_t first_word  # the place of the sentence's first word in the scanner's batch
    Py_ssize_t n_runs  # how many runs it has, including the one at hand
    Py_ssize_t first_start, first_offset  # where its first run starts, in code points and in bytes
    Py_ssize_t citation_end  # the offset of the run that closes a citation after a final mark, or -1
    int n_periods  # how many periods of a spaced ellipsis (". . .") lead up to the run at hand
    Py_ssize_t line_start  # where this line starts, in code points; -1 if before the sentence
    int toggled, seen  # the flags of its runs, joined by XOR and by OR, for their `Effect`s
    Run first, previous  # its first run, and the run before the one at hand
    int ending  # the text's `Ending` after the last run that `add_plain` did not take


# The answer to: does a sentence end at this gap?
cdef enum Verdict:
    UNDECIDED = 0  # one rule leaves the gap to the next; `judge_gap` never returns this
    GOES_ON  # no
    ENDS  # yes
    SCORED  # the `GapScore` decides, or else a rescorer
    TOO_SOON  # the answer depends on text that is yet to come


# The first pass's view of a gap. Scores are log odds of a sentence end, times SCALE.
cdef struct GapScore:
    int score
    int line_hint  # added to `score` at a line break; kept apart, as no corpus shows line breaks
    int ending, opening, effects  # the gap's `Ending`, `Opening` and `Effect`s, for the rescorer


cdef inline const Details* details_of(RunCache cache, const Run* run) noexcept nogil:
    return <Details*> (cache.arena + run.details)


cdef inline const Edges* edges_of(RunCache cache, const Run* run) noexcept nogil:
    return &details_of(cache, run).edges


cdef inline bint is_certain_end(RunCache cache, const PlacedRun* item) noexcept nogil:
    """Whether a sentence ends after this run, whatever stands before it and follows it."""
    return item[1].space == PARAGRAPH_BREAK or (
        item[1].space == LINE_BREAK and ends_line(edges_of(cache, &item.run))
    )


cdef inline bint goes_on(const PlacedRun* item) noexcept nogil:
    """Whether the two runs' edge scores show that no sentence ends after this one."""
    return item.run.end_score + item[1].run.begin_score <= 0


cdef inline Verdict first_pass_verdict(const GapScore* gap) noexcept nogil:
    """The verdict on a SCORED gap that no rescorer decides.

    Counts cannot show that most sentences without a final mark also ended their paragraph, so they
    overrate such ends. Where capitals would be the only sign, an end needs odds of 4 to 1.
    """
    cdef bint is_unmarked = gap.ending == Ending.OPEN and gap.opening <= Opening.UNSEEN
    return ENDS if gap.score + gap.line_hint > (7 * SCALE // 5 if is_unmarked else 0) else GOES_ON


cdef int ending_after(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil
cdef Verdict judge_gap(
    RunReader reader, PlacedRun* item, Progress* progress, GapScore* out
) noexcept nogil
