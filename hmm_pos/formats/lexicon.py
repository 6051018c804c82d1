"""Lexicon files: a word on each line, followed by the tags that it may take."""

import os
from collections.abc import Iterator
from itertools import chain
from reprlib import repr as brief

from hmm_pos.formats import columns
from hmm_pos.formats.cells import Csv, Spaces, Tabs
from hmm_pos.formats.source import ROWS, Source


def read_lexicon(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> dict[str, list[str]]:
    """A dictionary for `Tagger.with_lexicon`. A word on several lines gets the tags of all."""
    return lexicon_of(Source(os.fspath(path), encoding))


def lexicon_of(source: Source) -> dict[str, list[str]]:
    rows = list(_rows(source))
    word, skipped = 0, {0}
    if rows and _is_header(header := rows[0][1]):
        rows = [row for row in rows if row[1] != header]
        names = [name.rstrip("0123456789") for name in header]  # tag1, tag2
        word, tag = columns.find(names, columns.WORD)[0], columns.find(names, columns.TAG)[0]
        skipped = {i for i, name in enumerate(names) if name != names[tag] and (name or i < tag)}
    elif any(_is_header(cells) for _, cells in rows[1:6]):
        raise source.error(rows[0][0], "there is text above the header row; delete it")
    elif columns.are_known_tags([cells[0] for _, cells in rows]) and not columns.are_capitals(
        [cells[-1] for _, cells in rows]
    ):
        raise source.error(rows[0][0], "the tags come first; add a header row: tag, word")
    lexicon: dict[str, list[str]] = {}
    for number, cells in rows:
        tags = " ".join(cell for i, cell in enumerate(cells) if i not in skipped).split()
        if word >= len(cells) or not cells[word] or not tags:
            raise source.error(
                number,
                f"expected a word and then its tags, as in 'quillet NN VB'; found {brief(cells)}",
            )
        lexicon[cells[word]] = list(dict.fromkeys(lexicon.get(cells[word], []) + tags))
    return lexicon


def _is_header(cells: list[str]) -> bool:
    names = [name.rstrip("0123456789") for name in cells]
    return bool(columns.find(names, columns.WORD) and columns.find(names, columns.TAG))


def _rows(source: Source) -> Iterator[tuple[int, list[str]]]:
    is_csv = source.extension == ".csv"
    dialect = Csv.of([x for x in source.head() if x.strip(",; \t")]) if is_csv else Tabs()
    for number, line in chain.from_iterable(dialect.rows(source, source.pieces(ROWS))):
        spaced = not is_csv and "\t" not in line.rstrip()
        cells = [cell.strip() for cell in (Spaces() if spaced else dialect).cells(line)]
        if any(cells) and not (line.startswith("%% ") or line.rstrip() == "%%"):
            yield number, cells
