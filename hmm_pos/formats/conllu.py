"""CoNLL-U. The `conllu` package would be many times slower than the tagger, so it is split here."""

import re
from collections.abc import Iterator
from itertools import chain, islice
from reprlib import repr as brief

from hmm_pos.formats.source import Source

FORM, UPOS, XPOS, FEATS, MISC = 1, 3, 4, 5, 9
COLUMNS = ("all", "xpos", "upos", "upos+feats")
_EMPTY = ("_", "")
_MOST_GAPS = 0.05  # the share of words that may lack an XPOS
_LOOKAHEAD = 200  # words examined to see whether a treebank has XPOS
_RANGE_OR_EMPTY_NODE = re.compile(r"\d+[-.]\d+")


def word_fields(source: Source, number: int, line: str) -> list[str] | None:
    """The ten fields of a word's line; None for a comment, a range or an empty node."""
    if line.startswith("#"):
        return None
    fields = line.split("\t")
    if len(fields) != 10:
        raise source.error(
            number,
            f"expected CoNLL-U's 10 tab-separated fields, found {len(fields)}; "
            "separate them with single tabs, or give the file's real format",
        )
    if " " in line:
        fields = [field.strip(" ") for field in fields]
    if fields[0].isdecimal() and fields[FORM]:
        return fields
    if _RANGE_OR_EMPTY_NODE.fullmatch(fields[0]):
        return None
    raise source.error(
        number,
        f"expected an ID such as 3, 3-4 or 3.1 and a word, found {brief(fields[:2])}; "
        "correct the line, or start it with # if it is a comment",
    )


def check_order(source: Source, number: int, fields: list[str], inside_sentence: bool) -> None:
    if inside_sentence and fields[0] == "1":
        raise source.error(
            number, "word 1 follows another word; end each sentence with a blank line"
        )


def tokens(source: Source, column: str | int | None) -> Iterator[tuple[str, ...] | None]:
    """Each token, and None between sentences."""
    column = "all" if column is None else str(column).lower()
    if column not in COLUMNS:
        raise source.error(None, f"CoNLL-U has no column {column!r}; choose {', '.join(COLUMNS)}")
    words = _words(source)
    ahead = list(islice(words, _LOOKAHEAD))
    filled = [fields[XPOS] not in _EMPTY for _, fields in ahead if fields]
    has_xpos = 2 * sum(filled) >= len(filled)  # treebanks without XPOS may have a stray one
    tag_field = XPOS if column == "xpos" or (column == "all" and has_xpos) else UPOS
    gaps = 0
    for count, (number, fields) in enumerate(chain(ahead, words)):
        if not fields:
            yield None
        elif fields[tag_field] in _EMPTY:
            # Released treebanks have the odd word with a UPOS but no XPOS. It keeps its "_".
            gaps += 1
            if (
                column == "all"
                and fields[UPOS] not in _EMPTY
                and gaps <= _MOST_GAPS * max(count, len(ahead))
            ):
                yield fields[FORM], "_", fields[UPOS], fields[FEATS]
                continue
            empty, other = ("XPOS", "upos") if tag_field == XPOS else ("UPOS", "xpos")
            raise source.error(
                number,
                f"the {empty} column is empty; fill it in, or choose --column {other} "
                f"(in Python, column={other!r})",
            )
        elif column == "all":
            yield fields[FORM], fields[tag_field], fields[UPOS], fields[FEATS]
        elif column == "upos+feats" and fields[FEATS] not in _EMPTY:
            yield fields[FORM], f"{fields[UPOS]}|{fields[FEATS]}"
        else:
            yield fields[FORM], fields[tag_field]


def _words(source: Source) -> Iterator[tuple[int, list[str]]]:
    """The number and fields of each word's line; a blank line has no fields."""
    inside = False
    for number, line in source.lines():
        line = line.strip()
        if not line:
            inside = False
            yield number, []
        elif fields := word_fields(source, number, line):
            check_order(source, number, fields, inside)
            inside = True
            yield number, fields
