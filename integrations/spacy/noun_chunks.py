"""`doc.noun_chunks` for a doc without a parse, from the model's pattern of noun phrases."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from spacy.tokens import Doc

from hmm_pos import Tagger
from hmm_pos.annotation.columns import Coded
from hmm_pos.phrases.finder import noun_phrase_finder
from hmm_pos.tagger import engine_of

_ATTRIBUTES = {"word": "ORTH", "tag": "TAG", "upos": "POS", "lemma": "LEMMA"}


class NounChunks:
    """A vocab's `get_noun_chunks`. A doc with a parse goes to spaCy's own, `by_parse`."""

    def __init__(self, model: Tagger | str, by_parse: Callable[[Any], Any] | None) -> None:
        self._model = model  # once pickled, only its pattern
        self._by_parse: Any = by_parse._by_parse if isinstance(by_parse, NounChunks) else by_parse

    @property
    def _pattern(self) -> str:
        return self._model if isinstance(self._model, str) else engine_of(self._model).noun_phrase

    def __call__(self, words: Any) -> Iterator[tuple[int, int, int]]:
        doc: Doc = words.doc
        if self._by_parse and doc.has_annotation("DEP"):
            yield from self._by_parse(words)
            return
        if not doc.has_annotation("POS") and len(doc):
            raise ValueError("noun chunks need tags; run the pipeline with its tagger enabled")
        values: Any = doc.to_array([*_ATTRIBUTES.values(), "SPACY", "SENT_START", "IS_SPACE"])
        kept = np.flatnonzero(values[:, -1] == 0)  # a line break inside a phrase is passed over
        columns = {name: _coded(doc, values[kept, i]) for i, name in enumerate(_ATTRIBUTES)}
        is_spaced = (values[kept, -3] == 1) | (np.diff(kept, append=0) != 1)
        stops = np.append(kept.searchsorted(np.flatnonzero(values[:, -2] == 1)), len(kept))
        starts, ends = noun_phrase_finder(self._pattern).spans(columns, is_spaced, stops)
        label = doc.vocab.strings.add("NP")
        for start, last in zip(kept[starts].tolist(), kept[ends - 1].tolist(), strict=True):
            yield start, last + 1, label

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickled doc holds its vocab, and must not hold the model too."""
        has_upos = isinstance(self._model, str) or engine_of(self._model).tag_map.known
        return NounChunks, (self._pattern if has_upos else "NOUN", self._by_parse)


def _coded(doc: Doc, ids: Any) -> Coded:
    distinct, codes = np.unique(ids, return_inverse=True)
    return Coded.of([doc.vocab.strings[key] for key in distinct.tolist()], codes)
