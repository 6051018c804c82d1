"""The classifier that decides the gaps inside a run, from left to right."""

from hmm_pos.split.graphemes cimport Kind, is_word, key_of, letters_from
from hmm_pos.split.word_rules cimport Rule
from hmm_pos.split.model cimport SCALE, Known, add, begin, is_pair, known, magnitude, score_of

cdef enum:
    REACH = 24  # graphemes that a feature may look along
    # The most graphemes of a known word that is looked for in text without spaces.
    LONGEST_MATCH = 10
    LONGEST_IDEOGRAPHIC = 5
    WORD_CUT_SCORE = -3 * SCALE  # the default score of a cut inside a token


def any_word_key(int stage):
    """The key in the table of pairs which says that this stage may cut any plain word."""
    return mix(stage, 0)


cdef bint may_part_letters(const SplitTables* model, const Stretch* stretch, Py_ssize_t i) noexcept nogil:
    """Whether the corpus gives a reason to cut a plain word before `i`.

    It does if it has productive clitics, or if it writes these very two words as one.
    """
    if is_pair(model, mix(stretch.stage, 0)):
        return True
    cdef const Grapheme* graphemes = stretch.graphemes
    cdef uint64_t before = key_of(graphemes, i - letters_from(graphemes, i - 1, -1), i)
    return stretch.stage == TOKENS and is_pair(
        model, mix(before, key_of(graphemes, i, i + letters_from(graphemes, i, 1)))
    )


cdef bint is_open(const SplitTables* model, const Stretch* stretch, Py_ssize_t i) noexcept nogil:
    """Whether the classifier decides this gap. Most gaps lie between letters that are never parted."""
    cdef int rule = stretch.rules[i]
    if rule <= Rule.ALWAYS:
        return False
    if rule == Rule.PROTECTED:
        return is_pair(model, protected_key(stretch, i))
    if stretch.stage == TOKENS and rule != Rule.LETTERS:
        return stretch.graphemes[i - 1].kind != Kind.DIGIT or stretch.graphemes[i].kind != Kind.DIGIT
    return (
        stretch.stage == WORDS and is_pair(model, onset_key(stretch, i))
        or is_pair(model, pair_key(stretch.graphemes, i, stretch.stage))
    ) and (rule != Rule.LETTERS or may_part_letters(model, stretch, i))


cdef inline int group_of(int kind) noexcept nogil:
    return Kind.LETTER if is_letter(kind) else kind


cdef inline Py_ssize_t segment_start(const Stretch* stretch, Py_ssize_t end) noexcept nogil:
    """Where the letters, the digits or the marks of one kind that end here start."""
    cdef Py_ssize_t i = end, limit = max(stretch.start, end - REACH)
    cdef int group = group_of(stretch.graphemes[end - 1].kind)
    while i > limit and group_of(stretch.graphemes[i - 1].kind) == group:
        i -= 1
    return i


cdef inline Py_ssize_t segment_end(const Stretch* stretch, Py_ssize_t start) noexcept nogil:
    cdef Py_ssize_t i = start, limit = min(stretch.end, start + REACH)
    while i < limit and group_of(stretch.graphemes[i].kind) == group_of(stretch.graphemes[start].kind):
        i += 1
    return i


