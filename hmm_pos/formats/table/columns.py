"""Which column of a table is which. Flags decide first, and then headings.

A table without headings gets them from its published format, or else from `_default_headings`.
"""

import re
from itertools import groupby, zip_longest
from reprlib import repr as brief

from hmm_pos.formats.core import cells, headings
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.table.dialects import Csv, Spaces, Tabs
from hmm_pos.formats.table.layout import Layout

_TITLE_ROWS = 5  # a spreadsheet's title and notes seldom take more rows
_SPACED_TOKENS = 0.1  # a larger share of cells with a space means texts, and not tokens
_MORE_VARIED = 1.5  # no annotation has this many different values for each different word
_TAG_VARIETY = 0.25  # tags repeat: there are fewer different ones than this for each row
# The header row that pandas, R and Polars write for columns that have no names.
_NUMBERED = re.compile(r"(,|Unnamed: 0,|X,)?(0(,\d+)*,[1-9]|((V|X|column_)\d+(,|$))+)")
_NAME = re.compile(r"[a-z][a-z\d_ .-]{3,}")  # a heading such as "stars"; tags are shorter
_NUMERAL_TAGS = {"CD", "NUM", "CARD", "LS"}


class UnclearError(ValueError):
    """The first rows do not settle the columns. The message names the flag that does."""


def is_header(row: list[str]) -> bool:
    """Whether a row has the words' heading and another known one. "word NN" is a token."""
    words = headings.find(row, headings.WORD)
    others = [cell for i, cell in enumerate(row) if i not in words[:1]]
    return bool(words) and any(headings.plain(cell) in headings.KNOWN for cell in others)


def has_header(layout: Layout, options: ReadOptions) -> bool:
    """Whether the first row of `layout.sample` is a header."""
    first, *below = layout.sample
    flags = options.column, options.word_column, options.text_column, options.id_column
    given = [str(flag) for flag in flags if flag is not None and not str(flag).isdecimal()]
    is_named = any(headings.named(first, name) is not None for name in given)
    if is_named or is_header(first) or _NUMBERED.fullmatch(",".join(first)):
        return True
    if any(map(is_header, below[:_TITLE_ROWS])):
        raise UnclearError("there is text above the header row; delete it")
    columns = [[row[i] for row in below if i < len(row) and row[i]] for i in range(len(first))]
    if words := headings.find(first, headings.WORD + headings.TEXT):  # or a token such as "form"
        name, column = first[words[0]], columns[words[0]]
        others = [i for i, cell in enumerate(first) if cell and i != words[0]]
        if cells.are_prose(column) or (not others and isinstance(layout.dialect, Csv)):
            return True
        if not others:
            starts_text = "".join(column)[:1].isupper() or " " in "".join(column)
            return len(first) > 1 or (name in ("word", "token", "text") and starts_text)
        are_names = name.islower() and all(_NAME.fullmatch(first[i]) for i in others)
        recurs = any(first[i] in (name, *columns[i]) for i in others)
        return not recurs and (are_names or any(_stands_out(first[i], columns[i]) for i in others))
    if len(first) == 1 or len(below) < 2:
        return False
    is_numbered = cells.are_ids(columns[0]) and cells.are_counting(columns[0])
    if not (_stands_out(first[1], columns[1]) or (is_numbered and not cells.are_ids(first[:1]))):
        return False
    if options.word_column or options.text_column:
        return True
    raise UnclearError(
        f"{brief(first)} looks like a header or a comment; delete it, use the headings 'word' and "
        f"'tag', or {_word_flags(options)}"
    )


def _stands_out(top: str, column: list[str]) -> bool:
    """Whether a cell is a tag heading, or a name above numbers or above tags in capitals."""
    if not column or top in column or not top[:1].isalpha() or cells.are_ids([top]):
        return False
    is_heading = top != "POS" and headings.plain(top) in headings.TAG  # POS is also a Penn tag
    is_above_codes = cells.are_capitals(column) or cells.are_ids(column)
    return is_heading or (is_above_codes and not top.isupper())


def assign(layout: Layout, options: ReadOptions) -> None:
    """Fill in the columns of a layout whose header and sample are known."""
    if options.tagging:
        layout.text = _text_column(layout, options)
    if layout.text is not None:
        layout.id = _id_column(layout, options)
        return
    names, word = layout.names, _chosen(layout, options.word_column, "--word-column")
    has_names = bool(layout.header) and not _NUMBERED.fullmatch(",".join(layout.header or []))
    if not has_names:
        names = _default_headings(layout, options, word)
    words = headings.find(names, headings.WORD) if word is None else [word]
    if not words:
        raise UnclearError(f"no heading in {brief(names)} is 'word'; {_word_flags(options)}")
    layout.word = words[0]
    if word is None and (doubt := _doubt_about_words(layout, options, has_names)):
        raise UnclearError(f"column {layout.word + 1} {doubt}; {_word_flags(options)}")
    _assign_sentences(layout, names, has_names)
    _assign_tags(layout, options, names, has_names)


