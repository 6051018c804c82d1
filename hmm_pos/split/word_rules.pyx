"""The default rules for the gaps inside a run, corrected by the vocabulary."""

from hmm_pos.split.forms cimport (
    ABBREVIATED, BEFORE_NUMBER, MOST_PARTS, NOT_SHORT, address_end, before_closers, face_length,
    footnote_start, is_protected, shortening,
)
from hmm_pos.split.graphemes cimport (
    RULE_REACH, Grapheme, Kind, among, is_alphanumeric, is_cased, is_letter, is_word, letters_from,
)
from hmm_pos.split.model cimport FAMILIAR, Trait, word_at


cdef inline void set_rules(RunText run, Py_ssize_t start, Py_ssize_t end, int rule) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(start, end):
        run.at[i].rule = rule


cdef void mark_footnote(RunText run) noexcept nogil:
    """Cut off a footnote number, and the period before it unless that is an abbreviation's."""
    cdef Py_ssize_t start = footnote_start(run), mark
    if start == run.count:
        return
    set_rules(run, start, run.count, NEVER)
    run.at[start].rule, mark = ALWAYS, before_closers(run.at, start) - 1
    if run.at[mark].kind == Kind.PERIOD and run.at[mark - 1].kind != Kind.PERIOD:
        run.at[mark].rule = SHORT_FORM if shortening(run, mark) else ALWAYS


cdef int between_words(int left, int right) noexcept nogil:
    """The rule for the gap between two letters or digits of these kinds."""
    if is_letter(left) and is_letter(right):
        return LETTERS
    if left == Kind.DIGIT and right == Kind.DIGIT:
        return NUMBER
    if is_alphanumeric(left) and is_alphanumeric(right):
        return DIGIT_LETTER if left == Kind.DIGIT else LETTER_DIGIT
    return SCRIPTS if left != right else IDEOGRAPHS if left == Kind.IDEOGRAPH else SYLLABLES


cdef int around_mark(const Grapheme* graphemes, Py_ssize_t i) noexcept nogil:
    """The rule for both sides of a single mark between two letters or digits."""
    cdef const Grapheme* mark = graphemes + i
    if (mark - 1).kind == Kind.DIGIT and mark[1].kind == Kind.DIGIT:
        if among(mark, ".,:/'") or mark.code == 0x66B or mark.code == 0x66C:
            return NUMBER
        if mark.kind == Kind.HYPHEN:
            return RANGE
    if mark.kind == Kind.HYPHEN:
        return COMPOUND
    if mark.kind == Kind.APOSTROPHE:
        return IN_WORD_APOSTROPHE
    if mark.kind == Kind.PERIOD:
        if mark[1].kind == Kind.UPPER and (mark - 1).kind == Kind.LOWER and mark[2].kind != Kind.PERIOD:
            return RUN_ON
        return DOTTED
    return INNER if among(mark, "&_@*") or mark.code == 0xB7 else PUNCTUATION


cdef inline bint is_exponent_sign(const Grapheme* sign) noexcept nogil:
    """Whether this is the sign in a number such as "1e-5"."""
    return among(sign, "+-") and (sign - 1).code == c"e" and (sign - 2).kind == sign[1].kind == Kind.DIGIT


cdef int by_neighbours(const Grapheme* graphemes, Py_ssize_t i) noexcept nogil:
    """The rule for the gap before `i`, from the two graphemes on each side of it."""
    cdef const Grapheme* left = graphemes + i - 1
    cdef const Grapheme* right = graphemes + i
    if is_exponent_sign(left) or is_exponent_sign(right) or is_exponent_sign(right + 1):
        return NEVER
    if is_word(left.kind) and is_word(right.kind):
        return between_words(left.kind, right.kind)
    if Kind.EMOJI <= left.kind <= Kind.FLAG or Kind.EMOJI <= right.kind <= Kind.FLAG:
        return EMOJIS if left.kind == right.kind else ALWAYS
    if is_alphanumeric(left.kind) and is_alphanumeric(right[1].kind):
        return around_mark(graphemes, i)
    if is_alphanumeric(right.kind) and is_alphanumeric((left - 1).kind):
        return around_mark(graphemes, i - 1)
    if is_word(right.kind) and (left - 1).code != left.code:
        if among(left, "#@") and right.kind != Kind.DIGIT:
            return HANDLE
        if right.kind == Kind.DIGIT and among(left, "+-.") and (left - 1).kind in (
            Kind.EDGE, Kind.OPENER, Kind.CURRENCY
        ):
            return SIGN
    if is_word(left.kind) and right.kind in (Kind.TERMINAL, Kind.STOP, Kind.COMMA):
        return PAUSE
    if right.kind == Kind.PERIOD and left.code == c"+" and is_cased((left - 2).kind):  # "g++."
        return ALWAYS
    if left.kind == right.kind == Kind.TERMINAL:
        return REPEAT
    if left.code == right.code and not is_word(left.kind):
        if left.kind != Kind.OPENER and left.kind != Kind.CLOSER and left.code != c'"':
            return REPEAT
    return PUNCTUATION


