"""The default rules for the gaps inside a run, corrected by the vocabulary."""

from libc.string cimport memset

from hmm_pos.split.graphemes cimport (
    RULE_REACH, Kind, among, is_alphanumeric, is_cased, is_final, is_letter, is_word, key_of,
    letters_from, may_close, spells,
)
from hmm_pos.split.model cimport FAMILIAR, Trait, known
from hmm_pos.split.protected_forms cimport is_protected

from hmm_pos.text.redaction import is_name

cdef enum:
    MOST_PARTS = 8  # the most stretches of letters, digits or marks that a known word may have
    MOST_FOOTNOTE_DIGITS = 3


cdef int shortening(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t period) noexcept nogil:
    """What kind of abbreviation ends at this period."""
    cdef Py_ssize_t length = letters_from(graphemes, period - 1, -1), start = period - length
    cdef Py_ssize_t longest = length, parts = 1
    if length == 0 or graphemes[start - 1].kind == Kind.DIGIT:
        return NOT_SHORT
    if graphemes[start - 1].kind == Kind.APOSTROPHE and is_word(graphemes[start - 2].kind):
        if length <= 2 and graphemes[start].kind != Kind.UPPER or length == 1:
            return NOT_SHORT
    while parts < MOST_PARTS and graphemes[start - 1].kind == Kind.PERIOD:
        length = letters_from(graphemes, start - 2, -1)
        if length == 0:
            break
        start, longest, parts = start - 1 - length, max(longest, length), parts + 1
    cdef int traits = known(model, key_of(graphemes, start, period)).traits
    cdef bint is_capital = graphemes[start].kind == Kind.UPPER
    if is_capital and period - start == 1 and not traits & Trait.IS_TITLE:
        return NOT_SHORT if graphemes[start - 1].code == c"&" else ONE_LETTER
    if traits & Trait.IS_LEADING or traits & Trait.IS_TITLE and is_capital:
        return BEFORE_MORE
    if traits & Trait.IS_ABBREVIATION or parts > 1 and longest <= 2:
        return ABBREVIATED
    if traits & Trait.IS_NUMBERED or period - start == 1 and graphemes[start].kind == Kind.LOWER:
        return BEFORE_NUMBER
    return NOT_SHORT


cdef Py_ssize_t before_closers(const Grapheme* graphemes, Py_ssize_t end) noexcept nogil:
    """Where the closing quotes, brackets and citations such as "[12]" that end here start."""
    cdef Py_ssize_t i
    while may_close(graphemes[end - 1].kind):
        i = end = end - 1
        if graphemes[end].code == c"]":
            while graphemes[i - 1].kind == Kind.DIGIT and end - i < 3:
                i -= 1
            if i < end and graphemes[i - 1].code == c"[":
                end = i - 1
    return end


cdef Py_ssize_t footnote_start(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count
) noexcept nogil:
    """Where the footnote number starts in a run such as "rose.12" or "rose.¹²"; else `count`.

    Several numbers, as in "rose.3,7-9", count as one. Plain digits are no footnote after a number
    or an abbreviation, as in "3.12" and "Fig.2".
    """
    cdef Py_ssize_t start = count, digits = 0, mark
    while count - start < RULE_REACH:
        if graphemes[start - 1].kind == Kind.DIGIT:
            digits += 1
        elif digits and graphemes[start - 2].kind == Kind.DIGIT and (
            graphemes[start - 1].code == c"," or Kind.HYPHEN <= graphemes[start - 1].kind <= Kind.DASH
        ):
            digits = 0
        else:
            break
        start -= 1
    if not 0 < digits <= MOST_FOOTNOTE_DIGITS:
        return count
    mark = before_closers(graphemes, start) - 1
    if mark < 1 or not is_final(graphemes[mark].kind):
        return count
    if graphemes[start].is_raised:
        return start
    if may_close(graphemes[mark - 1].kind) or graphemes[mark - 1].code == c"%":
        return start
    if mark + 1 < start and is_word(graphemes[mark - 1].kind):  # a quote or bracket closes between
        return start
    if is_cased(graphemes[mark - 1].kind) and is_cased(graphemes[mark - 2].kind) and (
        graphemes[mark].kind != Kind.PERIOD or shortening(model, graphemes, mark) == NOT_SHORT
    ):
        return start
    return count


cdef void mark_footnote(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, uint8_t* rules
) noexcept nogil:
    """Cut off a footnote number, and the period before it unless that is an abbreviation's."""
    cdef Py_ssize_t start = footnote_start(model, graphemes, count), mark
    if start == count:
        return
    memset(rules + start, NEVER, count - start)
    rules[start], mark = ALWAYS, before_closers(graphemes, start) - 1
    if graphemes[mark].kind == Kind.PERIOD and graphemes[mark - 1].kind != Kind.PERIOD:
        rules[mark] = SHORT_FORM if shortening(model, graphemes, mark) else ALWAYS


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


