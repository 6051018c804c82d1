"""Lexicon files: a word on each line, followed by the tags that it may take."""

import os
from reprlib import repr as brief

from hmm_pos.formats.source import Source
from hmm_pos.formats.table import header_columns, rows


def read_lexicon(path: str | os.PathLike[str], *, encoding: str = "utf-8") -> dict[str, list[str]]:
    """A dictionary for `Tagger.with_lexicon`. A word on several lines gets the tags of all."""
    source = Source(os.fspath(path), encoding)
    lexicon: dict[str, list[str]] = {}
    for number, cells in rows(source, is_csv=source.extension == ".csv"):
        header = None if lexicon else header_columns(cells)
        if not cells or (header is not None and header.word == 0):
            continue
        tags = " ".join(cells[1:]).split()
        if not cells[0] or not tags:
            raise source.error(
                number,
                f"expected a word and then its tags, as in 'quillet NN VB'; found {brief(cells)}",
            )
        lexicon[cells[0]] = list(dict.fromkeys(lexicon.get(cells[0], []) + tags))
    return lexicon
