"""Adding only lemmas to a file that has its tags."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice

import numpy as np

from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core.base import Reader, Writer
from hmm_pos.formats.core.source import Source
from hmm_pos.streaming.batches import PendingBatch
from hmm_pos.tagger import Tagger, engine_of

Token = tuple[str, ...]


def lemmatized(
    tagger: Tagger, reader: Reader, corpus: Reader, writer: Writer
) -> Iterator[PendingBatch]:
    """As `BatchTagger.pending`. `corpus` reads the same file as `reader`, but with its tags."""
    source, tokens = reader.source, chain.from_iterable(corpus.sentences())
    for batch in reader.batches(in_full=writer.needs_full_input):
        sentences = [list(islice(tokens, len(words))) for words in batch.words]
        if batch.texts:
            problem = "lemmas alone are added to tagged words, as in CoNLL-U, a table or word/TAG"
            raise source.error(None, f"{problem}; drop --lemmas-only")
        if sum(map(len, sentences)) != sum(map(len, batch.words)):
            raise source.error(None, "some words have no tag; tag them, or drop --lemmas-only")
        yield batch, partial(_part, tagger, sentences, source, batch.ids is not None)


def _part(tagger: Tagger, sentences: list[list[Token]], source: Source, are_records: bool) -> Part:
    known = engine_of(tagger).runtime.by_tag
    columns: dict[str, list[str]] = {"word": [], "tag": [], "lemma": []}
    for sentence in sentences:
        words = [token[0] for token in sentence]
        # A treebank's own tag may be strange to the model, and then its UPOS serves.
        tags = [upos[0] if tag not in known and upos else tag for _, tag, *upos in sentence]
        try:
            columns["lemma"] += tagger.lemmatize(words, tags)
        except ValueError as error:
            raise source.error(None, str(error)) from None
        columns["word"] += words
        columns["tag"] += [token[1] for token in sentence]
    codes = np.arange(len(columns["word"]), dtype="i4")
    stops = np.cumsum([len(sentence) for sentence in sentences], dtype="i8")
    docs = np.arange(len(stops)) * are_records
    return Part(stops, docs, {name: Coded.of(cells, codes) for name, cells in columns.items()})
