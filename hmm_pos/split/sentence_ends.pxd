from hmm_pos.split.model cimport SCALE
from hmm_pos.split.run_cache cimport Details, Run, RunCache
from hmm_pos.split.run_reader cimport LINE_BREAK, PARAGRAPH_BREAK, PlacedRun, RunReader
from hmm_pos.split.sentence_features cimport Edges, Ending, Opening, ends_line


# What is known of the sentence so far.
cdef struct Progress:
    Py_ssize_t first_word, n_runs
    Py_ssize_t first_start, first_offset  # of its first run, in code points and in bytes
    Py_ssize_t citation_end  # the offset of the run that closes a citation after a final mark
    int n_periods  # of an ellipsis with spaces, up to the run at hand
    Py_ssize_t line_start  # in code points; -1 if the line began before the sentence
    int toggled, seen  # the flags of its runs, joined by XOR and by OR
    Run first, previous
    int ending  # after the last run that took a closer look, as every CLOSING one does


cdef enum Verdict:
    UNDECIDED  # by this rule; `judge_gap` never returns it
    GOES_ON
    ENDS
    SCORED  # the `GapScore` decides, or else a rescorer
    TOO_SOON  # the answer depends on text that is yet to come


# The first pass's view of a gap. Scores are log odds of a sentence end, times SCALE.
cdef struct GapScore:
    int score
    int line_hint  # to be added for a line break, which no corpus shows
    int ending, opening, effects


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
    """Whether the two runs' own scores show that no sentence ends after this one."""
    return item.run.end_score + item[1].run.begin_score <= 0


cdef inline Verdict first_pass_verdict(const GapScore* gap) noexcept nogil:
    """For a gap that no rescorer decides.

    Counts cannot show that most sentences without a final mark also ended their paragraph, so they
    overrate such ends. Where capitals would be the only sign of one, it needs odds of 4 to 1.
    """
    cdef bint is_unmarked = gap.ending == Ending.OPEN and gap.opening <= Opening.UNSEEN
    return ENDS if gap.score + gap.line_hint > (7 * SCALE // 5 if is_unmarked else 0) else GOES_ON


cdef int ending_after(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil
cdef Verdict judge_gap(
    RunReader reader, PlacedRun* item, Progress* progress, GapScore* out
) noexcept nogil
