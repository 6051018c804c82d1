"""Untagged text: raw, or with a tokenised sentence on each line."""

import re
from collections.abc import Iterator

from hmm_pos.formats.core.base import Batch, Reader, ReadOptions
from hmm_pos.formats.core.source import LINES, LONG_CHUNK, Breaks, Source
from hmm_pos.formats.table.layout import UNITS, has_sentence_markup, is_markup

_CONLLU_LINE = rb"(?m)^1(\t[^\t\n]+){9}$"
# A pipe is awaited only until this matches: its first line of text, or its first closing tag.
_FIRST_TEXT = re.compile(r"(?m)^[^<\s].*\n|[^>\s]\s*\n|</.*\n")
_ATTRIBUTE = r"""[ \t]+[\w:.-]+ ?= ?(?:"[^"<\n]*"|'[^'<\n]*'|[\w.-]+)"""
_MARKUP = rf"</?([A-Za-z][\w:.-]*)(?:{_ATTRIBUTE})*[ \t]*/?>|<[?!][^<>\n]*>"
_MARKED_UP = (".xml", ".html", ".htm", ".xhtml", ".sgml", ".sgm", ".tei")
_BLOCKS = rf"(?i){UNITS}|div|h[1-6]|li|t[dh]|head|title"  # elements that end a sentence


def _has_markup(source: Source, head: list[str]) -> bool:
    """Whether a file's extension, or an unmistakable tag, shows markup. "<Enter>" does not."""
    tags = (tag[0] for line in head for tag in re.finditer(_MARKUP, line))
    return source.extension in _MARKED_UP or any(map(is_markup, tags))


class RawText(Reader):
    """Reads one text in batches that end anywhere: only the model knows where sentences end."""

    is_raw = True

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        head = source.head(_FIRST_TEXT) if options.markup else []
        self._has_markup = options.markup and _has_markup(source, head)
        self.marks_sentences = has_sentence_markup(head)

    def batches(self) -> Iterator[Batch]:
        self.source.chunk_size = LONG_CHUNK
        for batch in self._without_markup() if self._has_markup else self._as_written():
            text = batch.texts[0]
            if self.options.format is None and b"\t" in text and re.search(_CONLLU_LINE, text):
                raise self.source.error(
                    None,
                    "some lines look like CoNLL-U; add --input-format conllu, or "
                    "--input-format text to tag all of it as text",
                )
            yield batch

    def _as_written(self) -> Iterator[Batch]:
        for text in self.source.blocks():
            yield Batch(texts=[text.encode("utf-8", "surrogatepass")])

    def _without_markup(self) -> Iterator[Batch]:
        """Batches in which whitespace replaces each tag. `kept` has the tags and their offsets."""
        start, marks = 0, []

        def blank_out(tag: re.Match[str]) -> str:
            marks.append((start + tag.start(), tag[0]))
            return ("\n\n" if re.fullmatch(_BLOCKS, tag[1] or "") else "").ljust(len(tag[0]))

        outside_tags = re.compile(r"\s(?=\S)(?![^<>\n]{0,999}>)|(?=<)")
        for chunk in self.source.chunks(Breaks(LINES.sentence_end, outside_tags)):
            text = re.sub(_MARKUP, blank_out, chunk.text)
            yield Batch(texts=[text.encode("utf-8", "surrogatepass")], kept=marks)
            start, marks = start + len(text), []


class Tokens(Reader):
    def batches(self) -> Iterator[Batch]:
        for chunk in self.source.chunks(LINES):
            words = list(filter(None, map(str.split, chunk.text.split("\n"))))
            yield Batch(words, continues=chunk.continues)
