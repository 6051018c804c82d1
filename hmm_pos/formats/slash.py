"""A sentence on each line, as word/TAG word/TAG."""

import re
from collections.abc import Iterator
from reprlib import repr as brief

from hmm_pos.formats.source import LINES, Source

_PROBABILITY = re.compile(r"[01]\.\d{4}")


def tokens(source: Source) -> Iterator[tuple[str, str] | None]:
    """Each token, and None between sentences."""
    for piece in source.pieces(LINES):
        for number, line in enumerate(piece.text.split("\n"), piece.line):
            if number > piece.line:
                yield None
            for token in line.split():
                word, _, tag = token.rpartition("/")
                if not word or not tag:
                    raise source.error(
                        number,
                        f"{brief(token)} is not word/TAG; give it a tag or, if the file is in "
                        "another format, name that: --format conllu, columns or csv",
                    )
                if tag[1:2] == "." and "/" in word and _PROBABILITY.fullmatch(tag):
                    raise source.error(
                        number, f"{brief(token)} ends in a probability; tag without --confidence"
                    )
                yield word, tag
