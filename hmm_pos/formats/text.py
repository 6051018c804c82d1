"""Untagged text: raw, or with a tokenised sentence on each line."""

import re
from collections.abc import Iterator

from hmm_pos.formats.base import Batch, Choices, Reader
from hmm_pos.formats.layout import UNITS, has_sentence_markup
from hmm_pos.formats.source import LINES, LONG_CHUNK, Breaks, Source

_CONLLU_LINE = r"(?m)^1(\t[^\t\n]+){9}$"
_ATTRIBUTE = r"""[ \t]+[\w:.-]+ ?= ?(?:"[^"<\n]*"|'[^'<\n]*'|[\w.-]+)"""
_MARKUP = rf"</?([A-Za-z][\w:.-]*)(?:{_ATTRIBUTE})*[ \t]*/?>|<[?!][^<>\n]*>"
_BLOCKS = rf"(?i){UNITS}|div|h[1-6]|li|t[dh]|head|title"  # these end a sentence


def _may_hold_more(head: list[str]) -> bool:
    """Whether what passes for raw text may have columns, markup or tags."""
    text = "\n".join(line.strip() for line in head)
    tagged = sum(bool(re.search(r".[/_].", token)) for token in text.split())
    return "\t" in text or bool(re.search(_MARKUP, text)) or 2 * tagged > len(text.split())


class RawText(Reader):
    """Its batches are one text, cut anywhere: only the model knows where sentences end."""

    is_raw = True

    def __init__(self, source: Source, choices: Choices) -> None:
        super().__init__(source, choices)
        guessed = source.is_file and choices.format is None
        self.only_words = not (guessed and _may_hold_more(source.head()))
        self.marks_sentences = choices.markup and has_sentence_markup(
            source.head(re.compile(r"(?m)^[^<\s].*\n|[^>\s]\s*\n|</.*\n"))
        )

    def batches(self) -> Iterator[Batch]:
        self.source.chunk_size = LONG_CHUNK
        for batch in self._without_markup() if self.choices.markup else self._as_written():
            if b"\t" in (text := batch.texts[0]) and re.search(_CONLLU_LINE.encode(), text):
                raise self.source.error(None, "this looks like CoNLL-U; add --input-format conllu")
            yield batch

    def _as_written(self) -> Iterator[Batch]:
        for text in self.source.blocks():
            yield Batch(texts=[text.encode("utf-8", "surrogatepass")])

    def _without_markup(self) -> Iterator[Batch]:
        """Each tag gives way to as much whitespace, and is kept with its offset."""
        start, marks = 0, []

        def lift(tag: re.Match[str]) -> str:
            marks.append((start + tag.start(), tag[0]))
            return ("\n\n" if re.fullmatch(_BLOCKS, tag[1] or "") else "").ljust(len(tag[0]))

        outside_tags = re.compile(r"\s(?=\S)(?![^<>\n]{0,999}>)|(?=<)")
        for piece in self.source.pieces(Breaks(LINES.sentence_end, outside_tags)):
            text = re.sub(_MARKUP, lift, piece.text)
            yield Batch(texts=[text.encode("utf-8", "surrogatepass")], kept=marks)
            start, marks = start + len(text), []


class Tokens(Reader):
    only_words = True

    def batches(self) -> Iterator[Batch]:
        for piece in self.source.pieces(LINES):
            words = list(filter(None, map(str.split, piece.text.split("\n"))))
            yield Batch(words, continues=piece.continues)
