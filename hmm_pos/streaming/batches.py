"""Tagging one batch of input, to get the columns that a writer asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.annotation.annotator import Annotator
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core.base import Batch, Reader, Target, Writer
from hmm_pos.formats.text import RawText
from hmm_pos.tagger import Tagger, engine_of

_RAW_TEXT_COLUMNS = ("start", "end", "flags")
ColumnNames = tuple[str, ...]
PendingBatch = tuple[Batch, Callable[[], Part]]  # any thread may make the call that tags the batch
# Takes texts in UTF-8, and the model's sentences in them. Gives the words of each sentence, and
# the columns "start", "end" and "flags" for those words.
WordTokenizer = Callable[[Sequence[bytes], Part], tuple[list[list[str]], dict[str, Array]]]


class BatchTagger:
    """Tags batches of raw text or of words.

    With a `tagset`, the column "tag" holds the tags mapped to that set. With a `tokenizer`, the
    model only finds the sentences of raw text, and the tokenizer cuts them into words.
    """

    def __init__(
        self,
        tagger: Tagger,
        tagset: str | None = None,
        lines: bool = False,
        tokenizer: WordTokenizer | None = None,
    ) -> None:
        tagger.tag([], tagset)  # refuses a wrong tag set before any input is read
        self._engine, self._tag_column = engine_of(tagger), tagset or "tag"
        self._lines, self._tokenizer = lines, tokenizer

    @property
    def has_lemmas(self) -> bool:
        return self._engine.runtime.has_lemmas

    def target(self, format: str, probabilities: bool, force: bool, in_place: bool) -> Target:
        """What a writer needs to know of the output and of this model."""
        layers = self._engine.layers
        columns = [*layers.choose(None), "flags"]
        if probabilities:
            columns.append("probability")
        tags, only_copy = set(layers.labels[self._tag_column].names), in_place and not force
        return Target(format, columns, tags, self._engine.conllu_column, force, only_copy)

    def pending(self, reader: Reader, writer: Writer) -> Iterator[PendingBatch]:
        """Each of the reader's batches, with the call that tags it."""
        if isinstance(reader, RawText):
            return self._in_whole_sentences(reader.batches(), writer.columns)
        return ((b, partial(self.tag, b, writer.needs(b))) for b in reader.batches())

    def tag(self, batch: Batch, columns: ColumnNames) -> Part:
        if not batch.texts:
            part = self._tag_words(batch.words if columns else [], columns)
            return part if batch.ids is None else part._replace(docs=np.arange(len(part.stops)))
        return self._finish(self._text_annotator(columns).texts(list(batch.texts)), batch, columns)

    def _in_whole_sentences(
        self, batches: Iterator[Batch], columns: ColumnNames
    ) -> Iterator[PendingBatch]:
        """Regroup raw text, so that its sentences do not depend on the chunks it arrived in."""
        annotator, held, start = self._text_annotator(columns), b"", 0
        for batch in batches:
            held += batch.texts[0]
            if cut := annotator.late_cut(held):
                batch = batch._replace(texts=[held[:cut]], start=start)
                yield batch, partial(self.tag, batch, columns)
            else:  # with no safe cut, this thread has to split the text to see where sentences end
                part, cut = annotator.stream(held)
                batch = batch._replace(texts=[held], start=start)
                yield batch, partial(self._finish, part, batch, columns)
            if "start" in columns:
                start += len(held[:cut].decode("utf-8", "surrogatepass"))
            held = held[cut:]
        batch = Batch(texts=[held], start=start)
        yield batch, partial(self.tag, batch, columns)

    def _annotator(self, columns: ColumnNames) -> Annotator:
        names = [self._tag_column if name == "tag" else name for name in columns]
        return self._engine.annotator(names, self._lines)

    def _text_annotator(self, columns: ColumnNames) -> Annotator:
        return self._annotator(("start", "end") if self._tokenizer else columns)

    def _finish(self, part: Part, batch: Batch, columns: ColumnNames) -> Part:
        """The tagged batch, from what `_text_annotator` made of its text."""
        if self._tokenizer is None:
            return self._with_tag_column(part)
        words, spans = self._tokenizer(batch.texts, part)
        tagged = self._tag_words(words, columns)
        tagged.columns.update((name, spans[name]) for name in _RAW_TEXT_COLUMNS if name in columns)
        return tagged._replace(docs=part.docs)

    def _tag_words(self, words: Iterable[list[str]], columns: ColumnNames) -> Part:
        columns = tuple(name for name in columns if name not in _RAW_TEXT_COLUMNS)
        return self._with_tag_column(self._annotator(columns).sentences(words))

    def _with_tag_column(self, part: Part) -> Part:
        if self._tag_column in part.columns:
            part.columns["tag"] = part.columns[self._tag_column]
        return part
