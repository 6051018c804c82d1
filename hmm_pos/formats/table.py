"""Words and tags in columns, as editors and spreadsheets save them."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from reprlib import repr as brief
from typing import NamedTuple

from hmm_pos.formats.source import Source

_WORD_HEADINGS = ("word", "words", "token", "tokens", "form", "wordform", "text")
_TAG_HEADINGS = ("tag", "tags", "xpos", "pos", "postag", "partofspeech", "upos", "label")
_SENTENCE_HEADINGS = ("sentence", "sentenceid", "sentid", "sent", "sentenceno", "sentencenumber")
_QUOTED = re.compile(r'"((?:[^"]|"")+)"')
_MARKUP = re.compile(r"</?[A-Za-z][^\t]*>")
MARKED_UP = (".vert", ".vrt")  # corpus managers' files, with structure such as <s> between tokens
_LOOKAHEAD = 200  # rows examined for the shape of the table

Row = tuple[int, list[str]]  # a line's number and its cells; no cells between sentences


class Columns(NamedTuple):
    word: int
    tag: int
    sentence: int | None = None


def rows(source: Source, is_csv: bool) -> Iterator[Row]:
    """Cells with no space around them and no empty ones at the end."""
    separator, width = None, 0
    for number, line in source.lines() if is_csv else token_lines(source, source.lines()):
        if not line.strip() or (is_csv and separator is None and not line.strip(",; \t")):
            yield number, []
            continue
        if is_csv:
            separator = separator or _separator(source, number, line)
            cells = _csv_cells(source, number, line, separator)
            width = width or len(cells)
            if line.strip() == ",,," and width == 2:
                raise source.error(number, 'for a comma tagged as a comma, write ",",","')
        elif "\t" in line.strip() or line.startswith("\t"):
            cells = tab_cells(line)
        else:
            cells = line.split()
        while cells and not cells[-1]:
            cells.pop()
        yield number, cells


def token_lines(source: Source, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Numbered lines without TnT's comments and without markup, where </s> becomes a blank line."""
    marked_up = source.extension in MARKED_UP
    for number, line in lines:
        if marked_up and _MARKUP.fullmatch(line.strip()):
            if line.strip() == "</s>":
                yield number, ""
        elif not (line.startswith("%% ") or line.rstrip() == "%%"):
            yield number, line


def _separator(source: Source, number: int, line: str) -> str:
    for separator in sorted(",;\t", key=line.count, reverse=True):
        try:
            if len(next(csv.reader([line.strip()], delimiter=separator, strict=True))) > 1:
                return separator
        except csv.Error:
            continue
    return ","


def _csv_cells(source: Source, number: int, line: str, separator: str) -> list[str]:
    try:
        reader = csv.reader(
            [line.strip(" ")], delimiter=separator, strict=True, skipinitialspace=True
        )
        return [cell.strip() for cell in next(reader)]
    except csv.Error as error:
        problem = f'not valid CSV ({error}); keep each row on one line, and write a " token as """"'
        raise source.error(number, problem) from None


def tab_cells(line: str) -> list[str]:
    """The cells, without a spreadsheet's quoting. Any other quote is a character."""
    cells = [cell.strip() for cell in line.split("\t")]
    if '"' not in line:
        return cells
    matches = [_QUOTED.fullmatch(cell) for cell in cells]
    all_quoted = sum(map(bool, matches)) > 1
    return [
        match[1].replace('""', '"')
        if match and (all_quoted or set(match[1]) & set('",;'))
        else cell
        for cell, match in zip(cells, matches, strict=True)
    ]


def _heading(cell: str) -> str:
    return re.sub(r"[\W_]", "", cell.lower())


def _find(cells: list[str], headings: tuple[str, ...]) -> int | None:
    names = [_heading(cell) for cell in cells]
    return next((names.index(heading) for heading in headings if heading in names), None)


def header_columns(cells: list[str], column: str | int | None = None) -> Columns | None:
    """The columns that a header row names; None if the row is not a header."""
    named = isinstance(column, str) and not column.isdecimal()
    word = _find(cells, _WORD_HEADINGS)
    tag = _find(cells, (_heading(str(column)),) if named else _TAG_HEADINGS)
    if word is None or tag is None:
        return None
    return Columns(word, tag, _find(cells, _SENTENCE_HEADINGS))


def _shape(source: Source, sample: list[Row], column: str | int | None) -> tuple[Columns, bool]:
    """The columns to read, and whether the first row is a header."""
    number, first = sample[0]
    header = header_columns(first, column)
    columns = header or Columns(0, 1)
    if column is not None and str(column).isdecimal() and int(column) > 0:
        columns = columns._replace(tag=int(column) - 1)
    elif column is not None and header is None:
        raise source.error(
            number, f"no header row names a word column and {column!r}; give the column's number"
        )
    if header is None:
        advice = "give the file a header row with the headings 'word' and 'tag'"
        if any(header_columns(cells) for _, cells in sample[1:6]):
            raise source.error(number, "there is text above the header row; delete it")
        tags = [cells[columns.tag] for _, cells in sample if len(cells) > columns.tag]
        if len(first) > columns.tag and len(tags) > 1 and tags[0] not in tags[1:]:
            odd_one = not tags[0].isupper() and all(tag == tag.upper() for tag in tags[1:])
            if (odd_one and tags[0][:1].isalpha()) or (
                tags[0] != "POS" and _heading(tags[0]) in _TAG_HEADINGS
            ):
                raise source.error(
                    number,
                    f"{brief(first)} looks like a header or a comment; delete it, or {advice}",
                )
        if len(first) > 2 and len(sample) > 1 and all(c[0].isdecimal() for _, c in sample):
            raise source.error(number, f"the first column holds numbers, not words; {advice}")
    return columns, header is not None


def tokens(
    source: Source, column: str | int | None, is_csv: bool
) -> Iterator[tuple[str, str] | None]:
    """Each token, and None between sentences."""
    remaining = rows(source, is_csv)
    first = next((row for row in remaining if row[1]), None)
    if first is None:
        return
    ahead = list(islice(remaining, _LOOKAHEAD))
    columns, has_header = _shape(source, [first, *(row for row in ahead if row[1])], column)
    sentence, width = None, len(first[1]) if has_header else None
    for number, cells in chain([] if has_header else [first], ahead, remaining):
        if not cells or (has_header and cells == first[1]):  # files joined end to end repeat it
            yield None
            continue
        if not is_csv and not has_header and cells[0]:
            cells = [cell for cell in cells if cell]  # TnT aligns its columns with several tabs
        if len(cells) <= max(columns[:2]) or not cells[columns.word] or not cells[columns.tag]:
            fix = "quote any cell that holds the separator"
            if not is_csv:
                fix = "separate them with a tab (for commas or semicolons, add --format csv)"
            raise source.error(
                number,
                f"expected a word in column {columns.word + 1} and a tag in column "
                f"{columns.tag + 1}, found {brief(cells)}; give both and {fix}, or delete the line",
            )
        width = width or len(cells)
        if len(cells) > width or (len(cells) < width and not has_header):
            raise source.error(
                number,
                f"found {len(cells)} columns, {brief(cells)}, but line {first[0]} has {width}; "
                "give every row the same columns, or add a header row that names them all",
            )
        if columns.sentence is not None and columns.sentence < len(cells):
            label = cells[columns.sentence] or sentence
            if label != sentence:
                yield None
            sentence = label
        yield cells[columns.word], cells[columns.tag]
