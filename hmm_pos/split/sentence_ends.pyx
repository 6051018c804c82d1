"""The first pass's verdict on the gap after a run: does a sentence end there?

Rules come first. They cover layout and conventions of writing that corpora show too seldom or not
at all: line breaks, lists, spaced ellipses and citations. The classifier scores every other gap.

Start at `judge_gap`, which tries the `by_` functions in turn. In all of them, `item` is the run
before the gap, and `item[1]` the run after it. A run of size 0 stands for the end of the text.
"""

from libc.stdint cimport uint8_t
from libc.string cimport memchr, memcmp

from hmm_pos.split.model cimport FeatureKeys, score_of
from hmm_pos.split.run_cache cimport LOOK_CLOSER
from hmm_pos.split.run_reader cimport LOOKAHEAD
from hmm_pos.split.sentence_features cimport Effect, Gap, Marker, describe_end, ending_at, is_sure_end

cdef enum:
    SHORT_LINE = 45  # columns; hard-wrapped prose has longer lines
    LONGEST_PREFIX = 12  # bytes
    LONGEST_ABBREVIATION = 5  # bytes, with its period
    LONGEST_NOTES = 40  # bytes
    LONGEST_CITATION = LOOKAHEAD - 2  # the most runs in a citation


cdef int ending_after(RunCache cache, const PlacedRun* item, const Progress* progress) noexcept nogil:
    """The `Ending` of the text after this run. For a CLOSING run, earlier runs decide."""
    cdef const Edges* left = edges_of(cache, &item.run)
    cdef int before = Ending.OPEN
    if left.ending == Ending.CLOSING and progress.n_runs > 1:
        before = edges_of(cache, &progress.previous).ending
    return ending_at(left, progress.ending if before == Ending.CLOSING else before)


cdef Verdict judge_gap(
    RunReader reader, PlacedRun* item, Progress* progress, GapScore* out
) noexcept nogil:
    """The verdict on the gap after `item`. `out` is filled only if that is SCORED."""
    if is_certain_end(reader.cache, item):
        return ENDS
    if item[1].size == 0:
        return ENDS if reader.final else TOO_SOON
    if reader.lines:
        return GOES_ON
    cdef Gap gap
    gap.left, gap.right = edges_of(reader.cache, &item.run), edges_of(reader.cache, &item[1].run)
    out.line_hint = 0
    return (
        by_line_break(reader, item, progress, &gap, &out.line_hint)
        or by_marks(reader, item, progress, &gap)
        or by_list(reader, item, progress, &gap)
        or by_ellipsis(reader, item, progress, &gap)
        or by_citation(reader, item, progress, &gap)
        or by_next_word(reader, item, progress, &gap)
        or by_classifier(reader, item, progress, &gap, out)
    )


cdef inline bint is_capital(const Edges* edges) noexcept nogil:
    return Opening.COMMON <= edges.opening <= Opening.UNSEEN


cdef inline uint8_t last_byte(RunReader reader, const PlacedRun* item) noexcept nogil:
    return reader.text[item.offset + item.size - 1]


cdef bint ends_in_quote(RunReader reader, const PlacedRun* item) noexcept nogil:
    cdef const uint8_t* end = reader.text + item.offset + item.size
    return last_byte(reader, item) in b"\"'" or item.size >= 3 and (
        memcmp(end - 3, b"\xe2\x80\x99", 3) == 0 or memcmp(end - 3, b"\xe2\x80\x9d", 3) == 0  # ’ ”
    )


cdef Verdict by_line_break(
    RunReader reader, const PlacedRun* item, const Progress* progress, const Gap* gap, int* hint
) noexcept nogil:
    """A line break ends a heading or an item of a list. In prose it only sets `hint`, a score."""
    if item[1].space != LINE_BREAK:
        return UNDECIDED
    cdef bint in_list = edges_of(reader.cache, &progress.first).marker != Marker.NO_MARKER
    cdef Py_ssize_t width = item.start + details_of(reader.cache, &item.run).length - progress.line_start
    if 0xE3 <= reader.text[item[1].offset] <= 0xED:  # Chinese, Japanese and Korean fill two columns
        width *= 2
    cdef bint is_short = progress.line_start >= 0 and width < SHORT_LINE
    cdef uint8_t last = last_byte(reader, item)
    if gap.right.marker != Marker.NO_MARKER and (
        in_list or is_short or gap.right.marker == Marker.BULLET_MARKER or last in b":;"
        or gap.right.marker == Marker.NUMBER_MARKER and item[1].size == 2
        and reader.text[item[1].offset] == c"1"
    ):
        return ENDS
    if gap.right.opening in (Opening.SMALL, Opening.TRAILER) or gap.left.ending == Ending.LEADS_ON:
        return UNDECIDED
    if is_short and progress.line_start == progress.first_start:
        if last != c"," or progress.n_runs <= 3:
            return ENDS
    hint[0] = (4 if in_list or is_short else 1) * SCALE
    return UNDECIDED