cdef bint mark_clitic_pair(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t i, uint8_t* rules
) noexcept nogil:
    """Cut off two hyphenated pieces that start at `i`, such as the "-t-il" of "habite-t-il".

    The vocabulary must have them, as one word or as two. Returns whether it does.
    """
    cdef Py_ssize_t second = i + 1 + letters_from(graphemes, i + 1, 1)
    if second == i + 1 or graphemes[second].kind != Kind.HYPHEN:
        return False
    cdef Py_ssize_t end = second + 1 + letters_from(graphemes, second + 1, 1)
    cdef int together = known(model, key_of(graphemes, i, end)).count
    cdef int apart = min(
        known(model, key_of(graphemes, i, second)).count,
        known(model, key_of(graphemes, second, end)).count,
    )
    if end == second + 1 or together == apart == 0:
        return False
    rules[i], rules[second] = CLITIC, CLITIC if apart > together else IN_WORD_APOSTROPHE
    rules[i + 1] = rules[second + 1] = NEVER
    return True


cdef void mark_clitics(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t i, uint8_t* rules
) noexcept nogil:
    """Cut at an apostrophe or hyphen inside a word, if that leaves a known word such as "n't"."""
    if graphemes[i].kind == Kind.HYPHEN and mark_clitic_pair(model, graphemes, i, rules):
        return
    cdef Py_ssize_t start = i - letters_from(graphemes, i - 1, -1)
    cdef Py_ssize_t end = i + 1 + letters_from(graphemes, i + 1, 1)
    cdef bint apostrophe = graphemes[i].kind == Kind.APOSTROPHE
    cdef int whole = known(model, key_of(graphemes, start, end)).count
    cdef int before = known(model, key_of(graphemes, start, i + 1)).count if start < i else 0
    cdef int after = known(model, key_of(graphemes, i, end)).count if end > i + 1 else 0
    if not apostrophe and max(before, after) < 5:
        return
    # A stray "don't" does not outweigh a vocabulary that has "n't" hundreds of times.
    if apostrophe and start < i - 1 and end == i + 2:
        if known(model, key_of(graphemes, i - 1, end)).count > max(after, 4 * whole):
            rules[i - 1], rules[i], rules[i + 1] = CLITIC, IN_WORD_APOSTROPHE, IN_WORD_APOSTROPHE
            return
    if max(before, after) > 4 * whole:
        rules[i] = CLITIC if after >= before else IN_WORD_APOSTROPHE
        rules[i + 1] = IN_WORD_APOSTROPHE if after >= before else CLITIC


cdef inline bint is_seam(int rule) noexcept nogil:
    """Whether a known word may start or end at a gap with this rule."""
    return rule != LETTERS and rule != NUMBER and rule != NEVER


cdef bint is_trusted(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t end
) noexcept nogil:
    """Whether this is a known word, and not a far commoner one with a closing quote left on it.

    A word that ends in a comma or a semicolon is a slip of the corpus.
    """
    if graphemes[end - 1].kind == Kind.COMMA:
        return False
    cdef int count = known(model, key_of(graphemes, start, end)).count
    if 0 < count < FAMILIAR and graphemes[end - 1].kind == Kind.APOSTROPHE:
        if not is_word(graphemes[end].kind):
            return known(model, key_of(graphemes, start, end - 1)).count <= 4 * count
    return count > 0


cdef void mark_known(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, uint8_t* rules
) noexcept nogil:
    """Mark the gaps inside known words as KNOWN, taking the longest word first from the left."""
    cdef Py_ssize_t start = 0, end, best, parts, i
    cdef bint has_word
    while start < count:
        best, parts, has_word = 0, 0, False
        for end in range(start + 1, min(count, start + RULE_REACH) + 1):
            has_word |= is_word(graphemes[end - 1].kind)
            if end < count and not is_seam(rules[end]):
                continue
            parts += 1
            if parts > 1 and has_word and graphemes[end - 1].kind != Kind.PERIOD:
                if is_trusted(model, graphemes, start, end):
                    best = end
            if parts == MOST_PARTS or rules[end] == ALWAYS or rules[end] == CLITIC:
                break
        for i in range(start + 1, best):
            if is_seam(rules[i]):
                rules[i] = KNOWN
        if best:
            for i in range(2):
                end = best if i else start
                if rules[end] == SYLLABLES:
                    rules[end] = IDEOGRAPHS
        start = max(best, start + 1)
        while start < count and not is_seam(rules[start]):
            start += 1