def _chosen(layout: Layout, choice: str | int | None, flag: str) -> int | None:
    """The column that a flag names, by its heading or by its number from 1."""
    if choice is None:
        return None
    i = int(choice) - 1 if str(choice).isdecimal() else headings.named(layout.names, str(choice))
    if i is None or not 0 <= i < layout.width:
        other = f"a heading from {brief(layout.names)}" if layout.names else "add a header row"
        raise UnclearError(
            f"there is no column {choice!r}; for {flag}, give the column's number, "
            f"from 1 to {layout.width}, or {other}"
        )
    return i


def _word_flags(options: ReadOptions) -> str:
    if not options.tagging:
        return "name the words' column with --word-column"
    return (
        "name a column of words with --word-column, or of documents with --text-column; for raw "
        "text give --input-format text, and for tokenised sentences --input-format tokens"
    )


def _text_column(layout: Layout, options: ReadOptions) -> int | None:
    """The column of documents, or None if the rows are words."""
    names, texts = layout.names, headings.find(layout.names, headings.TEXT)
    if options.text_column or options.word_column:
        return _chosen(layout, options.text_column, "--text-column")
    if not texts:
        return None
    column = layout.column(texts[0])
    if words := headings.find(names, headings.ONLY_WORD):
        # Beside its words, a sentence's text is repeated, or else given once.
        is_repeated = cells.are_runs(column) or len(set(column)) == 1 < len(column)
        is_text = headings.plain(names[texts[0]]) == "text" or cells.are_prose(column)
        if is_text and not is_repeated and 2 * len(column) > len(layout.sample):
            both = f"{names[words[0]]!r} may hold words, and {names[texts[0]]!r} documents"
            raise UnclearError(f"{both}; choose with --word-column or --text-column")
        return None
    are_tokens = (
        headings.find(names, headings.ONLY_TAG + headings.LEMMA)
        or any(cells.are_runs(layout.column(i)) for i in headings.find(names, headings.GROUP))
        or (layout.has_breaks and cells.share(column, re.compile(r"\s").search) <= _SPACED_TOKENS)
    )
    return None if are_tokens and not cells.are_prose(column) else texts[0]


def _id_column(layout: Layout, options: ReadOptions) -> int | None:
    """The column that names each document. Of several, it is the one that never repeats."""
    if options.id_column is not None:
        return _chosen(layout, options.id_column, "--id-column")
    headed = headings.record_ids(layout.names)
    first = [0] if layout.text and cells.are_ids(layout.column(0)) else []
    distinct = [i for i in headed or first if len(set(layout.column(i))) == len(layout.sample)]
    if len(headed) > 1 and len(distinct) != 1:
        names = brief([layout.names[i] for i in headed])
        raise UnclearError(f"{names} may each be a record's id; choose with --id-column")
    return next(iter(distinct + headed), None)


def _default_headings(layout: Layout, options: ReadOptions, word: int | None) -> list[str]:
    """Headings for a table without them: any ids, the word, and then its tags and its lemma."""
    names = layout.published
    if "tag" in names and word in (None, names.index("word")):
        return names
    is_id = [cells.are_ids(layout.column(i)) for i in range(layout.width)]
    if word is None and names:
        word = names.index("word")
    elif word is None:
        tags = layout.column(1)  # in "1 CD", the number is a word
        is_pair = layout.width == 2 and (cells.are_known_tags(tags) or set(tags) <= _NUMERAL_TAGS)
        word = 0 if is_pair else [*is_id[:-1], False].index(False)
    if type(layout.dialect) is Tabs and not (layout.header or word or options.tagging):
        layout.sample = [row[:1] + list(filter(None, row[1:])) for row in layout.sample]  # TnT
    columns = list(zip_longest(*(row for row in layout.sample if len(row) > word), fillvalue=""))
    others = list(range(word + 1, len(columns))) or [i for i in range(word) if not is_id[i]]
    roles = dict.fromkeys(others, "tag") | {word: "word"}
    alike = [i for i in others if columns and cells.are_lemmas(columns[i], columns[word])]
    if 0 < len(alike) < len(others):  # a normalised spelling is closer to the words than a lemma
        lemma = min(alike, key=lambda i: sum(map(_is_copy, columns[i], columns[word])))
        roles |= dict.fromkeys(alike, "-") | {lemma: "lemma"}
    return [roles.get(i, "-") for i in range(layout.width)]


