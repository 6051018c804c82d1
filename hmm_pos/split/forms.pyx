"""Recognises abbreviations, footnote numbers, emoticons, addresses and protected forms.

A *protected form* looks like several tokens and is one, as "H1N1", "C++" and "1/2" do. Corpora have
few of these, and a classifier would cut them as it cuts the commoner things that they resemble. So
a gap inside one is never cut, unless the corpus cuts most gaps like it.
"""

from hmm_pos.split.graphemes cimport (
    RULE_REACH, Kind, among, is_alphanumeric, is_cased, is_final, is_letter, is_word, key_with_letter,
    letters_from, may_close, spells,
)
from hmm_pos.split.model cimport Trait, known, word_at

from hmm_pos.text.redaction import is_name

cdef enum:
    MOST_FOOTNOTE_DIGITS = 3
    FRACTION_SLASH = 0x2044
    MOST_FRACTION_DIGITS = 3  # on each side of the slash
    DROPPED_LETTER_ODDS = 16  # "going" must be this many times as common as "goin"


cdef int shortening(RunText run, Py_ssize_t period) noexcept nogil:
    """What kind of abbreviation ends at this period."""
    cdef Py_ssize_t length = letters_from(run.at, period - 1, -1), start = period - length
    cdef Py_ssize_t longest = length, parts = 1
    if length == 0 or run.at[start - 1].kind == Kind.DIGIT:
        return NOT_SHORT
    if run.at[start - 1].kind == Kind.APOSTROPHE and is_word(run.at[start - 2].kind):
        if length <= 2 and run.at[start].kind != Kind.UPPER or length == 1:
            return NOT_SHORT
    while parts < MOST_PARTS and run.at[start - 1].kind == Kind.PERIOD:
        length = letters_from(run.at, start - 2, -1)
        if length == 0:
            break
        start, longest, parts = start - 1 - length, max(longest, length), parts + 1
    cdef int traits = word_at(run, start, period).traits
    cdef bint is_capital = run.at[start].kind == Kind.UPPER
    if is_capital and period - start == 1 and not traits & Trait.IS_TITLE:
        return NOT_SHORT if run.at[start - 1].code == c"&" else ONE_LETTER
    if traits & Trait.IS_LEADING or traits & Trait.IS_TITLE and is_capital:
        return BEFORE_MORE
    if traits & Trait.IS_ABBREVIATION or parts > 1 and longest <= 2:
        return ABBREVIATED
    if traits & Trait.IS_NUMBERED or period - start == 1 and run.at[start].kind == Kind.LOWER:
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


cdef Py_ssize_t footnote_start(RunText run) noexcept nogil:
    """Where the footnote number starts in a run such as "rose.12" or "rose.¹²"; else `run.count`.

    Several numbers, as in "rose.3,7-9", count as one. Plain digits are no footnote after a number
    or an abbreviation, as in "3.12" and "Fig.2".
    """
    cdef Py_ssize_t start = run.count, digits = 0, mark
    while run.count - start < RULE_REACH:
        if run.at[start - 1].kind == Kind.DIGIT:
            digits += 1
        elif digits and run.at[start - 2].kind == Kind.DIGIT and (
            run.at[start - 1].code == c"," or Kind.HYPHEN <= run.at[start - 1].kind <= Kind.DASH
        ):
            digits = 0
        else:
            break
        start -= 1
    if not 0 < digits <= MOST_FOOTNOTE_DIGITS:
        return run.count
    mark = before_closers(run.at, start) - 1
    if mark < 1 or not is_final(run.at[mark].kind):
        return run.count
    if run.at[start].is_raised:
        return start
    if may_close(run.at[mark - 1].kind) or run.at[mark - 1].code == c"%":
        return start
    if mark + 1 < start and is_word(run.at[mark - 1].kind):  # a quote or bracket closes between
        return start
    if is_cased(run.at[mark - 1].kind) and is_cased(run.at[mark - 2].kind) and (
        run.at[mark].kind != Kind.PERIOD or shortening(run, mark) == NOT_SHORT
    ):
        return start
    return run.count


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


