"""From a batch of input to its columns. Of `hmm-pos tag`, only this file calls the tagger."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from hmm_pos.annotation.annotator import Annotator
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core.base import Batch, Reader, Writer
from hmm_pos.formats.text import RawText
from hmm_pos.tagger import Tagger

if TYPE_CHECKING:
    from .spacy_words import SpacyWords

OF_RAW_TEXT = ("start", "end", "flags")
Columns = tuple[str, ...]
Task = tuple[Batch, Callable[[], Part]]  # any thread may make the call


class Job:
    """With a `tagset`, that is what the column "tag" holds."""

    def __init__(
        self, tagger: Tagger, tagset: str | None, lines: bool, lang: str | None = None
    ) -> None:
        tagger.tag([], tagset)  # refuses a wrong tag set before any input is read
        self._tagger, self._tag, self._lines = tagger, tagset or "tag", lines
        self._spacy: SpacyWords | None = None
        if lang is not None:
            from . import spacy_words

            self._spacy = spacy_words.SpacyWords(lang)

    def labels(self) -> list[str]:
        """All the tags that it can give."""
        return self._tagger.layers.labels[self._tag].names

    def tasks(self, reader: Reader, writer: Writer) -> Iterator[Task]:
        if isinstance(reader, RawText):
            return self._settled(reader.batches(), writer.columns)
        return ((b, partial(self.tagged, b, writer.needs(b))) for b in reader.batches())

    def tagged(self, batch: Batch, columns: Columns) -> Part:
        if not batch.texts:
            part = self._of_words(batch.words if columns else [], columns)
            return part if batch.ids is None else part._replace(docs=np.arange(len(part.stops)))
        return self._finished(self._reader(columns).texts(list(batch.texts)), batch, columns)

    def _settled(self, batches: Iterator[Batch], columns: Columns) -> Iterator[Task]:
        """Raw text in whole sentences, which are the same however it arrives."""
        annotator, held, start = self._reader(columns), b"", 0
        for batch in batches:
            held += batch.texts[0]
            if cut := annotator.late_cut(held):
                batch = batch._replace(texts=[held[:cut]], start=start)
                yield batch, partial(self.tagged, batch, columns)
            else:  # only reading it shows where its sentences end, so no other thread can
                part, cut = annotator.stream(held)
                batch = batch._replace(texts=[held], start=start)
                yield batch, partial(self._finished, part, batch, columns)
            if "start" in columns:
                start += len(held[:cut].decode("utf-8", "surrogatepass"))
            held = held[cut:]
        batch = Batch(texts=[held], start=start)
        yield batch, partial(self.tagged, batch, columns)

    def _annotator(self, columns: Columns) -> Annotator:
        names = [self._tag if name == "tag" else name for name in columns]
        return self._tagger.annotator(names, self._lines)

    def _reader(self, columns: Columns) -> Annotator:
        """Where spaCy cuts the words, ours only finds the sentences."""
        return self._annotator(("start", "end") if self._spacy else columns)

    def _finished(self, part: Part, batch: Batch, columns: Columns) -> Part:
        if self._spacy is None:
            return self._with_tags(part)
        words, spans = self._spacy(batch.texts, part)
        tagged = self._of_words(words, columns)
        tagged.columns.update((name, spans[name]) for name in OF_RAW_TEXT if name in columns)
        return tagged._replace(docs=part.docs)

    def _of_words(self, words: Iterable[list[str]], columns: Columns) -> Part:
        columns = tuple(name for name in columns if name not in OF_RAW_TEXT)
        return self._with_tags(self._annotator(columns).sentences(words))

    def _with_tags(self, part: Part) -> Part:
        if self._tag in part.columns:
            part.columns["tag"] = part.columns[self._tag]
        return part
