"""Training data by name: a file, a folder, a language, or `ud:` or `nltk:` and a corpus."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hmm_pos._util.errors import FormatError
from hmm_pos._util.progress import warn
from hmm_pos.catalogue import treebanks
from hmm_pos.corpora import read_corpus
from hmm_pos.formats.corpus import corpus_files, is_training_split, splits_of
from hmm_pos.formats.untagged import read_untagged

NLTK_PREFIX = "nltk:"

SentenceStream = Iterator[Sequence[tuple[str, ...]]]


def with_prefix(source: str) -> str:
    """Lets a name such as "brown" stand for "nltk:brown", unless a file or a language has it."""
    is_name = source.isidentifier() and not (Path(source).exists() or treebanks.as_language(source))
    return NLTK_PREFIX + source if is_name else source


def _is_folder(source: str) -> bool:
    return treebanks.is_named(source) or os.path.isdir(source)


@dataclass(frozen=True)
class Reading:
    """How to read sources. A treebank gives the user's `split`, or else the split `purpose`."""

    format: str | None = None
    column: str | None = None
    encoding: str | None = None
    word_column: str | None = None
    split: str | None = None
    purpose: str = "train"
    report: Callable[[str], object] = warn

    def files(self, source: str) -> list[str]:
        if treebanks.as_language(source):
            return corpus_files(source, None, "all")
        files = corpus_files(source, self.format, split := self._split(source))
        if split is None and self.purpose == "test" and is_training_split(source, files):
            problem = "this folder has no test split; to score its training data, add --split train"
            raise FormatError(source, None, problem)
        return files

    def _split(self, source: str) -> str | None:
        return self.split or (self.purpose if splits_of(source, self.format) else None)

    def read(self, sources: Sequence[str]) -> SentenceStream:
        if self.split not in (None, "all") and not any(map(_is_folder, sources)):
            raise ValueError("only a treebank's folder has splits; name one, or drop --split")
        for source in sources:
            empty = True
            for sentence in self._sentences(source):
                empty = False
                yield sentence
            if empty:
                problem = "no tagged sentences; check that it is the right file"
                raise FormatError(source, None, problem)

    def _sentences(self, source: str) -> Iterable[Sequence[tuple[str, ...]]]:
        if source.startswith(NLTK_PREFIX):
            from .nltk import tagged_sentences

            return tagged_sentences(source.removeprefix(NLTK_PREFIX))
        if treebanks.as_language(source):
            return read_corpus(source, column=self.column, split=self.split or self.purpose)
        files, split = self.files(source), self._split(source)
        if _is_folder(source) and split:
            folder = treebanks.ensure_downloaded(source)
            names = ", ".join(os.path.relpath(file, folder) for file in files[:3])
            more = f" and {len(files) - 3:,} more" if len(files) > 3 else ""
            what = "all splits" if split == "all" else f"the {split} split"
            self.report(f"Reading {what} of {source}: {names}{more}")
        layout = {"column": self.column, "word_column": self.word_column, "encoding": self.encoding}
        return read_corpus(source, self.format, split=split, **layout)


def read_texts(sources: Sequence[str], *options: Any) -> Iterator[Any]:
    """What `read_untagged` gives for each source. Sources without any text are refused."""
    is_empty = True
    for source in sources:
        for text in read_untagged(source, *options):
            is_empty &= not (text.strip() if isinstance(text, str) else text)
            yield text
    if is_empty:
        raise ValueError(f"found no text in {', '.join(sources)}; check that it is the right file")