cdef bint mark_clitic_pair(RunText run, Py_ssize_t i) noexcept nogil:
    """Cut off two hyphenated pieces that start at `i`, such as the "-t-il" of "habite-t-il".

    The vocabulary must have them, as one word or as two. Returns whether it does.
    """
    cdef Py_ssize_t second = i + 1 + letters_from(run.at, i + 1, 1)
    if second == i + 1 or run.at[second].kind != Kind.HYPHEN:
        return False
    cdef Py_ssize_t end = second + 1 + letters_from(run.at, second + 1, 1)
    cdef int together = word_at(run, i, end).count
    cdef int apart = min(word_at(run, i, second).count, word_at(run, second, end).count)
    if end == second + 1 or together == apart == 0:
        return False
    run.at[i].rule, run.at[second].rule = CLITIC, CLITIC if apart > together else IN_WORD_APOSTROPHE
    run.at[i + 1].rule = run.at[second + 1].rule = NEVER
    return True


cdef void mark_clitics(RunText run, Py_ssize_t i) noexcept nogil:
    """Cut at an apostrophe or hyphen inside a word, if that leaves a known word such as "n't"."""
    if run.at[i].kind == Kind.HYPHEN and mark_clitic_pair(run, i):
        return
    cdef Py_ssize_t start = i - letters_from(run.at, i - 1, -1)
    cdef Py_ssize_t end = i + 1 + letters_from(run.at, i + 1, 1)
    cdef bint apostrophe = run.at[i].kind == Kind.APOSTROPHE
    cdef int whole = word_at(run, start, end).count
    cdef int before = word_at(run, start, i + 1).count if start < i else 0
    cdef int after = word_at(run, i, end).count if end > i + 1 else 0
    if not apostrophe and max(before, after) < 5:
        return
    # A stray "don't" does not outweigh a vocabulary that has "n't" hundreds of times.
    if apostrophe and start < i - 1 and end == i + 2:
        if word_at(run, i - 1, end).count > max(after, 4 * whole):
            run.at[i - 1].rule = CLITIC
            run.at[i].rule = run.at[i + 1].rule = IN_WORD_APOSTROPHE
            return
    if max(before, after) > 4 * whole:
        run.at[i].rule = CLITIC if after >= before else IN_WORD_APOSTROPHE
        run.at[i + 1].rule = IN_WORD_APOSTROPHE if after >= before else CLITIC


cdef inline bint is_seam(int rule) noexcept nogil:
    """Whether a known word may start or end at a gap with this rule."""
    return rule != LETTERS and rule != NUMBER and rule != NEVER


cdef bint is_trusted(RunText run, Py_ssize_t start, Py_ssize_t end) noexcept nogil:
    """Whether this is a known word, and not a far commoner one with a closing quote left on it.

    A word that ends in a comma or a semicolon is a slip of the corpus.
    """
    if run.at[end - 1].kind == Kind.COMMA:
        return False
    cdef int count = word_at(run, start, end).count
    if 0 < count < FAMILIAR and run.at[end - 1].kind == Kind.APOSTROPHE:
        if not is_word(run.at[end].kind):
            return word_at(run, start, end - 1).count <= 4 * count
    return count > 0


cdef void mark_known(RunText run) noexcept nogil:
    """Mark the gaps inside known words as KNOWN, taking the longest word first from the left."""
    cdef Py_ssize_t start = 0, end, best, parts, i
    cdef bint has_word
    while start < run.count:
        best, parts, has_word = 0, 0, False
        for end in range(start + 1, min(run.count, start + RULE_REACH) + 1):
            has_word |= is_word(run.at[end - 1].kind)
            if end < run.count and not is_seam(run.at[end].rule):
                continue
            parts += 1
            if parts > 1 and has_word and run.at[end - 1].kind != Kind.PERIOD:
                if is_trusted(run, start, end):
                    best = end
            if parts == MOST_PARTS or run.at[end].rule == ALWAYS or run.at[end].rule == CLITIC:
                break
        for i in range(start + 1, best):
            if is_seam(run.at[i].rule):
                run.at[i].rule = KNOWN
        if best and run.at[start].rule == SYLLABLES:
            run.at[start].rule = IDEOGRAPHS
        if best and run.at[best].rule == SYLLABLES:
            run.at[best].rule = IDEOGRAPHS
        start = max(best, start + 1)
        while start < run.count and not is_seam(run.at[start].rule):
            start += 1


