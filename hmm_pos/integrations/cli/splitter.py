"""Raw text to sentences of words. Only this file touches spaCy's tokenizer."""

from collections.abc import Iterable, Iterator
from typing import Any

from hmm_pos.formats.text import SENTENCE_END

_MOST_STRINGS = 200_000  # spaCy never forgets a word, so its tokenizer is then made anew


class Splitter:
    """With `lines`, each line is one sentence."""

    def __init__(self, lang: str, lines: bool = False) -> None:
        self._lang, self._lines = lang, lines
        self._renew()

    def _renew(self) -> None:
        import spacy

        try:
            self._nlp: Any = spacy.blank(self._lang)
        except ImportError as error:
            if "E048" not in str(error):  # the language exists, and says what it needs
                raise
            raise ValueError(
                f"spaCy has no language {self._lang!r}; give a code such as de, or xx for any"
            ) from None
        self._sentencizer = self._nlp.add_pipe("sentencizer")

    def __call__(self, texts: Iterable[str]) -> tuple[list[list[str]], list[list[bool]], list[int]]:
        """By sentence: its words, whether space follows each, and which text it is from."""
        if len(self._nlp.vocab.strings) > _MOST_STRINGS:
            self._renew()
        words, spaces, origins = [], [], []
        for i, text in enumerate(texts):
            for sentence in self._sentences(text):
                words.append([token.text for token in sentence])
                spaces.append([bool(token.whitespace_) for token in sentence])
                origins.append(i)
        return words, spaces, origins

    def _sentences(self, text: str) -> Iterator[Any]:
        if self._lines:
            stretches = text.split("\n")
        else:
            ends = [match.end() for match in SENTENCE_END.finditer(text)]
            stretches = [text[a:b] for a, b in zip([0, *ends], [*ends, len(text)], strict=True)]
        for stretch in filter(None, (" ".join(stretch.split()) for stretch in stretches)):
            doc = self._nlp.tokenizer(stretch + " ")
            yield from [doc] if self._lines else self._sentencizer(doc).sents
