"""Files of text to learn from without tags: whatever can be tagged."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.errors import FormatError
from hmm_pos.formats.core.base import Batch, ReadOptions
from hmm_pos.formats.core.cells import are_filler
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.corpus import corpus_files
from hmm_pos.formats.detect import INPUT_FORMATS, open_reader
from hmm_pos.formats.line_formats import Trees
from hmm_pos.formats.slash import Slash
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.text import RawText

_PROOF = 20  # sentences that must parse, since one line such as 1/2/2020 passes for word/TAG
_LONGEST = 1 << 20  # bytes held while waiting for a paragraph to end


def read_untagged(
    path: str | os.PathLike[str],
    format: str | None = None,
    encoding: str | None = None,
    word_column: str | None = None,
    flag: str = "--encoding",
) -> Iterator[str | list[str]]:
    """Raw texts, or sentences as lists of words, from a file or a folder of them."""
    if format not in (None, *INPUT_FORMATS):
        raise not_one_of("input format", format, INPUT_FORMATS)
    options = ReadOptions(format, word_column=word_column, tagging=True)
    for file in corpus_files(path, None, "all"):
        reader = open_reader(Source(file, encoding, encoding_flag=flag), options)
        if isinstance(reader, RawText):
            yield from map(_decoded, _paragraphs(reader.batches()))
            continue
        for batch in reader.batches():
            yield from map(_decoded, batch.texts)
            yield from batch.words


def has_tags(path: str, encoding: str | None = None, word_column: str | None = None) -> bool:
    """Whether a file starts as a tagged corpus does. A pipe is taken not to."""
    if not (source := Source(path, encoding)).is_file:
        return False
    reader = open_reader(source, ReadOptions(word_column=word_column, tagging=True))
    if isinstance(reader, TableReader):
        tag = reader.layout.tag
        return tag is not None and not are_filler(reader.layout.column(tag))
    try:
        corpus = open_reader(Source(path, encoding), ReadOptions(word_column=word_column))
        enough = _PROOF if isinstance(reader, RawText) else 1
        return bool(list(islice(corpus.sentences(), enough)))
    except FormatError:
        return isinstance(reader, Slash | Trees)  # reading it as a corpus will name the mistake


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