def _is_copy(cell: str, word: str) -> bool:
    return cell.lower() == word.lower()


def _doubt_about_words(layout: Layout, options: ReadOptions, has_names: bool) -> str | None:
    """Why the column that was taken for the words may not hold them."""
    words = layout.column(layout.word)
    if 2 * len(words) < len(layout.sample):
        return "is mostly empty"
    if cells.are_prose(words) and (options.tagging or layout.header):
        return "holds sentences, not words"
    if options.tagging and isinstance(layout.dialect, Spaces) and layout.word == 0:
        is_ragged = len(set(map(len, layout.sample))) > 2
        if is_ragged and not cells.are_capitals(layout.column(1)):
            return "seems to hold the first word of each sentence"
    if options.tagging and layout.width == 1 and len(words) > 1 and type(layout.dialect) is Tabs:
        for mark in ",;":
            if sum(mark in word[1:] for word in words) > cells.MOST * len(words):
                return f"has cells divided by {mark!r}; if so, add --input-format csv"
    if has_names:
        return None
    later = [layout.column(i) for i in range(layout.word + 1, layout.width)]
    may_be_documents = options.tagging and not (layout.has_breaks or layout.marked_up)
    if may_be_documents and any(map(cells.are_prose, later)):
        return "is followed by sentences, so the rows may be documents"
    rivals = [c for c in later if not (cells.are_capitals(c) or _all_have_digits(c))]
    variety = max((len(set(column)) for column in rivals), default=0)
    if variety > 1 and len(set(words)) > 1 and cells.are_known_tags(words):
        return "holds tags, not words"
    if variety > 1 and len(words) > 1 and _all_have_digits(words):
        return "looks like ids, not words"
    if variety > 2 and variety >= _MORE_VARIED * len(set(words)):
        return "repeats itself, as speakers and labels do and words do not"
    return None


def _all_have_digits(column: list[str]) -> bool:
    return all(re.search(r"\d", cell) for cell in column)


def _assign_sentences(layout: Layout, names: list[str], has_names: bool) -> None:
    """Find the columns that name the sentences, and the one that numbers their words."""
    layout.groups = [i for i in headings.find(layout.names, headings.GROUP) if i != layout.word]
    ids = headings.find(names, headings.POSITION) if has_names else list(range(layout.word))
    for i, name in enumerate(layout.names[: layout.word]):  # such as tweet_id
        column = layout.column(i)
        never_returns = len(list(groupby(column))) == len(set(column))
        if name.lower().endswith("id") and never_returns and cells.are_runs(column):
            ids.append(i)
    for i in ids:
        if cells.are_runs(layout.column(i)):
            layout.groups.append(i)
        elif cells.are_counting(layout.column(i)) and (layout.position is None or i < layout.word):
            layout.position = i


def _assign_tags(layout: Layout, options: ReadOptions, names: list[str], has_names: bool) -> None:
    """Take the first column of tags that does not hold filler, ids or entities."""
    lemmas = headings.find(names, headings.LEMMA)
    tags = [i for i in headings.find(names, headings.TAG) if i != layout.word]
    if options.word_column and layout.width == 2 and not lemmas:
        tags = tags or [1 - layout.word]
    layout.tag = _chosen(layout, options.column, "--column")
    if layout.tag is None and tags:
        unfit = cells.are_filler, cells.are_ids, cells.are_entities
        layout.tag = min(tags, key=lambda i: [test(layout.column(i)) for test in unfit])
        found = layout.column(layout.tag)
        is_varied = len(found) > 1 and len(set(found)) > _TAG_VARIETY * len(found)
        rivals = [i for i in tags if i != layout.tag and cells.are_known_tags(layout.column(i))]
        if is_varied and rivals and not (cells.are_capitals(found) or has_names or options.tagging):
            raise UnclearError(
                f"column {rivals[0] + 1} looks more like tags than column {layout.tag + 1}; "
                "choose one with --column"
            )
    layout.lemma = next((i for i in lemmas[:1] if i != layout.tag), None)
    if layout.tag is None and not options.tagging:
        if layout.width > 1:
            raise UnclearError(
                f"column {layout.word + 1} holds the words, but none is known to hold tags; "
                "name it with --column, and any other for the words with --word-column"
            )
        layout.tag = 1  # the reader reports the first line that lacks it