cdef void mark_whole(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, uint8_t* rules
) noexcept nogil:
    """Mark the gaps inside the lexicon's words as NEVER, taking the longest word first."""
    cdef Py_ssize_t end, start = 0
    while start < count:
        if is_seam(rules[start]):
            for end in range(min(count, start + RULE_REACH), start + 1, -1):
                if is_seam(rules[end]) and (
                    known(model, key_of(graphemes, start, end)).traits & Trait.IS_WHOLE
                ):
                    memset(rules + start + 1, NEVER, end - start - 1)
                    start = end - 1
                    break
        start += 1


cdef Py_ssize_t face_length(const Grapheme* grapheme) noexcept nogil:
    """The length of an emoticon that starts here, or 0."""
    cdef Py_ssize_t length = 1
    if spells(grapheme, "^_^") or spells(grapheme, "-_-"):
        return 3
    if not among(grapheme, ":;="):
        return 0
    length += among(grapheme + 1, "-'")
    if not among(grapheme + length, ")(dp/|") or is_word(grapheme[length + 1].kind):
        return 0
    if is_word((grapheme - 1).kind) and not among(grapheme + length, ")("):
        return 0
    length += 1
    while length < 8 and grapheme[length].code == grapheme[length - 1].code:
        length += 1
    return 0 if is_word(grapheme[length].kind) else length


cdef void mark_handle(const Grapheme* graphemes, Py_ssize_t i, uint8_t* rules) noexcept nogil:
    """Mark the gaps of the user name or hashtag at `i`. It may hold digits, "-" and "_"."""
    while is_alphanumeric(graphemes[i].kind) or (
        among(graphemes + i, "-_") and is_alphanumeric(graphemes[i + 1].kind)
    ):
        if is_seam(rules[i]):
            rules[i] = HANDLE
        i += 1
    if graphemes[i].code == c"#" and is_letter(graphemes[i + 1].kind):  # another hashtag follows
        rules[i + 1] = HANDLE


cdef Py_ssize_t link_end(const Grapheme* graphemes, Py_ssize_t start) noexcept nogil:
    """Where a URL ends: before the punctuation that follows it, and a bracket it did not open."""
    cdef Py_ssize_t i = start, end = start, depth = 0
    while is_alphanumeric(graphemes[i].kind) or 32 < graphemes[i].code < 127 or (
        is_word(graphemes[i].kind) and (graphemes[i - 1].code == c"/" or graphemes[i - 1].kind > Kind.DIGIT)
    ):
        depth += (graphemes[i].kind == Kind.OPENER) - (graphemes[i].kind == Kind.CLOSER)
        if depth < 0 or among(graphemes + i, '<>"') or graphemes[i].kind in (Kind.EMOJI, Kind.STOP):
            break
        if not is_word(graphemes[i].kind) and graphemes[i + 1].offset - graphemes[i].offset == 3:
            break  # at a full-width mark
        if is_word(graphemes[i].kind) or among(graphemes + i, "/=#_-)]"):
            end = i + 1
        i += 1
    return end


cdef int is_dotted_name(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start, Py_ssize_t dot, Py_ssize_t end
) except -1 nogil:
    """Whether these graphemes, whose last dot is at `dot`, are a host's, a file's or a module's name.

    `hmm_pos.text.redaction` decides that for every stage. But an unfamiliar ending is a word of its
    own if it follows an abbreviation. So is one with a capital, between two known words.
    """
    cdef Py_ssize_t i
    cdef bint are_words = (
        known(model, key_of(graphemes, start, dot)).count and known(model, key_of(graphemes, dot + 1, end)).count
    )
    cdef bint is_short = shortening(model, graphemes, dot) not in (NOT_SHORT, ONE_LETTER, BEFORE_NUMBER)
    cdef bint may_be_word = is_short or graphemes[dot + 1].kind == Kind.UPPER and are_words
    if graphemes[dot + 1].code >= 128:
        return False
    with gil:
        name = "".join([
            (chr(graphemes[i].code).upper() if graphemes[i].kind == Kind.UPPER else chr(graphemes[i].code))
            if graphemes[i].code < 128 else "x"
            for i in range(start, end + (graphemes[end].kind == Kind.PERIOD))
        ])
        return is_name(name, may_be_word)


