"""Training data by name: a file, a folder, or `nltk:` and the name of a corpus."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import hmm_pos

NLTK_PREFIX = "nltk:"


def with_prefix(source: str) -> str:
    """Lets a bare name such as "brown" stand for "nltk:brown", unless a file has that name."""
    is_name = source.isidentifier() and not Path(source).exists()
    return NLTK_PREFIX + source if is_name else source


def read_sources(
    sources: Iterable[str],
    format: str | None = None,
    column: str | None = None,
    encoding: str = "utf-8",
) -> Iterator[Sequence[tuple[str, ...]]]:
    for source in sources:
        sentences: Iterable[Sequence[tuple[str, ...]]]
        if source.startswith(NLTK_PREFIX):
            from .nltk import tagged_sentences

            sentences = tagged_sentences(source.removeprefix(NLTK_PREFIX))
        else:
            sentences = hmm_pos.read_corpus(source, format, column=column, encoding=encoding)
        empty = True
        for sentence in sentences:
            empty = False
            yield sentence
        if empty:
            raise hmm_pos.FormatError(
                source, None, "no tagged sentences; check that it is the right file"
            )
