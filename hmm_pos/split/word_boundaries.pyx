"""The classifier that decides the gaps inside a run, from left to right."""

from hmm_pos.rescore.scorer cimport SCALE
from hmm_pos.split.graphemes cimport Kind, is_word, key_of, letters_from
from hmm_pos.split.model cimport TOKENS, WORDS, Known, add, begin, is_pair, magnitude, score_of, word_at
from hmm_pos.split.word_rules cimport Rule

cdef enum:
    REACH = 24  # graphemes that a feature may look along
    # The most graphemes of a known word that is looked for in text without spaces.
    LONGEST_MATCH = 10
    LONGEST_IDEOGRAPHIC = 5
    WORD_CUT_SCORE = -3 * SCALE  # the default score of a cut inside a token


cdef bint may_part_letters(RunText run, Py_ssize_t i) noexcept nogil:
    """Whether the corpus gives a reason to cut a plain word before `i`.

    It does if it has productive clitics, or if it writes these very two words as one.
    """
    if is_pair(run.model, mix(run.stage, 0)):  # this stage may cut any plain word
        return True
    cdef uint64_t before = key_of(run.at, i - letters_from(run.at, i - 1, -1), i)
    return run.stage == TOKENS and is_pair(
        run.model, mix(before, key_of(run.at, i, i + letters_from(run.at, i, 1)))
    )


cdef bint is_open(RunText run, Py_ssize_t i) noexcept nogil:
    """Whether the classifier decides this gap. Most gaps lie between letters that are never parted."""
    cdef int rule = run.at[i].rule
    if rule <= Rule.ALWAYS:
        return False
    if rule == Rule.PROTECTED:
        return is_pair(run.model, protected_key(run, i))
    if run.stage == TOKENS and rule != Rule.LETTERS:
        return run.at[i - 1].kind != Kind.DIGIT or run.at[i].kind != Kind.DIGIT
    return (
        run.stage == WORDS and is_pair(run.model, onset_key(run, i))
        or is_pair(run.model, pair_key(run, i))
    ) and (rule != Rule.LETTERS or may_part_letters(run, i))


cdef inline int group_of(int kind) noexcept nogil:
    return Kind.LETTER if is_letter(kind) else kind


cdef inline Py_ssize_t segment_start(RunText run, Py_ssize_t end) noexcept nogil:
    """Where the letters, the digits or the marks of one kind that end here start."""
    cdef Py_ssize_t i = end, limit = max(run.start, end - REACH)
    cdef int group = group_of(run.at[end - 1].kind)
    while i > limit and group_of(run.at[i - 1].kind) == group:
        i -= 1
    return i


cdef inline Py_ssize_t segment_end(RunText run, Py_ssize_t start) noexcept nogil:
    cdef Py_ssize_t i = start, limit = min(run.end, start + REACH)
    while i < limit and group_of(run.at[i].kind) == group_of(run.at[start].kind):
        i += 1
    return i


