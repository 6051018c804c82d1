"""The input formats of `hmm-pos tag`: from a piece of a file to sentences."""

import re
from typing import Any, NamedTuple

from hmm_pos.formats import conllu
from hmm_pos.formats.source import LINES, PARAGRAPHS, Layout, Piece, Source
from hmm_pos.formats.table import first_cells

# Raw text may be hard-wrapped, so a line ends a sentence only if it ends in final punctuation.
_FULL_STOP = r"\." + "".join(rf"(?<!\b{title}\.)" for title in ("M[rs]", "Mrs", "Dr", "Prof", "St"))
_LINE_END = rf"""(?:{_FULL_STOP}|[!?。！？؟।])["'”’»)\]]{{0,3}}[^\S\n]*\n"""
_TEXT = Layout(re.compile(f"{_LINE_END}|{PARAGRAPHS.sentence_end.pattern}"), LINES.token_gap)
LAYOUTS = {"text": _TEXT, "tokens": LINES, "vertical": PARAGRAPHS, "conllu": PARAGRAPHS}
_MOST_STRINGS = 200_000  # spaCy never forgets a word, so its tokenizer is then made anew


class Sentences(NamedTuple):
    """The sentences of a piece, and whatever else CoNLL-U output should keep of them."""

    words: list[list[str]]
    spaces: list[list[bool]] | None = None  # of raw text: whether space follows each word
    lines: list[list[str | list[str]]] | None = None  # of CoNLL-U: words' fields, other lines whole


class Splitter:
    """Raw text to sentences, by spaCy's tokenizer and sentencizer."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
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

    def __call__(self, text: str) -> Sentences:
        if len(self._nlp.vocab.strings) > _MOST_STRINGS:
            self._renew()
        words, spaces = [], []
        ends = [match.end() for match in _TEXT.sentence_end.finditer(text)]
        for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
            if stretch := " ".join(text[start:end].split()):
                for sentence in self._sentencizer(self._nlp.tokenizer(stretch + " ")).sents:
                    words.append([token.text for token in sentence])
                    spaces.append([bool(token.whitespace_) for token in sentence])
        return Sentences(words, spaces=spaces)


def read_tokens(piece: Piece) -> Sentences:
    return Sentences(list(filter(None, map(str.split, piece.text.split("\n")))))


def read_vertical(piece: Piece) -> Sentences:
    text = piece.text
    if not any(
        mark in text for mark in (" ", "\t", "\xa0", "%%", '"""')
    ):  # bare tokens: no line needs a look
        blocks = (block.strip("\n") for block in text.split("\n\n"))
        return Sentences([block.split("\n") for block in blocks if block])
    sentences: list[list[str]] = [[]]
    for word in first_cells(text.split("\n")):
        if word:
            sentences[-1].append(word)
        else:
            sentences.append([])
    return Sentences(list(filter(None, sentences)))


def read_conllu(source: Source, piece: Piece) -> Sentences:
    words: list[list[str]] = [[]]
    lines: list[list[str | list[str]]] = [[]]
    for number, line in enumerate(piece.text.split("\n"), piece.line):
        if line := line.strip():
            fields = conllu.word_fields(source, number, line)
            lines[-1].append(fields or line)
            if fields:
                conllu.check_order(source, number, fields, bool(words[-1]))
                words[-1].append(fields[conllu.FORM])
        elif lines[-1]:
            words.append([])
            lines.append([])
    size = len(lines) - (not lines[-1])
    return Sentences(words[:size], lines=lines[:size])
