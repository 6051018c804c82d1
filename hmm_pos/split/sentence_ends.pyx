"""The first pass's verdict on the gap after a run: by layout rules, and by the classifier."""

from hmm_pos.split.model cimport FeatureKeys, score_of
from hmm_pos.split.sentence_features cimport (
    Effect, Ending, Gap, Marker, Opening, describe_end, ending_at, is_sure_end,
)

cdef enum:
    SHORT_LINE = 45  # code points; hard-wrapped prose has longer lines


cdef int ending_after(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil:
    cdef const Edges* left = edges_of(cache, &item.run)
    cdef int before = Ending.OPEN
    if left.ending == Ending.CLOSING and progress.n_runs > 1:
        before = edges_of(cache, &progress.previous).ending
    return ending_at(left, progress.ending if before == Ending.CLOSING else before)


cdef Verdict judge_gap(
    RunReader reader, const PlacedRun* item, const Progress* progress, GapScore* out
) noexcept nogil:
    """Fills `out` only if the verdict is SCORED."""
    cdef const PlacedRun* after = item + 1
    if is_certain_end(reader.cache, item):
        return ENDS
    if after.size == 0:
        return ENDS if reader.final else TOO_SOON
    if reader.lines:
        return GOES_ON
    cdef Gap gap
    cdef FeatureKeys features
    gap.left, gap.right = edges_of(reader.cache, &item.run), edges_of(reader.cache, &after.run)
    cdef bint listed, short_line
    out.line_hint = 0
    cdef int last, own = gap.left.end_score + gap.right.begin_score
    if after.space == LINE_BREAK:
        listed = edges_of(reader.cache, &progress.first).marker != Marker.NO_MARKER
        short_line = progress.line_start >= 0 and (
            item.start + details_of(reader.cache, &item.run).length < progress.line_start + SHORT_LINE
        )
        last = reader.text[item.offset + item.size - 1]
        if gap.right.marker != Marker.NO_MARKER and (
            listed or short_line or gap.right.marker == Marker.BULLET_MARKER
            or last == c":" or last == c";"
            or gap.right.marker == Marker.NUMBER_MARKER and after.size == 2
            and reader.text[after.offset] == c"1"
        ):
            return ENDS
        if gap.right.opening not in (Opening.SMALL, Opening.TRAILER) and (
            gap.left.ending != Ending.LEADS_ON
        ):
            if short_line and progress.line_start == progress.first_start:
                if last != c"," or progress.n_runs <= 3:
                    return ENDS
            out.line_hint = (4 if listed or short_line else 1) * SCALE
    if progress.n_runs == 1 and gap.left.marker == Marker.NUMBER_MARKER:
        return GOES_ON
    if is_sure_end(reader.cache.model, gap.left, gap.right, own):
        return ENDS
    gap.following = NULL
    if not is_certain_end(reader.cache, after):
        if after[1].size:
            gap.following = edges_of(reader.cache, &after[1].run)
        elif not reader.final:
            return TOO_SOON
    gap.previous = edges_of(reader.cache, &progress.previous) if progress.n_runs > 1 else NULL
    gap.length, gap.ending = progress.n_runs, progress.ending
    gap.effects = progress.toggled & (Effect.QUOTES | Effect.BRACKETS) | progress.seen & Effect.HAS_SMALL
    out.score = own + describe_end(reader.cache.model, &gap, &features)
    out.score += score_of(reader.cache.model, &features)
    out.ending, out.opening, out.effects = gap.ending, gap.right.opening, gap.effects
    return SCORED