cdef int is_dotted_name(RunText run, Py_ssize_t start, Py_ssize_t dot, Py_ssize_t end) except -1 nogil:
    """Whether these graphemes, whose last dot is at `dot`, are a host's, a file's or a module's name.

    `hmm_pos.text.redaction` decides that for every stage. But an unfamiliar ending is a word of its
    own if it follows an abbreviation. So is one with a capital, between two known words.
    """
    cdef Py_ssize_t i
    cdef bint are_words = word_at(run, start, dot).count and word_at(run, dot + 1, end).count
    cdef bint is_short = shortening(run, dot) not in (NOT_SHORT, ONE_LETTER, BEFORE_NUMBER)
    cdef bint may_be_word = is_short or run.at[dot + 1].kind == Kind.UPPER and are_words
    if run.at[dot + 1].code >= 128:
        return False
    with gil:
        name = "".join([
            (chr(run.at[i].code).upper() if run.at[i].kind == Kind.UPPER else chr(run.at[i].code))
            if run.at[i].code < 128 else "x"
            for i in range(start, end + (run.at[end].kind == Kind.PERIOD))
        ])
        return is_name(name, may_be_word)


cdef Py_ssize_t address_end(RunText run, Py_ssize_t start) except -1 nogil:
    """The end of a URL, e-mail address, host name or file name that starts here, or 0."""
    cdef Py_ssize_t i = start, dot = 0, at = 0
    if spells(run.at + start, "www.") and is_word(run.at[start + 4].kind):
        return link_end(run.at, start)
    if spells(run.at + start, "mailto:"):
        i += 7
    while i < start + 8 * RULE_REACH:
        if run.at[i].code == c"@" and not at and is_alphanumeric(run.at[i + 1].kind):
            at, dot = i, 0
        elif run.at[i].kind == Kind.PERIOD and is_alphanumeric(run.at[i + 1].kind):
            dot = i
        elif spells(run.at + i, "...@") and not at:  # as mail archives shorten an address
            i += 2
        elif not (is_alphanumeric(run.at[i].kind) or among(run.at + i, "-_" if at else "-_+%")):
            break
        i += 1
    if spells(run.at + i, "://") and not dot:
        return link_end(run.at, start)
    if at and dot:
        while not is_word(run.at[i - 1].kind):
            i -= 1
        return i
    if dot <= start or not is_letter(run.at[dot + 1].kind):
        return 0
    if 2 <= i - dot - 1 == letters_from(run.at, dot + 1, 1) and dot > start + 1:
        if run.at[i].code == c"/" and run.at[dot + 1].kind == Kind.LOWER:
            return link_end(run.at, start)
    i = dot + 1
    while is_alphanumeric(run.at[i].kind) or run.at[i].code == c"_":
        i += 1
    return i if i - dot > 2 and i - start < 8 * RULE_REACH and is_dotted_name(run, start, dot, i) else 0


cdef bint follows_letter(const Grapheme* graphemes, Py_ssize_t end) noexcept nogil:
    """Whether the number that ends before `end`, as in "v18.2" or "F.3", is written onto a letter."""
    cdef Py_ssize_t i = end - 1
    while end - i < RULE_REACH and (
        graphemes[i].kind == Kind.DIGIT
        or graphemes[i].kind == Kind.PERIOD and is_alphanumeric(graphemes[i - 1].kind)
    ):
        i -= 1
    return is_cased(graphemes[i].kind)


cdef bint may_be_quantity(const Grapheme* graphemes, Py_ssize_t i) noexcept nogil:
    """Whether the letters at `i` may be the unit of the number before them: "5kg", but not "3D"."""
    cdef Py_ssize_t end = i + letters_from(graphemes, i, 1), j
    if graphemes[end].kind == Kind.DIGIT or follows_letter(graphemes, i):
        return False
    for j in range(i, end):
        if graphemes[j].kind == Kind.UPPER:
            return end - i == 2 and (spells(graphemes + i, "am") or spells(graphemes + i, "pm"))
    return True