cdef Verdict by_marks(
    RunReader reader, const PlacedRun* item, const Progress* progress, const Gap* gap
) noexcept nogil:
    """A guillemet that stands apart stays with its quotation, and Markdown's marks with their line."""
    cdef const uint8_t* text = reader.text
    if item.size == 2 and memcmp(text + item.offset, b"\xc2\xab", 2) == 0:  # «
        return GOES_ON
    if gap.right.opening == Opening.TRAILER and item[1].size >= 2:
        if memcmp(text + item[1].offset, b"\xc2\xbb", 2) == 0:  # »
            return GOES_ON
    cdef Py_ssize_t i, start = progress.first_offset, end = item.offset + item.size
    if item[1].space == LINE_BREAK or end - start > LONGEST_PREFIX:
        return UNDECIDED
    if text[start] in b"-*" and text[start + 1] == c" ":  # a bullet, before a box such as "[x]"
        start += 1
    for i in range(start, end):
        if text[i] not in b"#>[] " and not (text[i] | 32 == c"x" and i > start and text[i - 1] == c"["):
            return UNDECIDED
    return GOES_ON if start < end else UNDECIDED


cdef int item_number(const uint8_t* marker) noexcept nogil:
    """1 for "1." or "(a)", 2 for "2." or "(b)", and so on. A marker ends in a mark."""
    cdef int number = 0
    marker += marker[0] == c"("
    if c"a" <= marker[0] | 32 <= c"z":
        return marker[0] & 31
    while c"0" <= marker[0] <= c"9":
        number, marker = 10 * number + marker[0] - c"0", marker + 1
    return number


cdef Verdict by_list(
    RunReader reader, const PlacedRun* item, const Progress* progress, const Gap* gap
) noexcept nogil:
    """No sentence ends after a list's marker, such as "1.". The list's next marker starts one."""
    cdef const Edges* first = edges_of(reader.cache, &progress.first)
    cdef const uint8_t* marker = reader.text + item[1].offset
    if gap.left.marker > Marker.DASH_MARKER and gap.left.ending != Ending.CLOSING:
        if progress.n_runs == 1 or progress.n_runs == 2 and first.marker == Marker.BULLET_MARKER:
            return GOES_ON if item[1].space != LINE_BREAK or gap.left.ending else UNDECIDED
    cdef bint after_colon = last_byte(reader, item) == c":"
    cdef bint is_alike = first.marker == gap.right.marker and first.tail == gap.right.tail
    if gap.right.marker == Marker.BULLET_MARKER:
        # "+", "*" and emoji are markers only at the start of a line.
        if marker[0] < 128 or gap.right.ending == Ending.CLOSING:
            return UNDECIDED
        return ENDS if is_alike or after_colon else UNDECIDED
    if gap.right.marker != Marker.NUMBER_MARKER:
        return UNDECIDED
    cdef int previous = item_number(reader.text + progress.first_offset) if is_alike else 0
    if not (is_alike or after_colon) or item_number(marker) != previous + 1:
        return UNDECIDED
    if is_certain_end(reader.cache, item + 1):
        return UNDECIDED
    if item[2].size == 0:
        return UNDECIDED if reader.final else TOO_SOON
    # After a colon, items in small letters are parts of one sentence.
    return ENDS if is_alike or is_capital(edges_of(reader.cache, &item[2].run)) else UNDECIDED


cdef Verdict by_ellipsis(
    RunReader reader, const PlacedRun* item, Progress* progress, const Gap* gap
) noexcept nogil:
    """An ellipsis with spaces stays together. A fourth period is a full stop."""
    cdef int n_periods = progress.n_periods + 1 if gap.left.lone_period else 1
    progress.n_periods = 0
    if gap.right.lone_period and last_byte(reader, item) == c".":
        progress.n_periods = n_periods
        return GOES_ON
    if n_periods < 3:
        return UNDECIDED
    if n_periods == 3:
        return ENDS if gap.right.opening == Opening.COMMON else GOES_ON
    return GOES_ON if gap.right.opening in (Opening.SMALL, Opening.TRAILER) else ENDS


cdef inline void put_off_end(PlacedRun* last, Progress* progress) noexcept nogil:
    """Move a sentence's end from its final mark to the `last` run of a citation."""
    progress.citation_end, last.run.end_score = last.offset, LOOK_CLOSER


cdef bint is_note_number(RunReader reader, const PlacedRun* item) noexcept nogil:
    """Whether the run is such as "[12]" or "[3][4]", and is not the first of its line."""
    cdef const uint8_t* text = reader.text + item.offset
    return (
        item.size > 2 and item.space != LINE_BREAK
        and text[0] == c"[" and c"0" <= text[1] <= c"9" and last_byte(reader, item) == c"]"
    )


cdef bint ends_in_notes(RunReader reader, const PlacedRun* item, const Progress* progress) noexcept nogil:
    """Whether the run ends some notes that are written onto a final mark, as in "grew.[1, 2]†"."""
    cdef const uint8_t* text = reader.text
    cdef Py_ssize_t end = item.offset + item.size, at = end
    cdef Py_ssize_t first = max(progress.first_offset, end - LONGEST_NOTES)
    while at > first + 3:
        if text[at - 1] == c"]":
            at -= 1
            while at > first + 1 and text[at] != c"[":
                at -= 1
            if text[at] != c"[":
                return False
        elif memcmp(text + at - 3, b"\xe2\x80", 2) == 0 and text[at - 1] in (0xA0, 0xA1):  # † ‡
            at -= 3
        else:
            break
    return at < end and text[at - 1] in b".?!"