cdef inline uint64_t window(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """The key of the graphemes from `start` to `end`, and of whether they overrun the stretch."""
    cdef uint64_t key = key_of(run.at, max(start, run.start), min(end, run.end))
    return key + (start < run.start) + 2 * (end > run.end)


cdef inline int kind_at(RunText run, Py_ssize_t i) noexcept nogil:
    return run.at[i].kind if run.start <= i < run.end else Kind.EDGE


cdef inline int familiarity(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    return magnitude(word_at(run, start, end).count)


cdef inline uint64_t word_class(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """One number for a word's length, its familiarity, and in the lowest byte its commonest tag."""
    cdef Known word = word_at(run, start, end)
    return min(end - start, 3) << 11 | magnitude(word.count) << 8 | (word.tag if word.count else 0)


cdef void describe_unspaced(RunText run, Py_ssize_t i, FeatureKeys* features) noexcept nogil:
    """Add features of the longest known words that end at the gap, start at it, and cross it."""
    cdef Py_ssize_t start, end, before = 0, after = 0, across = 0, onward = 0
    cdef Py_ssize_t longest = LONGEST_IDEOGRAPHIC if run.at[i].kind == Kind.IDEOGRAPH else LONGEST_MATCH
    for start in range(max(run.start, i - longest), i + 1):
        for end in range(max(i, start + 1), min(run.end, start + longest) + 1):
            if familiarity(run, start, end):
                if end == i:
                    before = max(before, end - start)
                elif start == i:
                    after = end - start
                else:
                    across = max(across, end - start)
                    if start == run.piece:
                        onward = end - i
    cdef int so_far = familiarity(run, run.piece, i) << 4 | min(i - run.piece, 5)
    add(features, before << 4 | after, across)
    add(features, onward, after)
    add(features, so_far, onward << 4 | min(after, 2))
    add(features, window(run, i - 1, i), min(i - run.piece, 3) << 1 | (onward > 0))
    add(features, window(run, i, i + 1), min(after, 2) << 1 | (onward > 0))
    add(features, key_of(run.at, run.piece, i), 0)
    add(features, key_of(run.at, run.piece, i + 1), 0)
    add(features, familiarity(run, run.piece, i + 1), so_far << 4 | min(after, 2))
    # These compare the words that a cut would leave with the word that it would break.
    cdef uint64_t left = word_class(run, run.piece, i)
    cdef uint64_t right = word_class(run, i, i + after)
    cdef uint64_t broken = word_class(run, run.piece, i + onward) if onward else 0
    cdef uint64_t last_letter = word_class(run, i - 1, i)
    add(features, left, right << 1 | (onward > 0))
    add(features, left, window(run, i, i + 1) + (onward > 0))
    add(features, right, window(run, i - 1, i) + (onward > 0))
    add(features, left >> 8 << 8 | right >> 8, broken)
    add(features, last_letter, word_class(run, i, i + 1) << 1 | (across > 0))


cdef void describe_spaced(RunText run, Py_ssize_t i, FeatureKeys* features) noexcept nogil:
    """Add features of the segments on each side, and of whether a cut would leave known words."""
    cdef Py_ssize_t left = segment_start(run, i), right = segment_end(run, i)
    cdef Py_ssize_t far_left = segment_start(run, left), far_right = segment_end(run, right)
    if run.stage == WORDS:
        far_right = run.end
    cdef uint64_t before = key_of(run.at, left, i), after = key_of(run.at, i, right)
    cdef uint64_t kinds = group_of(run.at[i - 1].kind) << 8 | group_of(run.at[i].kind)
    cdef uint64_t marks = mix(
        kinds if is_word(run.at[i - 1].kind) else run.at[i - 1].code,
        kinds if is_word(run.at[i].kind) else run.at[i].code,
    ) + run.at[i].rule
    cdef Known word = word_at(run, run.piece, i)
    cdef uint64_t so_far = magnitude(word.count), tag = word.tag if word.count else 0
    add(features, before, run.at[i].rule)
    add(features, after, run.at[i].rule)
    add(features, before + run.at[i].rule, after)
    add(features, key_of(run.at, far_left, i), kinds)
    add(features, key_of(run.at, i, far_right), kinds)
    add(features, key_of(run.at, far_left, right), i - far_left)
    add(features, key_of(run.at, left, far_right), i - left)
    add(features, marks, so_far << 4 | familiarity(run, i, right))
    add(features, marks, familiarity(run, i, far_right) << 1 | (run.piece == left))
    add(features, key_of(run.at, i, far_right), so_far)
    add(features, after, tag)
    add(features, key_of(run.at, run.piece, i), familiarity(run, i, far_right))
    add(features, marks, min(i - run.piece, 6) << 8 | run.at[run.piece].kind)
    add(features, marks, min(far_right - i, 6) << 8 | kind_at(run, right))
    add(features, marks, (run.piece < left) << 16 | kind_at(run, left - 1) << 8 | kind_at(run, far_right))
    if run.stage == TOKENS:
        add(features, marks, familiarity(run, run.piece, right) << 4 | so_far)
        add(features, marks, familiarity(run, run.piece, far_right) << 4 | (far_right > right))
        add(features, marks, familiarity(run, right, far_right) << 4 | so_far)


cdef int describe_gap(RunText run, Py_ssize_t i, FeatureKeys* features) noexcept nogil:
    """List the features of the gap before `i`. Returns the score that the default rules give it."""
    cdef uint64_t rule = run.at[i].rule, kinds = run.at[i - 1].kind << 8 | run.at[i].kind
    cdef bint unspaced = (
        Kind.IDEOGRAPH <= run.at[i - 1].kind <= Kind.UNSPACED
        or Kind.IDEOGRAPH <= run.at[i].kind <= Kind.UNSPACED
        or rule == Rule.LETTERS and run.stage == TOKENS
    )
    begin(features, 2 * run.stage + unspaced)
    add(features, rule, 0)
    add(features, rule, kinds)
    # A corpus cuts these everywhere or nowhere, so the words around them would only mislead.
    if (rule == Rule.EMOJIS or rule == Rule.PAUSE) and run.stage == TOKENS:
        return run.model.cut_scores[rule]
    add(features, rule << 1 | (run.piece == i - 1), group_of(run.at[i - 1].kind))
    add(features, kinds, kind_at(run, i - 2) << 8 | kind_at(run, i + 1))
    add(features, run.at[i - 1].code, rule << 8 | run.at[i].kind)
    add(features, run.at[i].code, rule << 8 | run.at[i - 1].kind)
    add(features, window(run, i - 1, i + 1), 0)
    add(features, window(run, i - 2, i), 0)
    add(features, window(run, i, i + 2), 0)
    add(features, window(run, i - 2, i + 1), 0)
    add(features, window(run, i - 1, i + 2), 0)
    if unspaced:
        describe_unspaced(run, i, features)
    else:
        add(features, window(run, i - 3, i + 1), 0)
        add(features, window(run, i - 1, i + 3), 0)
        add(features, window(run, i - 2, i + 4), 0)
        describe_spaced(run, i, features)
    if run.stage == TOKENS or rule == Rule.CLITIC:
        return run.model.cut_scores[rule]
    return WORD_CUT_SCORE


cdef inline bint is_tied(RunText run, Py_ssize_t i) noexcept nogil:
    """Whether the gap follows a dot that was left on its word, as in "notes.pdf". It is not cut."""
    return (
        run.at[i].rule == Rule.DOTTED and run.at[i - 1].kind == Kind.PERIOD
        and run.piece < i - 3 and run.at[i].kind == Kind.LOWER
    )


cdef void cut(RunText run, Py_ssize_t start, Py_ssize_t end, Stage stage) noexcept nogil:
    """Set `is_cut` for every gap inside this stretch of the run."""
    cdef Py_ssize_t i
    cdef FeatureKeys features
    cdef int score
    run.start, run.end, run.piece, run.stage = start, end, start, stage
    for i in range(start + 1, end):
        if run.at[i].rule == Rule.NEVER:
            score = 0
        elif not is_open(run, i) or is_tied(run, i):
            score = run.at[i].rule == Rule.ALWAYS
        elif run.model.mask == 0:
            score = run.model.cut_scores[run.at[i].rule] if stage == TOKENS else 0
        else:
            score = describe_gap(run, i, &features)
            score += score_of(run.model, &features)
        run.at[i].is_cut = score > 0
        if score > 0:
            run.piece = i
