"""The forms that look like several tokens and are one, such as "H1N1", "C++" and "1/2".

Corpora have few of these, and a classifier would cut them as it cuts the commoner things that they
resemble. So a gap inside one is never cut, unless the corpus cuts most gaps like it.
"""

from hmm_pos.split.graphemes cimport (
    RULE_REACH, Kind, among, is_alphanumeric, is_cased, is_letter, is_word, key_of, key_with_letter,
    letters_from, spells,
)
from hmm_pos.split.model cimport known

cdef enum:
    FRACTION_SLASH = 0x2044
    MOST_FRACTION_DIGITS = 3  # on each side of the slash
    DROPPED_LETTER_ODDS = 16  # "going" must be this many times as common as "goin"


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


cdef bint drops_letter(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t i) noexcept nogil:
    """Whether the apostrophe at `i` stands for the "g" of "-ing", and so closes no quotation."""
    cdef Py_ssize_t start = i - letters_from(graphemes, i - 1, -1), vowel = start
    while vowel < i and not among(graphemes + vowel, "aeiouy"):
        vowel += 1
    if vowel >= i - 2 or not spells(graphemes + i - 2, "in"):  # "thin" has no stem before its "in"
        return False
    if graphemes[start - 1].code == c"'" or is_word(graphemes[i + 1].kind):
        return False
    cdef int as_written = known(model, key_of(graphemes, start, i)).count
    return known(model, key_with_letter(graphemes, start, i, c"g")).count > DROPPED_LETTER_ODDS * as_written


cdef bint is_part_of_word(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t i) noexcept nogil:
    """Whether the mark at `i` belongs to the letters or digits next to it."""
    cdef const Grapheme* mark = graphemes + i
    cdef int left = (mark - 1).kind, right = mark[1].kind
    if mark.kind == Kind.PERIOD:
        if left == right == Kind.DIGIT:  # "v18.2.0"
            return follows_letter(graphemes, i)
        return right == mark[2].kind == Kind.UPPER and (  # ".NET"
            left in (Kind.EDGE, Kind.OPENER) or among(mark - 1, '/"')
        )
    if mark.kind == Kind.HYPHEN:  # "F-16"
        return left == Kind.UPPER and right == Kind.DIGIT
    if mark.kind == Kind.APOSTROPHE:  # "nothin'"
        return drops_letter(model, graphemes, i)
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
            letters_from(graphemes, i - 1, -1) + letters_from(graphemes, i + 1, 1) <= 3
        )
    if among(mark, ":*") and right == Kind.LOWER:  # an ending, as in "Leser:innen" and "EU:n"
        return not is_word(mark[2].kind) or spells(mark + 1, "innen") or (
            spells(mark + 1, "in") and not is_word(mark[3].kind)
        )
    return False


cdef bint is_protected(const SplitTables* model, const Grapheme* graphemes, Py_ssize_t i) noexcept nogil:
    """Whether the gap before `i` lies inside a protected form."""
    cdef int left = graphemes[i - 1].kind, right = graphemes[i].kind
    if is_cased(left) and right == Kind.DIGIT:
        return True
    if left == Kind.DIGIT and is_cased(right):
        return not may_be_quantity(graphemes, i)
    if is_alphanumeric(left) != is_alphanumeric(right):
        return is_part_of_word(model, graphemes, i if is_alphanumeric(left) else i - 1)
    return spells(graphemes + i - 1, "++") and is_part_of_word(model, graphemes, i)
