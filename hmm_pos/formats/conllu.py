"""CoNLL-U. The `conllu` package would be many times slower than the tagger, so it is split here."""

import re
from collections.abc import Iterator
from reprlib import repr as brief

from hmm_pos.formats.source import Source

FORM, UPOS, XPOS, FEATS, MISC = 1, 3, 4, 5, 9
COLUMNS = ("all", "xpos", "upos", "upos+feats")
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
    tag_field, inside = None, False
    for number, line in source.lines():
        line = line.strip()
        if not line:
            inside = False
            yield None
        elif fields := word_fields(source, number, line):
            check_order(source, number, fields, inside)
            inside = True
            has_xpos = fields[XPOS] not in ("_", "")
            if tag_field is None:  # the first word shows whether the treebank has XPOS at all
                tag_field = XPOS if column == "xpos" or (column == "all" and has_xpos) else UPOS
            tag = fields[tag_field]
            if tag in ("_", "") or (column == "all" and has_xpos and tag_field == UPOS):
                empty, other = (
                    ("UPOS", "xpos") if tag_field == UPOS and tag in "_" else ("XPOS", "upos")
                )
                raise source.error(
                    number,
                    f"the {empty} column is empty for some or all words; fill it in, or choose "
                    f"--column {other} (in Python, column={other!r})",
                )
            if column == "all":
                yield fields[FORM], tag, fields[UPOS], fields[FEATS]
            elif column == "upos+feats" and fields[FEATS] not in ("_", ""):
                yield fields[FORM], f"{tag}|{fields[FEATS]}"
            else:
                yield fields[FORM], tag