cdef Py_ssize_t address_end(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t start) except -1 nogil:
    """The end of a URL, e-mail address, host name or file name that starts here, or 0."""
    cdef Py_ssize_t i = start, dot = 0, at = 0
    if spells(graphemes + start, "www.") and is_word(graphemes[start + 4].kind):
        return link_end(graphemes, start)
    if spells(graphemes + start, "mailto:"):
        i += 7
    while i < start + 8 * RULE_REACH:
        if graphemes[i].code == c"@" and not at and is_alphanumeric(graphemes[i + 1].kind):
            at, dot = i, 0
        elif graphemes[i].kind == Kind.PERIOD and is_alphanumeric(graphemes[i + 1].kind):
            dot = i
        elif spells(graphemes + i, "...@") and not at:  # as mail archives shorten an address
            i += 2
        elif not (is_alphanumeric(graphemes[i].kind) or among(graphemes + i, "-_" if at else "-_+%")):
            break
        i += 1
    if spells(graphemes + i, "://") and not dot:
        return link_end(graphemes, start)
    if at and dot:
        while not is_word(graphemes[i - 1].kind):
            i -= 1
        return i
    if dot <= start or not is_letter(graphemes[dot + 1].kind):
        return 0
    if 2 <= i - dot - 1 == letters_from(graphemes, dot + 1, 1) and dot > start + 1:
        if graphemes[i].code == c"/" and graphemes[dot + 1].kind == Kind.LOWER:
            return link_end(graphemes, start)
    i = dot + 1
    while is_alphanumeric(graphemes[i].kind) or graphemes[i].code == c"_":
        i += 1
    return i if i - dot > 2 and i - start < 8 * RULE_REACH and is_dotted_name(model, graphemes, start, dot, i) else 0


cdef int apply_rules(
    const SplitTables* model, const Grapheme* graphemes, Py_ssize_t count, bint last, uint8_t* rules
) except -1 nogil:
    """Set `rules[i]` to the rule for the gap before grapheme `i`, from 0 to `count`.

    `last` says whether the run ends a sentence.
    """
    cdef Py_ssize_t i, end, tail = before_closers(graphemes, count), letters = 0
    cdef int short_form
    while is_letter(graphemes[letters].kind) and not graphemes[letters].after_break:
        letters += 1
    cdef bint one_word = letters > 0  # whether the run is letters, with only marks after them
    memset(rules, LETTERS, letters)
    rules[0] = rules[count] = ALWAYS
    for i in range(max(letters, 1), count):
        rules[i] = by_neighbours(graphemes, i)
        one_word &= not is_word(graphemes[i].kind)
    if one_word and known(model, key_of(graphemes, 0, letters)).count >= FAMILIAR:
        memset(rules + 1, NEVER, letters - 1)
    if letters == count:
        if model.has_whole and known(model, key_of(graphemes, 0, count)).traits & Trait.IS_WHOLE:
            memset(rules + 1, NEVER, count - 1)
        return 0
    for i in range(1, count):
        if rules[i] == rules[i + 1] and rules[i] in (IN_WORD_APOSTROPHE, COMPOUND):
            if not is_word(graphemes[i].kind):
                mark_clitics(model, graphemes, i, rules)
        elif graphemes[i].kind == Kind.PERIOD and is_word(graphemes[i - 1].kind):
            if rules[i] == DOTTED and graphemes[i + 2].kind == Kind.PERIOD:
                rules[i] = SHORT_FORM if shortening(model, graphemes, i + 2) else DOTTED
            if rules[i] != PUNCTUATION and rules[i] != RUN_ON:
                continue
            short_form = shortening(model, graphemes, i)
            if graphemes[i + 1].kind == Kind.PERIOD:
                if short_form == ABBREVIATED and graphemes[i + 2].kind != Kind.PERIOD:
                    rules[i], rules[i + 1] = SHORT_FORM, LAST_PERIOD
            elif last and i + 1 == tail:
                rules[i] = LAST_PERIOD if short_form in (NOT_SHORT, BEFORE_NUMBER) else LAST_SHORT_FORM
            elif short_form != NOT_SHORT:
                rules[i] = SHORT_FORM
            elif rules[i] != RUN_ON:
                rules[i] = INNER_PERIOD
    mark_known(model, graphemes, count, rules)
    for i in range(max(letters, 1), count):
        if rules[i] != LETTERS and is_protected(model, graphemes, i):
            rules[i] = PROTECTED
    mark_footnote(model, graphemes, count, rules)
    i = 0
    while i < count:
        end = 0
        if not is_word(graphemes[i].kind):
            end = i + face_length(graphemes + i)
            if end > i:
                memset(rules + i + 1, FACE, end - i - 1)
            elif rules[i + 1] == HANDLE:
                mark_handle(graphemes, i + 1, rules)
        elif not is_alphanumeric(graphemes[i - 1].kind):
            end = address_end(model, graphemes, i)
            if end > i:
                memset(rules + i + 1, NEVER, end - i - 1)
                rules[i] = rules[end] = ALWAYS
        if graphemes[i].after_break and rules[i] != NEVER:
            # A zero-width space parts two words, unless they make a known one together.
            if rules[i] != LETTERS or not known(model, key_of(
                graphemes, i - letters_from(graphemes, i - 1, -1), i + letters_from(graphemes, i, 1)
            )).count:
                rules[i] = ALWAYS
        i = max(end, i + 1)
    if model.has_whole:
        mark_whole(model, graphemes, count, rules)
    return 0
