"""The text of an HTML, XML or SGML file, to be tagged as raw text."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from hmm_pos.formats.core.base import Batch, ReadOptions
from hmm_pos.formats.core.source import LONG_CHUNK, Source
from hmm_pos.formats.markup import parsers
from hmm_pos.formats.markup.parsers import CLOSING, COMMENT, GAP, OPENING, TEXT
from hmm_pos.formats.table.layout import has_sentence_markup
from hmm_pos.formats.text import RawText

if TYPE_CHECKING:
    from hmm_pos._util.arrays import Array


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Elements whose start and end each end a sentence.
_BLOCKS = _names("""
    address article aside blockquote body button caption center dd details dialog div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 head header hr html legend li main menu nav ol
    option p pre section select summary table tbody td textarea tfoot th thead title tr ul
    cell corpus doc item note s seg sentence text
""")
# Elements that may stand inside a word.
_STYLES = _names("""
    a b big bold del em emph font hi i ins italic mark sc small span strong sub u wbr
""")
# Other elements that stand inside a sentence, even if it has no text outside them.
_PHRASES = _names("br c lb mw name pb pc persname placename token tok w wf word")
# Blocks that hold running text, so that an unknown element inside them ends no sentence.
_PROSE = _names("head p s sentence title")


class TextRuns(NamedTuple):
    """Pieces of the text: where each starts in the text, and where it starts and ends in the file.

    `offsets` ends with the end of the last piece.
    """

    offsets: "Array"
    starts: "Array"
    ends: "Array"

    def in_file(self, offsets: "Array", are_ends: bool) -> "Array":
        """The offsets in the file of words' starts or ends. A reference is taken whole."""
        run = self.offsets.searchsorted(offsets, "left" if are_ends else "right") - 1
        first, start, end = self.offsets[run], self.starts[run], self.ends[run]
        is_as_written = self.offsets[run + 1] - first == end - start
        edge = end if are_ends else start
        places: Array = edge + is_as_written * (start + offsets - first - edge)
        return places


class MarkedUpText(RawText):
    """Reads the text between the tags. A blank line stands in for the edge of a block."""

    keeps_markup = False  # set for a writer that puts the tags back

    def __init__(self, source: Source, options: ReadOptions, format: str) -> None:
        super().__init__(source, options)
        self._format, self._is_html = format, format == "html"
        self._pieces: list[str] = []
        self._size, self._last = 0, "\n"  # the text's length and its last character
        self._runs: list[tuple[int, int, int]] = []  # as in `TextRuns`
        self._marks: list[tuple[int, str]] = []  # each tag, after its offset in the text
        self._in_phrase = [False]  # by open element of XML: it has text, or is inside a sentence
        self._in_pre, self._link_end = False, -1  # where the last <a> ended in the text
        self._has_words = self._line_has_text = self._line_has_tag = self._divides = False

    @property
    def marks_sentences(self) -> bool:
        return not self._is_html and has_sentence_markup(self.source.head())

    def batches(self) -> Iterator[Batch]:
        self.source.chunk_size = LONG_CHUNK
        for events in parsers.events(self.source, self._format):
            for kind, text, name, start, end in events:
                if kind == GAP:
                    self._divides = True
                elif kind != TEXT:
                    self._add_tag(kind, text, name, start)
                elif text:
                    self._add_text(text, start, end)
            yield Batch(texts=["".join(self._pieces).encode("utf-8", "surrogatepass")])
            self._pieces.clear()

    def part(self, content: bytes, start: int, stop: int | None) -> Batch:
        import numpy as np

        n_marks = len(self._marks) if stop is None else bisect_left(self._marks, (stop + 1,))
        marks, self._marks = self._marks[:n_marks], self._marks[n_marks:]
        runs = np.array([*self._runs, (self._size, 0, 0)], "i8").T
        if stop is not None:
            del self._runs[: max(bisect_right(self._runs, (stop,)) - 1, 0)]
        return Batch(texts=[content], start=start, runs=TextRuns(*runs), kept=marks)

    def _append(self, text: str, start: int, end: int) -> None:
        self._runs.append((self._size, start, end))
        self._pieces.append(text)
        self._size, self._last = self._size + len(text), text[-1]

    def _add_text(self, text: str, start: int, end: int) -> None:
        if text.isspace():
            if not self._has_words:
                self._line_has_text &= "\n" not in text
                return
        else:
            if self._divides and self._last.isalnum() and text[0].isalnum():
                self._append(" ", start, start)
            self._in_phrase[-1] = self._has_words = True
        if "\n" not in text:
            self._line_has_text |= not text.isspace()
        elif self._is_html and not self._in_pre:
            text = text.replace("\n", " ").replace("\r", " ")
        else:
            first, _, rest = text.partition("\n")
            is_blank = self._line_has_tag and not self._line_has_text and not first.strip()
            self._line_has_text, self._line_has_tag = bool(text.rpartition("\n")[2].strip()), False
            if is_blank:  # a line that holds only a tag is not a blank line
                text = " " * (len(first) + 1) + rest
        self._divides = False
        self._append(text, start, end)

    def _add_tag(self, kind: int, written: str, name: str, start: int) -> None:
        self._is_html |= name == "html"
        self._line_has_tag = True
        if self.keeps_markup:
            self._marks.append((self._size, " ".join(map(str.strip, written.splitlines()))))
        if kind == COMMENT:
            return
        is_block = self._is_block(kind, name)
        if self._format == "xml" and kind == OPENING:
            self._in_phrase.append(not is_block or name in _PROSE)
        elif self._format == "xml" and kind == CLOSING:
            self._in_phrase.pop()
        if name == "pre":
            self._in_pre = kind == OPENING
        if self._has_words and (is_block or (name == "br" and kind != CLOSING)):
            self._append("\n\n" if is_block else "\n", start, start)
            self._has_words = not is_block
        self._divides |= name not in _STYLES and 'break="no"' not in written
        if name == "a":  # two links side by side, as in a menu, are two words
            self._divides |= self._size == self._link_end
            self._link_end = self._size if kind == CLOSING else -1

    def _is_block(self, kind: int, name: str) -> bool:
        """Whether a tag ends a sentence. An unknown element does unless it opens amid text."""
        if name in _BLOCKS:
            return not (self._is_html and name == "s")  # in HTML, that strikes words out
        if self._is_html or kind == CLOSING or name in _STYLES or name in _PHRASES:
            return False
        return not (self._in_phrase[-1] if self._format == "xml" else self._line_has_text)