cdef bint is_short_number(const Grapheme* digit, int step) noexcept nogil:
    """Whether the digits from this one on, in the direction of `step`, can be part of a fraction."""
    cdef int count = 0
    while count <= MOST_FRACTION_DIGITS and digit[count * step].kind == Kind.DIGIT:
        count += 1
    return 0 < count <= MOST_FRACTION_DIGITS


cdef bint drops_letter(RunText run, Py_ssize_t i) noexcept nogil:
    """Whether the apostrophe at `i` stands for the "g" of "-ing", and so closes no quotation."""
    cdef Py_ssize_t start = i - letters_from(run.at, i - 1, -1), vowel = start
    while vowel < i and not among(run.at + vowel, "aeiouy"):
        vowel += 1
    if vowel >= i - 2 or not spells(run.at + i - 2, "in"):  # "thin" has no stem before its "in"
        return False
    if run.at[start - 1].code == c"'" or is_word(run.at[i + 1].kind):
        return False
    cdef int as_written = word_at(run, start, i).count
    return known(run, key_with_letter(run.at, start, i, c"g")).count > DROPPED_LETTER_ODDS * as_written


cdef bint is_part_of_word(RunText run, Py_ssize_t i) noexcept nogil:
    """Whether the mark at `i` belongs to the letters or digits next to it."""
    cdef const Grapheme* mark = run.at + i
    cdef int left = (mark - 1).kind, right = mark[1].kind
    if mark.kind == Kind.PERIOD:
        if left == right == Kind.DIGIT:  # "v18.2.0"
            return follows_letter(run.at, i)
        return right == mark[2].kind == Kind.UPPER and (  # ".NET"
            left in (Kind.EDGE, Kind.OPENER) or among(mark - 1, '/"')
        )
    if mark.kind == Kind.HYPHEN:  # "F-16"
        return left == Kind.UPPER and right == Kind.DIGIT
    if mark.kind == Kind.APOSTROPHE:  # "nothin'"
        return drops_letter(run, i)
    if mark.code == c"/" or mark.code == FRACTION_SLASH:  # "3/4"
        return is_short_number(mark - 1, -1) and is_short_number(mark + 1, 1)
    if mark.code == c"+":  # either sign of "C++"
        mark -= (mark - 1).code == c"+"
        return is_cased((mark - 1).kind) and spells(mark, "++") and not (
            is_letter(mark[2].kind) or mark[2].code == c"+"
        )
    if not is_cased(left):
        return False
    if mark.code == c"#":  # "C#"
        return not (is_word((mark - 2).kind) or is_word(right))
    if mark.code == c"&":  # "R&D", "r&d"
        return left == right == Kind.UPPER or is_cased(right) and (
            letters_from(run.at, i - 1, -1) + letters_from(run.at, i + 1, 1) <= 3
        )
    if among(mark, ":*") and right == Kind.LOWER:  # an ending, as in "Leser:innen" and "EU:n"
        return not is_word(mark[2].kind) or spells(mark + 1, "innen") or (
            spells(mark + 1, "in") and not is_word(mark[3].kind)
        )
    return False


cdef bint is_protected(RunText run, Py_ssize_t i) noexcept nogil:
    """Whether the gap before `i` lies inside a protected form."""
    cdef int left = run.at[i - 1].kind, right = run.at[i].kind
    if is_cased(left) and right == Kind.DIGIT:
        return True
    if left == Kind.DIGIT and is_cased(right):
        return not may_be_quantity(run.at, i)
    if is_alphanumeric(left) != is_alphanumeric(right):
        return is_part_of_word(run, i if is_alphanumeric(left) else i - 1)
    return spells(run.at + i - 1, "++") and is_part_of_word(run, i)