cdef inline uint64_t window(const Stretch* stretch, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """The key of the graphemes from `start` to `end`, and of whether they overrun the stretch."""
    cdef uint64_t key = key_of(stretch.graphemes, max(start, stretch.start), min(end, stretch.end))
    return key + (start < stretch.start) + 2 * (end > stretch.end)


cdef inline int kind_at(const Stretch* stretch, Py_ssize_t i) noexcept nogil:
    return stretch.graphemes[i].kind if stretch.start <= i < stretch.end else Kind.EDGE


cdef inline int familiarity(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    return magnitude(known(model, key_of(graphemes, start, end)).count)


cdef inline uint64_t word_class(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """One number for a word's length, its familiarity, and in the lowest byte its commonest tag."""
    cdef Known word = known(model, key_of(graphemes, start, end))
    return min(end - start, 3) << 11 | magnitude(word.count) << 8 | (word.tag if word.count else 0)


cdef void describe_unspaced(
    const SplitTables* model, const Stretch* stretch, Py_ssize_t piece, Py_ssize_t i, FeatureKeys* features
) noexcept nogil:
    """Add features of the longest known words that end at the gap, start at it, and cross it."""
    cdef const Grapheme* graphemes = stretch.graphemes
    cdef Py_ssize_t start, end, before = 0, after = 0, across = 0, onward = 0
    cdef Py_ssize_t longest = LONGEST_IDEOGRAPHIC if graphemes[i].kind == Kind.IDEOGRAPH else LONGEST_MATCH
    for start in range(max(stretch.start, i - longest), i + 1):
        for end in range(max(i, start + 1), min(stretch.end, start + longest) + 1):
            if familiarity(model, graphemes, start, end):
                if end == i:
                    before = max(before, end - start)
                elif start == i:
                    after = end - start
                else:
                    across = max(across, end - start)
                    if start == piece:
                        onward = end - i
    cdef int so_far = familiarity(model, graphemes, piece, i) << 4 | min(i - piece, 5)
    add(features, before << 4 | after, across)
    add(features, onward, after)
    add(features, so_far, onward << 4 | min(after, 2))
    add(features, window(stretch, i - 1, i), min(i - piece, 3) << 1 | (onward > 0))
    add(features, window(stretch, i, i + 1), min(after, 2) << 1 | (onward > 0))
    add(features, key_of(graphemes, piece, i), 0)
    add(features, key_of(graphemes, piece, i + 1), 0)
    add(features, familiarity(model, graphemes, piece, i + 1), so_far << 4 | min(after, 2))
    # These compare the words that a cut would leave with the word that it would break.
    cdef uint64_t left = word_class(model, graphemes, piece, i)
    cdef uint64_t right = word_class(model, graphemes, i, i + after)
    cdef uint64_t broken = word_class(model, graphemes, piece, i + onward) if onward else 0
    cdef uint64_t last_letter = word_class(model, graphemes, i - 1, i)
    add(features, left, right << 1 | (onward > 0))
    add(features, left, window(stretch, i, i + 1) + (onward > 0))
    add(features, right, window(stretch, i - 1, i) + (onward > 0))
    add(features, left >> 8 << 8 | right >> 8, broken)
    add(features, last_letter, word_class(model, graphemes, i, i + 1) << 1 | (across > 0))


cdef void describe_spaced(
    const SplitTables* model, const Stretch* stretch, Py_ssize_t piece, Py_ssize_t i, FeatureKeys* features
) noexcept nogil:
    """Add features of the segments on each side, and of whether a cut would leave known words."""
    cdef const Grapheme* graphemes = stretch.graphemes
    cdef Py_ssize_t left = segment_start(stretch, i), right = segment_end(stretch, i)
    cdef Py_ssize_t far_left = segment_start(stretch, left), far_right = segment_end(stretch, right)
    if stretch.stage == WORDS:
        far_right = stretch.end
    cdef uint64_t before = key_of(graphemes, left, i), after = key_of(graphemes, i, right)
    cdef uint64_t kinds = group_of(graphemes[i - 1].kind) << 8 | group_of(graphemes[i].kind)
    cdef uint64_t marks = mix(
        kinds if is_word(graphemes[i - 1].kind) else graphemes[i - 1].code,
        kinds if is_word(graphemes[i].kind) else graphemes[i].code,
    ) + stretch.rules[i]
    cdef uint64_t so_far = known(model, key_of(graphemes, piece, i)).count
    cdef uint64_t tag = known(model, key_of(graphemes, piece, i)).tag if so_far else 0
    so_far = magnitude(so_far)
    add(features, before, stretch.rules[i])
    add(features, after, stretch.rules[i])
    add(features, before + stretch.rules[i], after)
    add(features, key_of(graphemes, far_left, i), kinds)
    add(features, key_of(graphemes, i, far_right), kinds)
    add(features, key_of(graphemes, far_left, right), i - far_left)
    add(features, key_of(graphemes, left, far_right), i - left)
    add(features, marks, so_far << 4 | familiarity(model, graphemes, i, right))
    add(features, marks, familiarity(model, graphemes, i, far_right) << 1 | (piece == left))
    add(features, key_of(graphemes, i, far_right), so_far)
    add(features, after, tag)
    add(features, key_of(graphemes, piece, i), familiarity(model, graphemes, i, far_right))
    add(features, marks, min(i - piece, 6) << 8 | graphemes[piece].kind)
    add(features, marks, min(far_right - i, 6) << 8 | kind_at(stretch, right))
    add(features, marks, (piece < left) << 16 | kind_at(stretch, left - 1) << 8 | kind_at(stretch, far_right))
    if stretch.stage == TOKENS:
        add(features, marks, familiarity(model, graphemes, piece, right) << 4 | so_far)
        add(features, marks, familiarity(model, graphemes, piece, far_right) << 4 | (far_right > right))
        add(features, marks, familiarity(model, graphemes, right, far_right) << 4 | so_far)


cdef int describe_gap(
    const SplitTables* model, const Stretch* stretch, Py_ssize_t piece, Py_ssize_t i, FeatureKeys* features
) noexcept nogil:
    """List the features of the gap before `i`, the last cut being at `piece`.

    Returns the score that the default rules give it.
    """
    cdef const Grapheme* graphemes = stretch.graphemes
    cdef uint64_t rule = stretch.rules[i], kinds = graphemes[i - 1].kind << 8 | graphemes[i].kind
    cdef bint unspaced = (
        Kind.IDEOGRAPH <= graphemes[i - 1].kind <= Kind.UNSPACED
        or Kind.IDEOGRAPH <= graphemes[i].kind <= Kind.UNSPACED
        or rule == Rule.LETTERS and stretch.stage == TOKENS
    )
    begin(features, 2 * stretch.stage + unspaced)
    add(features, rule, 0)
    add(features, rule, kinds)
    # A corpus cuts these everywhere or nowhere, so the words around them would only mislead.
    if (rule == Rule.EMOJIS or rule == Rule.PAUSE) and stretch.stage == TOKENS:
        return model.cut_scores[rule]
    add(features, rule << 1 | (piece == i - 1), group_of(graphemes[i - 1].kind))
    add(features, kinds, kind_at(stretch, i - 2) << 8 | kind_at(stretch, i + 1))
    add(features, graphemes[i - 1].code, rule << 8 | graphemes[i].kind)
    add(features, graphemes[i].code, rule << 8 | graphemes[i - 1].kind)
    add(features, window(stretch, i - 1, i + 1), 0)
    add(features, window(stretch, i - 2, i), 0)
    add(features, window(stretch, i, i + 2), 0)
    add(features, window(stretch, i - 2, i + 1), 0)
    add(features, window(stretch, i - 1, i + 2), 0)
    if unspaced:
        describe_unspaced(model, stretch, piece, i, features)
    else:
        add(features, window(stretch, i - 3, i + 1), 0)
        add(features, window(stretch, i - 1, i + 3), 0)
        add(features, window(stretch, i - 2, i + 4), 0)
        describe_spaced(model, stretch, piece, i, features)
    if stretch.stage == TOKENS or rule == Rule.CLITIC:
        return model.cut_scores[rule]
    return WORD_CUT_SCORE


cdef inline bint is_tied(const Stretch* stretch, Py_ssize_t piece, Py_ssize_t i) noexcept nogil:
    """Whether the gap follows a dot that was left on its word, as in "notes.pdf". It is not cut."""
    return (
        stretch.rules[i] == Rule.DOTTED and stretch.graphemes[i - 1].kind == Kind.PERIOD
        and piece < i - 3 and stretch.graphemes[i].kind == Kind.LOWER
    )


cdef void cut(const SplitTables* model, const Stretch* stretch, uint8_t* cuts) noexcept nogil:
    """Set `cuts` for every gap inside the stretch."""
    cdef Py_ssize_t i, piece = stretch.start
    cdef FeatureKeys features
    cdef int score
    for i in range(stretch.start + 1, stretch.end):
        if stretch.rules[i] == Rule.NEVER:
            score = 0
        elif not is_open(model, stretch, i) or is_tied(stretch, piece, i):
            score = stretch.rules[i] == Rule.ALWAYS
        elif model.mask == 0:
            score = model.cut_scores[stretch.rules[i]] if stretch.stage == TOKENS else 0
        else:
            score = describe_gap(model, stretch, piece, i, &features)
            score += score_of(model, &features)
        cuts[i] = UNCUT if score <= 0 else NEW_TOKEN if stretch.stage == TOKENS else NEW_WORD
        if score > 0:
            piece = i
