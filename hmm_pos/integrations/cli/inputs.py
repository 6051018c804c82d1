"""The input formats of `hmm-pos tag`: from a piece of a file to sentences."""

import re
from typing import Any, NamedTuple

from hmm_pos.formats import conllu, table
from hmm_pos.formats.source import LINES, PARAGRAPHS, Layout, Piece, Source

# Raw text may be hard-wrapped, so a line ends a sentence only if it ends in final punctuation.
_FULL_STOP = r"\." + "".join(rf"(?<!\b{title}\.)" for title in ("M[rs]", "Mrs", "Dr", "Prof", "St"))
_LINE_END = rf"""(?:{_FULL_STOP}|[!?。！？؟।])["'”’»)\]]{{0,3}}[^\S\n]*\n"""
_TEXT = Layout(re.compile(f"{_LINE_END}|{PARAGRAPHS.sentence_end.pattern}"), LINES.token_gap)
LAYOUTS = {"text": _TEXT, "tokens": LINES, "vertical": PARAGRAPHS, "conllu": PARAGRAPHS}
_SPACED_COLUMNS = (".conll", ".tt", ".tts")  # in other files, a token may hold a space
_CONLLU_LINE = re.compile(r"^1(\t[^\t\n]+){9}$", re.MULTILINE)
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


def read_text(source: Source, piece: Piece, splitter: Splitter) -> Sentences:
    if "\t" in piece.text and _CONLLU_LINE.search(piece.text):
        raise source.error(None, "this looks like CoNLL-U; add --input-format conllu")
    return splitter(piece.text)


def read_tokens(piece: Piece) -> Sentences:
    return Sentences(list(filter(None, map(str.split, piece.text.split("\n")))))


def read_vertical(source: Source, piece: Piece, in_place: bool) -> Sentences:
    """The first column. With `in_place`, refuses to drop anything but old tags."""
    text = piece.text
    marks = (" ", "\t", "\xa0", "%%", '"""', *["<"] * (source.extension in table.MARKED_UP))
    if not any(mark in text for mark in marks):  # bare tokens: no line needs a look
        blocks = (block.strip("\n") for block in text.split("\n\n"))
        return Sentences([block.split("\n") for block in blocks if block])
    sentences: list[list[str]] = [[]]
    lines, widest = text.split("\n"), 0
    spaced = source.extension in _SPACED_COLUMNS
    for number, line in table.token_lines(source, enumerate(lines, piece.line)):
        line = line.strip()
        if not line:
            sentences.append([])
            continue
        cells = line.split() if spaced and "\t" not in line else table.tab_cells(line)
        widest = max(widest, len(cells))
        header = table.header_columns(cells) if number == 1 else None
        if (header and header.word) or (number == 1 and len(cells) > 3 and cells[0] == "1"):
            raise source.error(number, "the words are not in the first column; put them there")
        if not header:
            sentences[-1].append(cells[0])
        if len(sentences[-1]) == 3 and all(" " in word for word in sentences[-1]):
            raise source.error(
                number,
                "line after line has spaces; separate columns with tabs or, for a sentence on "
                "each line, give --input-format tokens",
            )
    if in_place and (widest > 2 or sum(map(len, sentences)) < sum(bool(x.strip()) for x in lines)):
        raise source.error(
            None, "tagging it in place would lose columns or lines; choose another -o"
        )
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
