"""`--lang`: spaCy's tokenizer cuts the model's sentences into words."""

from collections.abc import Sequence
from threading import Lock
from typing import Any

import numpy as np

from hmm_pos._util.arguments import require_package
from hmm_pos._util.arrays import Array
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core import rows
from hmm_pos.split.run_cache import WordFlag

_MOST_STRINGS = 200_000  # spaCy never forgets a word, so the tokenizer is replaced after this many


class SpacyWords:
    """A `WordTokenizer` for `hmm_pos.streaming.batches.BatchTagger`."""

    def __init__(self, lang: str) -> None:
        require_package("spacy", "--lang")
        self._lang, self._lock = lang, Lock()
        self._nlp = self._blank()

    def __repr__(self) -> str:
        return f"SpacyWords({self._lang!r})"

    def _blank(self) -> Any:
        import spacy

        try:
            return spacy.blank(self._lang)
        except ImportError as error:
            if "E048" not in str(error):  # the language exists, but needs a missing package
                raise
            raise ValueError(
                f"spaCy has no language {self._lang!r}; give a code such as de, or xx for any"
            ) from None

    def __call__(
        self, contents: Sequence[bytes], sentences: Part
    ) -> tuple[list[list[str]], dict[str, Array]]:
        """The words by sentence, and the columns that place them in their texts."""
        texts = [content.decode("utf-8", "surrogatepass") for content in contents]
        starts = rows.array_of(sentences, "start")[sentences.stops - rows.sizes_of(sentences)]
        ends = rows.array_of(sentences, "end")[sentences.stops - 1]
        words, places = [], []
        with self._lock:  # the Japanese tokenizer, for one, is not thread-safe
            if len(self._nlp.vocab.strings) > _MOST_STRINGS:
                self._nlp = self._blank()
            for doc, start, end in np.column_stack([sentences.docs, starts, ends]).tolist():
                text = texts[doc]
                words.append(self.words(text[start:end]))
                for word in words[-1]:
                    start = max(text.find(word, start, end), start) + len(word)
                    places.append((start - len(word), start, text[start : start + 1].isspace()))
        start, end, spaced = np.array(places, "i8").reshape(-1, 3).T
        flags = np.where(spaced, np.int64(WordFlag.SPACE_AFTER), 0)
        return words, {"start": start, "end": end, "flags": flags}

    def words(self, sentence: str) -> list[str]:
        return [token.text for token in self._nlp.tokenizer(" ".join(sentence.split()))]
