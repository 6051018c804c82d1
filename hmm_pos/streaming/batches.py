"""Tagging one batch of input, to get the columns that a writer asks for."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

import numpy as np

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.arrays import Array
from hmm_pos.annotation.annotator import Annotator
from hmm_pos.annotation.table import Part
from hmm_pos.formats.column_writers import OUTPUT_COLUMNS, from_annotator
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Reader, Target, Writer
from hmm_pos.formats.core.source import LONG_CHUNK, Source
from hmm_pos.formats.detect import open_reader
from hmm_pos.formats.text import RawText
from hmm_pos.tagger import Tagger, engine_of

_RAW_TEXT_COLUMNS = ("start", "end", "flags")
_ADDABLE = {"source", "lemma", "tag", "upos", "feats", "known", "probability"}
_FIRST_BYTES = -64  # as a signed byte; in UTF-8, only lower ones continue a character
ColumnNames = tuple[str, ...]
TaggedWord = tuple[str, ...]  # a word, its tag, and perhaps its UPOS and features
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
        self, tagger: Tagger, tagset: str | None, lines: bool, tokenizer: WordTokenizer | None
    ) -> None:
        tagger.tag([], tagset)  # refuses a wrong tag set before any input is read
        self._engine, self.tag_column = engine_of(tagger), tagset or "tag"
        self._model, self._lines, self._tokenizer = tagger, lines, tokenizer
        self._annotators: dict[ColumnNames, Annotator] = {}

    @property
    def settings(self) -> object:
        """What decides the tags, in a form that is equal from run to run."""
        name = getattr(self._tokenizer, "__qualname__", None) or repr(self._tokenizer)
        return self._engine.fingerprint, self.tag_column, name

    def target(self, format: str, columns: Sequence[str] | None, probabilities: bool) -> Target:
        """What a writer needs to know of this model, and of the columns that are asked for."""
        layers = self._engine.layers
        filled = [*layers.choose(None), "flags", *["probability"] * probabilities]
        chosen = None
        if columns is not None:
            for name in columns:
                if name not in OUTPUT_COLUMNS:
                    raise not_one_of("column", name, OUTPUT_COLUMNS)
            layers.choose(from_annotator(columns) if columns else [])
            chosen = tuple(dict.fromkeys([*columns, *["probability"] * probabilities]))
        tags = set(layers.labels[self.tag_column].names)
        column, adds = self._engine.conllu_column, _ADDABLE.issuperset(chosen or ())
        return Target(format, filled, tags, column, chosen=chosen, adds_columns=adds)

    def pending(self, reader: Reader, writer: Writer) -> Iterator[PendingBatch]:
        """Each of the reader's batches, with the call that tags it."""
        batches = reader.batches(in_full=writer.needs_full_input)
        if isinstance(reader, RawText):
            return self._in_whole_sentences(reader, batches, writer.columns)
        return ((batch, partial(self.tag, batch, writer.needs(batch))) for batch in batches)

    def tag(self, batch: Batch, columns: ColumnNames) -> Part:
        if not batch.texts:
            part = self._tag_words(batch.words, columns)
            return part if batch.ids is None else part._replace(docs=np.arange(len(part.stops)))
        return self._finish(self._text_annotator(columns).texts(list(batch.texts)), batch, columns)

    def _in_whole_sentences(
        self, reader: RawText, batches: Iterator[Batch], columns: ColumnNames
    ) -> Iterator[PendingBatch]:
        """Regroup raw text, so that its sentences do not depend on the chunks it arrived in."""
        annotator, held, start = self._text_annotator(columns), b"", 0
        least = LONG_CHUNK // 2 if reader.source.is_file else 0  # a pipe's writer may be waiting
        for batch in batches:
            if len(held := held + batch.texts[0]) < least:
                continue
            # With no safe cut, this thread has to split the text to see where sentences end.
            cut = annotator.late_cut(held)
            part, cut = (None, cut) if cut else annotator.stream(held)
            stop = start + int(np.count_nonzero(np.frombuffer(held, "i1", cut) >= _FIRST_BYTES))
            batch = reader.part(held[:cut] if part is None else held, start, stop)
            tag = self.tag if part is None else partial(self._finish, part)
            yield batch, partial(tag, batch, columns)
            held, start = held[cut:], stop
        batch = reader.part(held, start, None)
        yield batch, partial(self.tag, batch, columns)

    def _annotator(self, columns: ColumnNames) -> Annotator:
        if columns not in self._annotators:
            names = [self.tag_column if name == "tag" else name for name in columns]
            self._annotators[columns] = self._engine.annotator(names, self._lines)
        return self._annotators[columns]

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
        if self.tag_column in part.columns:
            part.columns["tag"] = part.columns[self.tag_column]
        return part


class BatchLemmatizer(BatchTagger):
    """Keeps the tags that a file has, and adds only lemmas."""

    def target(self, format: str, columns: Sequence[str] | None, probabilities: bool) -> Target:
        self._engine.layers.require("lemma")
        target = super().target(format, columns, probabilities)
        return replace(target, keeps_tags=True, layers=["sentence", "word", "tag", "lemma"])

    def pending(self, reader: Reader, writer: Writer) -> Iterator[PendingBatch]:
        """A second reader of the file, which reads it as a corpus, gives the tags."""
        if not (source := reader.source).is_file:
            raise source.error(None, "--lemmas-only reads its input twice; name a file")
        options = replace(reader.options, tagging=False)
        corpus = open_reader(Source(source.path, source.named_encoding), options)
        tokens = chain.from_iterable(corpus.sentences())
        for batch in reader.batches(in_full=writer.needs_full_input):
            sentences = [list(islice(tokens, len(words))) for words in batch.words]
            if batch.texts:
                problem = "lemmas alone are added to tagged words, as in CoNLL-U, a table or"
                raise source.error(None, f"{problem} word/TAG; drop --lemmas-only")
            if sum(map(len, sentences)) != sum(map(len, batch.words)):
                raise source.error(None, "some words have no tag; tag them, or drop --lemmas-only")
            yield batch, partial(self._lemmatize, sentences, source, batch.ids is not None)

    def _lemmatize(
        self, sentences: list[list[TaggedWord]], source: Source, are_records: bool
    ) -> Part:
        known = self._engine.runtime.by_tag
        columns: dict[str, list[str]] = {"word": [], "tag": [], "lemma": []}
        for sentence in sentences:
            words = [token[0] for token in sentence]
            # A treebank's own tag may be strange to the model, and then its UPOS serves.
            tags = [upos[0] if tag not in known and upos else tag for _, tag, *upos in sentence]
            try:
                columns["lemma"] += self._model.lemmatize(words, tags)
            except ValueError as error:
                raise source.error(None, str(error)) from None
            columns["word"] += words
            columns["tag"] += [token[1] for token in sentence]
        stops = np.cumsum([len(sentence) for sentence in sentences], dtype="i8")
        docs = np.arange(len(stops)) * are_records
        return Part(stops, docs, {name: rows.strings(cells) for name, cells in columns.items()})
