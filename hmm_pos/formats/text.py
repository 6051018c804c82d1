"""Untagged text: raw, or with a tokenised sentence on each line."""

import re
from collections.abc import Iterator

from hmm_pos.formats.base import Batch, Choices, Reader
from hmm_pos.formats.source import LINES, Breaks, Source

# Raw text may be hard-wrapped, so a line ends a sentence only if it ends in final punctuation.
_FULL_STOP = r"\." + "".join(rf"(?<!\b{title}\.)" for title in ("M[rs]", "Mrs", "Dr", "Prof", "St"))
_LINE_END = rf"""(?:{_FULL_STOP}|[!?。！？؟।])["'”’»)\]]{{0,3}}[^\S\n]*\n"""
SENTENCE_END = re.compile(rf"{_LINE_END}|\n[^\S\n]*\n")
_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]+){9}$", re.MULTILINE)


class RawText(Reader):
    is_raw = True

    def __init__(self, source: Source, choices: Choices) -> None:
        super().__init__(source, choices)
        guessed = source.is_file and choices.format is None
        self.only_words = not (guessed and any("\t" in line.strip() for line in source.head()))

    def batches(self) -> Iterator[Batch]:
        breaks = LINES if self.choices.lines else Breaks(SENTENCE_END, LINES.token_gap)
        for piece in self.source.pieces(breaks):
            if "\t" in piece.text and _CONLLU_LINE.search(piece.text):
                raise self.source.error(None, "this looks like CoNLL-U; add --input-format conllu")
            yield Batch(texts=[piece.text], continues=piece.continues)


class Tokens(Reader):
    only_words = True

    def batches(self) -> Iterator[Batch]:
        for piece in self.source.pieces(LINES):
            words = list(filter(None, map(str.split, piece.text.split("\n"))))
            yield Batch(words, continues=piece.continues)