cdef void mark_whole(RunText run) noexcept nogil:
    """Mark the gaps inside the lexicon's words as NEVER, taking the longest word first."""
    cdef Py_ssize_t end, start = 0
    while start < run.count:
        if is_seam(run.at[start].rule):
            for end in range(min(run.count, start + RULE_REACH), start + 1, -1):
                if is_seam(run.at[end].rule) and word_at(run, start, end).traits & Trait.IS_WHOLE:
                    set_rules(run, start + 1, end, NEVER)
                    start = end - 1
                    break
        start += 1


cdef void mark_handle(RunText run, Py_ssize_t i) noexcept nogil:
    """Mark the gaps of the user name or hashtag at `i`. It may hold digits, "-" and "_"."""
    while is_alphanumeric(run.at[i].kind) or (
        among(run.at + i, "-_") and is_alphanumeric(run.at[i + 1].kind)
    ):
        if is_seam(run.at[i].rule):
            run.at[i].rule = HANDLE
        i += 1
    if run.at[i].code == c"#" and is_letter(run.at[i + 1].kind):  # another hashtag follows
        run.at[i + 1].rule = HANDLE


cdef int apply_rules(RunText run, bint last) except -1 nogil:
    """Set the `rule` of each grapheme, and of the edge after the last.

    `last` says whether the run ends a sentence.
    """
    cdef Py_ssize_t i, end, tail = before_closers(run.at, run.count), letters = 0
    cdef int short_form
    while is_letter(run.at[letters].kind) and not run.at[letters].after_break:
        letters += 1
    cdef bint one_word = letters > 0  # whether the run is letters, with only marks after them
    set_rules(run, 0, letters, LETTERS)
    run.at[0].rule = run.at[run.count].rule = ALWAYS
    for i in range(max(letters, 1), run.count):
        run.at[i].rule = by_neighbours(run.at, i)
        one_word &= not is_word(run.at[i].kind)
    if one_word and word_at(run, 0, letters).count >= FAMILIAR:
        set_rules(run, 1, letters, NEVER)
    if letters == run.count:
        if run.model.has_whole and word_at(run, 0, run.count).traits & Trait.IS_WHOLE:
            set_rules(run, 1, run.count, NEVER)
        return 0
    for i in range(1, run.count):
        if run.at[i].rule == run.at[i + 1].rule and run.at[i].rule in (IN_WORD_APOSTROPHE, COMPOUND):
            if not is_word(run.at[i].kind):
                mark_clitics(run, i)
        elif run.at[i].kind == Kind.PERIOD and is_word(run.at[i - 1].kind):
            if run.at[i].rule == DOTTED and run.at[i + 2].kind == Kind.PERIOD:
                run.at[i].rule = SHORT_FORM if shortening(run, i + 2) else DOTTED
            if run.at[i].rule != PUNCTUATION and run.at[i].rule != RUN_ON:
                continue
            short_form = shortening(run, i)
            if run.at[i + 1].kind == Kind.PERIOD:
                if short_form == ABBREVIATED and run.at[i + 2].kind != Kind.PERIOD:
                    run.at[i].rule, run.at[i + 1].rule = SHORT_FORM, LAST_PERIOD
            elif last and i + 1 == tail:
                run.at[i].rule = LAST_PERIOD if short_form in (NOT_SHORT, BEFORE_NUMBER) else LAST_SHORT_FORM
            elif short_form != NOT_SHORT:
                run.at[i].rule = SHORT_FORM
            elif run.at[i].rule != RUN_ON:
                run.at[i].rule = INNER_PERIOD
    mark_known(run)
    for i in range(max(letters, 1), run.count):
        if run.at[i].rule != LETTERS and is_protected(run, i):
            run.at[i].rule = PROTECTED
    mark_footnote(run)
    i = 0
    while i < run.count:
        end = 0
        if not is_word(run.at[i].kind):
            end = i + face_length(run.at + i)
            if end > i:
                set_rules(run, i + 1, end, FACE)
            elif run.at[i + 1].rule == HANDLE:
                mark_handle(run, i + 1)
        elif not is_alphanumeric(run.at[i - 1].kind):
            end = address_end(run, i)
            if end > i:
                set_rules(run, i + 1, end, NEVER)
                run.at[i].rule = run.at[end].rule = ALWAYS
        if run.at[i].after_break and run.at[i].rule != NEVER:
            # A zero-width space parts two words, unless they make a known one together.
            if run.at[i].rule != LETTERS or not word_at(
                run, i - letters_from(run.at, i - 1, -1), i + letters_from(run.at, i, 1)
            ).count:
                run.at[i].rule = ALWAYS
        i = max(end, i + 1)
    if run.model.has_whole:
        mark_whole(run)
    return 0
