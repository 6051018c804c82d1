"""Untagged text: raw, or with a tokenised sentence on each line."""

import re
from collections.abc import Iterator

from hmm_pos.formats.core.base import Batch, Reader
from hmm_pos.formats.core.source import LINES, LONG_CHUNK

_CONLLU_LINE = rb"(?m)^1(\t[^\t\n]+){9}$"


class RawText(Reader):
    """Reads one text in batches that end anywhere: only the model knows where sentences end."""

    traits = frozenset({"texts"})

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        self.source.chunk_size = LONG_CHUNK
        for block in self.source.blocks():
            text = block.encode("utf-8", "surrogatepass")
            if self.options.format is None and b"\t" in text and re.search(_CONLLU_LINE, text):
                raise self.source.error(
                    None,
                    "some lines look like CoNLL-U; add --input-format conllu, or "
                    "--input-format text to tag all of it as text",
                )
            yield Batch(texts=[text])

    def part(self, content: bytes, start: int, stop: int | None) -> Batch:
        """The batch for the next sentences, which lie between these code points of the text.

        `stop` is None for the last part.
        """
        return Batch(texts=[content], start=start)


class Tokens(Reader):
    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        for chunk in self.source.chunks(LINES):
            words = list(filter(None, map(str.split, chunk.text.split("\n"))))
            yield Batch(words, continues=chunk.continues)
