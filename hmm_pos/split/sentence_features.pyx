"""The features that decide whether a sentence ends between two runs.

The score of a sentence end is a sum of log odds, in four parts: a default from
`data/end_scores.tsv`, the weights of the left run's end (its *tail*), those of the right run's start
(its *head*), and those of the features that need both runs.

`describe_run` lists the features of a tail and a head once, when the run is first met. Their sums
are the run's *edge scores*, and do not depend on how it is cut into words. `describe_end` lists the
features that need both runs, and is called only for the few gaps that the edge scores leave open.
"""

from hmm_pos._native.hashing cimport mix
from hmm_pos.split.forms cimport Shortening, before_closers, face_length, footnote_start, shortening
from hmm_pos.split.graphemes cimport Grapheme, Kind, among, is_final, is_word, key_of, may_close
from hmm_pos.split.model cimport Known, Trait, add, begin, known, magnitude, word_at

cdef enum:
    # Seeds that keep the three groups of features apart in the one table of weights.
    END_SIDE = 8
    BEGIN_SIDE = 9
    BOTH_SIDES = 10
    MOST_MARKS = 3  # the most punctuation marks in the shape of a head or a tail


cdef int casing(const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """The kind of a word's first character, or SPACE for a word in capitals."""
    if start == end:
        return Kind.EDGE
    if end - start > 1 and graphemes[start].kind == graphemes[end - 1].kind == Kind.UPPER:
        return Kind.SPACE
    return min(graphemes[start].kind, <int> Kind.IDEOGRAPH)


cdef uint64_t marks_key(const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """A hash of some punctuation marks, in which all emoji are alike."""
    cdef uint64_t key = 0
    cdef Py_ssize_t i
    for i in range(start, end):
        key = mix(key, Kind.EMOJI if Kind.EMOJI <= graphemes[i].kind <= Kind.FLAG else graphemes[i].code)
    return key


cdef Py_ssize_t before_extras(const Grapheme* graphemes, Py_ssize_t count) noexcept nogil:
    """The length of a run without the closing marks and emoji at its end; 0 for an emoticon."""
    if face_length(graphemes) == count:
        return 0
    count = before_closers(graphemes, count)
    while Kind.EMOJI <= graphemes[count - 1].kind <= Kind.FLAG:
        count = before_closers(graphemes, count - 1)
    return count


cdef int ending_of(RunText run, Py_ssize_t count) noexcept nogil:
    """The run's `Ending`."""
    cdef Py_ssize_t i = before_extras(run.at, count) - 1
    cdef int short_form
    if i < 0:
        return CLOSING
    if is_word(run.at[i].kind):
        return OPEN
    if run.at[i].kind == Kind.ELLIPSIS or run.at[i].kind == run.at[i - 1].kind == Kind.PERIOD:
        return TRAILING
    if run.at[i].kind == Kind.PERIOD:
        if run.at[i - 1].kind == Kind.DIGIT and i <= 2:
            return ORDINAL
        short_form = shortening(run, i)
        if short_form == Shortening.NOT_SHORT:
            return FULL_STOP
        if short_form == Shortening.BEFORE_NUMBER:
            return REFERENCE
        if short_form == Shortening.ABBREVIATED or i < count - 1:
            return SHORTENED
        return INITIAL if short_form == Shortening.ONE_LETTER else LEADS_ON
    if is_final(run.at[i].kind) or word_at(run, i, i + 1).traits & Trait.IS_TERMINAL:
        return QUOTED if may_close(run.at[count - 1].kind) else EXCLAIMED
    return OPEN


cdef int marker_of(const Grapheme* graphemes, Py_ssize_t count) noexcept nogil:
    """The run's `Marker`: whether it could be the bullet or the number of an item in a list."""
    cdef Py_ssize_t i, start = graphemes[0].kind == Kind.OPENER
    if graphemes[0].kind == Kind.BULLET or count == 1 and (
        graphemes[0].code == c"*" or graphemes[0].code == c"+" or graphemes[0].kind == Kind.EMOJI
    ):
        return BULLET_MARKER
    if count == 1 and (graphemes[0].kind == Kind.HYPHEN or graphemes[0].kind == Kind.DASH):
        return DASH_MARKER
    if graphemes[count - 1].code == c")" and graphemes[count - 2].kind == Kind.PERIOD:  # "1.)"
        count -= 1
    if not 2 <= count - start <= 7:
        return NO_MARKER
    if graphemes[count - 1].kind != Kind.CLOSER and (start or graphemes[count - 1].kind != Kind.PERIOD):
        return NO_MARKER
    if count - start == 2 and (graphemes[start].kind == Kind.LOWER or graphemes[count - 1].code == c")"):
        return NUMBER_MARKER if is_word(graphemes[start].kind) else NO_MARKER
    i = start
    while among(graphemes + i, "ivx"):
        i += 1
    if start + 1 < i == count - 1:  # a Roman numeral, which no initial can be
        return NUMBER_MARKER
    for i in range(start, count - 1):
        if graphemes[i].kind != Kind.DIGIT and (i == start or graphemes[i].kind != Kind.PERIOD):
            return NO_MARKER
        if graphemes[i].kind == graphemes[i - 1].kind == graphemes[i - 2].kind:
            return NO_MARKER
    return NUMBER_MARKER


cdef int effects_of(const Grapheme* graphemes, Py_ssize_t count) noexcept nogil:
    """The run's `Effect`s."""
    cdef int effects = HAS_SMALL if graphemes[0].kind == Kind.LOWER else 0
    cdef Py_ssize_t i
    for i in range(count):
        if graphemes[i].code == c'"' or graphemes[i].code == 0xAB or graphemes[i].code == 0xBB:
            effects ^= QUOTES
        elif graphemes[i].code == c"(" or graphemes[i].code == c")":
            effects ^= BRACKETS
    return effects


cdef void describe_tail(RunText run, Py_ssize_t count, Edges* edges, FeatureKeys* features) noexcept nogil:
    """Fill in what `edges` says of the run's end, and list the features of that end."""
    cdef Py_ssize_t start, end = count, i
    while end and not is_word(run.at[end - 1].kind):
        end -= 1
    start = end
    while is_word(run.at[start - 1].kind):
        start -= 1
    cdef uint64_t key = key_of(run.at, start, end), case = casing(run.at, start, end)
    cdef uint64_t marks = marks_key(run.at, max(end, count - MOST_MARKS), count)
    cdef uint64_t mark = run.at[end].kind
    cdef Known word = known(run, key)
    edges.ending = ending_of(run, count)
    if edges.ending > QUOTED:  # so that what is learnt of full stops does not reach abbreviations
        marks, mark = marks + edges.ending, mark | edges.ending << 8
    edges.last_word, edges.tail = key, mix(marks, case)
    edges.last_tag = word.tag if word.count > run.holds_word else 0
    edges.final_tag = word.tag if end == count else word_at(run, count - 1, count).tag
    begin(features, END_SIDE)
    if run.model.mask == 0:
        return
    add(features, edges.ending, 0)
    add(features, marks, 0)
    add(features, marks, case)
    add(features, run.at[count - 1].code if end < count else 0, edges.ending)
    add(features, key, mark)
    add(features, edges.last_tag, mark)
    add(features, min(end - start, 5) << 8 | case, mark << 8 | magnitude(word.count - run.holds_word))
    add(features, run.at[start - 1].kind << 8 | case, mark)
    for i in range(1, 4):
        add(features, key_of(run.at, max(start, end - i), end), mark)
    add(features, key_of(run.at, max(start, end - 1), end), mark << 8 | edges.last_tag)


cdef void describe_head(RunText run, Edges* edges, FeatureKeys* features) noexcept nogil:
    """Fill in what `edges` says of the run's start, and list the features of that start."""
    cdef Py_ssize_t start = 0, end, i
    while start < run.count and not is_word(run.at[start].kind):
        start += 1
    end = start
    while is_word(run.at[end].kind):
        end += 1
    cdef uint64_t key = key_of(run.at, start, end), case = casing(run.at, start, end)
    cdef uint64_t marks = marks_key(run.at, 0, min(start, <Py_ssize_t> MOST_MARKS))
    cdef int first = run.at[start].kind
    cdef Known word = known(run, key)
    if run.holds_capital and word.capital and first == Kind.UPPER:
        word.capital -= 1
    if is_final(run.at[0].kind) and run.at[1].kind != Kind.PERIOD and start != 1 or (
        run.at[0].kind == Kind.COMMA and run.count == 1
        or start == run.count and run.at[0].kind == Kind.CLOSER
        or edges.ending == CLOSING and (not may_close(run.at[0].kind) or run.at[0].code == 0xBB)
        or run.count == 1 and is_final(run.at[0].kind)
    ):
        edges.opening = TRAILER
    elif first == Kind.UPPER:
        edges.opening = COMMON if word.lower > word.capital else NAME if word.capital else UNSEEN
    else:
        edges.opening = (
            SMALL if first == Kind.LOWER else NUMERAL if first == Kind.DIGIT
            else CASELESS if start < run.count else SIGNS
        )
    edges.first_word, edges.head = mix(key, case), mix(marks, case)
    edges.first_tag = word.tag if word.count > run.holds_word else 0
    begin(features, BEGIN_SIDE)
    if run.model.mask == 0:
        return
    add(features, edges.opening, case)
    add(features, marks, case)
    add(features, key, case)
    add(features, edges.first_tag, case)
    add(features, magnitude(word.lower) << 4 | magnitude(word.capital) if first == Kind.UPPER else 0, case)
    add(features, run.at[end].code, case)
    for i in range(1, 3):
        add(features, key_of(run.at, start, min(start + i, end)), case)
        add(features, key_of(run.at, max(start, end - i), end), case)


cdef void describe_run(RunText run, Edges* edges, FeatureKeys* sides) noexcept nogil:
    """Fill `edges` but for its scores, and `sides` with the features of the run's end and start."""
    edges.effects, edges.marker = effects_of(run.at, run.count), marker_of(run.at, run.count)
    edges.lone_quote = run.count == 1 and run.at[0].code == c'"'
    edges.lone_period = run.at[0].kind == Kind.PERIOD and before_closers(run.at, run.count) == 1
    edges.one_letter = run.at[run.count - 1].kind == Kind.PERIOD and (
        run.at[run.count - 2].kind == Kind.LOWER and run.at[run.count - 3].kind in (Kind.EDGE, Kind.OPENER)
    )
    describe_tail(run, footnote_start(run), edges, sides)
    describe_head(run, edges, sides + 1)


cdef int describe_end(SplitModel model, const Gap* gap, FeatureKeys* features) noexcept nogil:
    """List the features that need both sides of a gap. Returns the default rules' score."""
    cdef const Edges* left = gap.left
    cdef const Edges* right = gap.right
    cdef uint64_t opening = TRAILER if right.lone_quote and gap.effects & QUOTES else right.opening
    cdef uint64_t ending = gap.ending, both = ending << 8 | opening
    cdef uint64_t shapes = <uint64_t> left.tail << 32 | right.head
    cdef uint64_t previous = gap.previous.tail if gap.previous else 0
    cdef uint64_t following = gap.following.head if gap.following else 0
    cdef uint64_t length = magnitude(gap.length - 1) + (gap.length > 3) + (gap.length > 10)
    begin(features, BOTH_SIDES)
    if model.mask:
        add(features, both, 0)
        add(features, shapes, 0)
        add(features, left.tail, opening)
        add(features, right.head, ending)
        add(features, left.last_word, both)
        add(features, right.first_word, ending != OPEN)
        add(features, left.last_tag, both)
        add(features, right.first_tag, both)
        add(features, left.tail, previous)
        add(features, shapes, previous)
        add(features, right.head, following << 1 | (ending != OPEN))
        add(features, right.head, <uint64_t> right.tail << 1 | (ending != OPEN))
        add(features, length, ending)
        add(features, length, left.tail)
        add(features, gap.effects, ending)
        add(features, shapes, gap.effects)
        add(features, right.head, gap.effects << 1 | (ending != OPEN))
        add(features, left.tail, gap.effects)
    return model.end_scores[ending * N_OPENINGS + opening]