cdef Verdict by_citation(
    RunReader reader, PlacedRun* item, Progress* progress, const Gap* gap
) noexcept nogil:
    """A note, as "[12]", belongs to the sentence before it, as "(Lee 55)" does to a quotation."""
    if item.offset < progress.citation_end:
        return GOES_ON
    if progress.n_runs == 1 and item[1].space != LINE_BREAK and is_note_number(reader, item):
        return GOES_ON
    cdef bint has_ended = Ending.FULL_STOP <= progress.ending <= Ending.QUOTED
    if is_note_number(reader, item + 1):
        if has_ended and reader.text[progress.first_offset] == c"[":  # a list of references
            return ENDS
        if has_ended or item.offset == progress.citation_end:
            put_off_end(item + 1, progress)
        return GOES_ON
    if is_capital(gap.right) and (
        item.offset == progress.citation_end or ends_in_notes(reader, item, progress)
    ):
        return ENDS
    if reader.text[item[1].offset] != c"(" or not ends_in_quote(reader, item):
        return UNDECIDED
    cdef const uint8_t* bracket
    cdef int i
    for i in range(1, LONGEST_CITATION + 1):
        if item[i].size == 0:
            return UNDECIDED if reader.final else TOO_SOON
        bracket = <uint8_t*> memchr(reader.text + item[i].offset + 1, c")", item[i].size - 1)
        if bracket != NULL:
            if not c"0" <= (bracket - 1)[0] <= c"9":
                break
            if has_ended:
                put_off_end(item + i, progress)
            return GOES_ON
        if is_certain_end(reader.cache, item + i):
            break
    return UNDECIDED


cdef Verdict by_next_word(
    RunReader reader, const PlacedRun* item, const Progress* progress, const Gap* gap
) noexcept nogil:
    """Whether the next word shows that the sentence goes on."""
    if gap.left.one_letter and gap.right.opening == Opening.NUMERAL:  # "p. 7"
        return GOES_ON
    cdef const uint8_t* following = reader.text + item[1].offset
    if gap.left.ending == Ending.REFERENCE and item[1].size > 1 and c"0" <= following[1] <= c"9":  # "Fig. S4"
        return GOES_ON
    # A short word before a period is an abbreviation if it is unknown and a small letter follows,
    # as in "cv. wheat"; or if it has a capital and an initial follows, as in "Fed. R."
    cdef bint is_short = last_byte(reader, item) == c"." and item.size <= LONGEST_ABBREVIATION
    if is_short and is_capital(gap.left) and gap.right.ending == Ending.INITIAL and item[1].size == 2:
        return GOES_ON
    # A writer who began this sentence with a capital would begin the next with one too.
    if gap.right.opening != Opening.SMALL or not is_capital(edges_of(reader.cache, &progress.first)):
        return UNDECIDED
    cdef bint is_exclaimed = last_byte(reader, item) == c"!" and item.size > 1 and (
        reader.text[item.offset + item.size - 2] not in b"!?"
    )
    cdef bint is_enclosed = ends_line(gap.left) and (
        ends_in_quote(reader, item) or last_byte(reader, item) in b")]"
    )
    if is_short and gap.left.last_tag == 0:
        return GOES_ON
    return GOES_ON if is_exclaimed or is_enclosed or progress.ending == Ending.QUOTED else UNDECIDED


cdef Verdict by_classifier(
    RunReader reader, const PlacedRun* item, const Progress* progress, Gap* gap, GapScore* out
) noexcept nogil:
    """Score the gap into `out`, unless it is a sure end or needs text that is yet to come."""
    cdef FeatureKeys features
    cdef int edge_score = gap.left.end_score + gap.right.begin_score
    if is_sure_end(reader.cache.model, gap.left, gap.right, edge_score):
        return ENDS
    gap.following = NULL
    if not is_certain_end(reader.cache, item + 1):
        if item[2].size:
            gap.following = edges_of(reader.cache, &item[2].run)
        elif not reader.final:
            return TOO_SOON
    gap.previous = edges_of(reader.cache, &progress.previous) if progress.n_runs > 1 else NULL
    gap.length, gap.ending = progress.n_runs, progress.ending
    gap.effects = progress.toggled & (Effect.QUOTES | Effect.BRACKETS) | progress.seen & Effect.HAS_SMALL
    out.score = edge_score + describe_end(reader.cache.model, gap, &features)
    out.score += score_of(reader.cache.model, &features)
    if gap.ending == Ending.LEADS_ON and gap.left.opening == Opening.SMALL and out.score <= 0:
        return GOES_ON  # a rescorer sees too few of "e.g. The" to know better
    out.ending, out.opening, out.effects = gap.ending, gap.right.opening, gap.effects
    return SCORED
