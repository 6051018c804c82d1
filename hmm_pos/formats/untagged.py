"""Files of text to learn from without tags: whatever can be tagged."""

import os
from collections.abc import Iterable, Iterator

from hmm_pos.formats.base import Batch, Choices
from hmm_pos.formats.corpus import corpus_files
from hmm_pos.formats.detect import open_reader
from hmm_pos.formats.source import Source
from hmm_pos.formats.text import RawText

_LONGEST = 1 << 20  # bytes held while waiting for a paragraph to end


def read_untagged(
    path: str | os.PathLike[str], format: str | None = None, encoding: str = "utf-8"
) -> Iterator[str | list[str]]:
    """Raw texts, or sentences as lists of words, from a file or a folder of them."""
    for file in corpus_files(path, None, "all"):
        reader = open_reader(Source(file, encoding), Choices(format, tagging=True))
        if isinstance(reader, RawText):
            yield from map(_decoded, _paragraphs(reader.batches()))
            continue
        for batch in reader.batches():
            yield from map(_decoded, batch.texts)
            yield from batch.words


def _decoded(text: bytes) -> str:
    return text.decode("utf-8", "surrogatepass")


def _paragraphs(batches: Iterable[Batch]) -> Iterator[bytes]:
    """The text, cut at blank lines; without any, at the end of a line, or else of a batch."""
    held = b""
    for batch in batches:
        held += batch.texts[0]
        cut = held.rfind(b"\n\n") + 1
        if not cut and len(held) > _LONGEST:
            cut = held.rfind(b"\n") + 1 or len(held)
        yield held[:cut]
        held = held[cut:]
    yield held
