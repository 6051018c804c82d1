"""The text of an HTML, XML or SGML file, to be tagged as raw text."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from html import unescape
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from hmm_pos.formats.core.base import Batch, ReadOptions
from hmm_pos.formats.core.source import LONG_CHUNK, Source
from hmm_pos.formats.markup.events import ELEMENTS, Event, EventKind, visible
from hmm_pos.formats.markup.sgml_parser import sgml_events
from hmm_pos.formats.markup.words import WORD_IN_TAG
from hmm_pos.formats.markup.xml_parser import XmlParser
from hmm_pos.formats.table.layout import has_sentence_markup
from hmm_pos.formats.text import RawText

if TYPE_CHECKING:
    from hmm_pos._util.arrays import Array

_BLOCKS, _STYLES, _NOTES = ELEMENTS["block"], ELEMENTS["style"], ELEMENTS["note"]
_NO_BREAK = re.compile(r"""\sbreak=["']no["']""")  # as in TEI's <lb break="no"/>
# Raised letters end a number or a short abbreviation. Anything else that is raised is a new word.
_TAKES_RAISED_LETTERS = re.compile(r"(\d|\b[^\W\d]{1,2})\Z")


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

    def __init__(self, source: Source, options: ReadOptions, format: str) -> None:
        super().__init__(source, options)
        self._format, self._is_html = format, format == "html"
        self._pieces: list[str] = []  # the text that no batch has had yet
        self._size, self._last = 0, "\n"  # the text's length and its last piece
        self._runs: list[tuple[int, int, int]] = []  # as in `TextRuns`
        self._marks: list[tuple[int, str]] = []  # each tag, after its offset in the text
        self._in_phrase = [False]  # by open element of XML: it has text, or is inside a sentence
        self._n_pre, self._link_end = 0, -1  # the open <pre>; where the last <a> ended in the text
        self._has_words = self._line_has_text = self._line_has_tag = False  # the first, by block
        # What the last tags say of the next text.
        self._divides = self._joins = self._is_raised = self._after_verse = False

    @property
    def marks_sentences(self) -> bool:
        head = [] if self._format == "html" else self.source.head()
        return has_sentence_markup(head) and not any("<html" in line for line in head)

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        self.source.chunk_size, n_given = LONG_CHUNK, 0
        for kind, text, name, start, end in self._with_notes_after_blocks(self._events(in_full)):
            if kind == "text":
                # The last word stays in hand, since a later tag may take its hyphen away.
                if self._size - n_given >= LONG_CHUNK and text[:1].isalnum():
                    yield self._batch()
                    n_given = self._size
                if text:
                    self._add_text(text, start, end)
            elif kind == "pause":
                if not self._has_words:
                    yield self._batch()
                    n_given = self._size
            elif kind == "gap":
                self._divides |= bool(name) and name not in _STYLES
            elif kind == "break":
                self._end_block()
            else:
                self._add_tag(kind, text, name, start, in_full)
        if not self._size:
            names = " or ".join(self.options.select)
            where = f"in an element named {names}" if names else "between its tags"
            self.source.say(f"{self.source.name}: found no text {where}; attributes are not read")
        yield self._batch()

    def _events(self, in_full: bool) -> Iterator[Event]:
        if self._format == "html":
            from hmm_pos.formats.markup.html_parser import html_events  # slow to import

            return visible(html_events(self.source, in_full), True, self.options.select)
        is_xml = self._format == "xml"
        events = XmlParser(self.source).events() if is_xml else sgml_events(self.source)
        first = next((x for x in events if x[1].strip()), ("pause", "", "", 0, 0))
        self._is_html = first[2] == "html" or self.source.extension == ".xhtml"
        return visible(chain([first], events), self._is_html, self.options.select)

    def _with_notes_after_blocks(self, events: Iterator[Event]) -> Iterator[Event]:
        """The events, with each note that stands amid text moved to the end of that text."""
        notes: list[Event] = []
        depth = 0  # inside a note
        for event in chain[Event](events, [("break", "", "", 0, 0)]):
            kind, _, name, _, _ = event
            if depth or (name in _NOTES and kind in ("opening", "empty") and self._has_words):
                depth += (kind == "opening") - (kind == "closing")
                notes.append(event)
                continue
            if notes and (
                kind == "break" or (kind != "gap" and name and self._is_block(kind, name))
            ):
                yield from notes
                notes.clear()
            yield event

    def _batch(self) -> Batch:
        text, self._pieces = "".join(self._pieces), []
        return Batch(texts=[text.encode("utf-8", "surrogatepass")])

    def part(self, content: bytes, start: int, stop: int | None) -> Batch:
        import numpy as np

        n_marks = len(self._marks) if stop is None else bisect_left(self._marks, (stop + 1,))
        marks, self._marks = self._marks[:n_marks], self._marks[n_marks:]
        runs = np.array([*self._runs, (self._size, 0, 0)], "i8").T
        if stop is not None:
            del self._runs[: max(bisect_right(self._runs, (stop,)) - 1, 0)]
        return Batch(texts=[content], start=start, runs=TextRuns(*runs), marks=marks)

    def _append(self, text: str, start: int, end: int) -> None:
        self._runs.append((self._size, start, end))
        self._pieces.append(text)
        self._size, self._last = self._size + len(text), text

    def _add_text(self, text: str, start: int, end: int) -> None:
        if text.isspace():
            if self._joins or not self._has_words:
                self._line_has_text &= "\n" not in text
                return
        else:
            if self._is_raised:
                is_ending = text[0].isalpha() and _TAKES_RAISED_LETTERS.search(self._last[-3:])
                self._divides |= not is_ending
            if self._joins:
                start, text = start + len(text) - len(text.lstrip()), text.lstrip()
            elif self._divides and self._last[-1].isalnum() and text[0].isalnum():
                self._append(" ", start, start)
            self._in_phrase[-1] = self._has_words = True
        if "\n" not in text:
            self._line_has_text |= not text.isspace()
        elif self._after_verse or (self._is_html and not self._n_pre):
            text = text.replace("\n", " ").replace("\r", " ")
        else:
            first, _, rest = text.partition("\n")
            is_blank = self._line_has_tag and not self._line_has_text and not first.strip()
            self._line_has_text, self._line_has_tag = bool(text.rpartition("\n")[2].strip()), False
            if is_blank:  # a line that holds only a tag is not a blank line
                text = " " * (len(first) + 1) + rest
        self._divides = self._joins = self._is_raised = False
        self._append(text, start, end)

    def _add_tag(
        self, kind: EventKind, written: str, name: str, start: int, keeps_it: bool
    ) -> None:
        self._line_has_tag = True
        if self._has_words and kind == "empty" and _NO_BREAK.search(written):
            self._take_back_hyphen()
        if keeps_it and written:
            self._marks.append((self._size, " ".join(map(str.strip, written.splitlines()))))
        if kind == "comment":
            return
        is_block = self._is_block(kind, name)
        if self._format == "xml" and kind == "opening":
            self._in_phrase.append(not is_block or name in ELEMENTS["prose"])
        elif self._format == "xml" and kind == "closing":
            self._in_phrase.pop()
        if name == "pre":
            self._n_pre += (kind == "opening") - (kind == "closing")
        if is_block:
            self._end_block()
        elif self._has_words and name == "br" and kind != "closing":
            self._append("\n", 0, 0)
        self._divides |= name not in _STYLES or (name == "sup" and kind == "closing")
        self._after_verse = name == "l"
        self._is_raised |= name == "sup"
        if name == "a":  # two links side by side, as in a menu, are two words
            self._divides |= self._size == self._link_end
            self._link_end = self._size if kind == "closing" else -1
        word = kind == "empty" and not self._is_html and WORD_IN_TAG.match(written)
        if word and word[2]:
            self._add_text(unescape(word[2]), start + word.start(2), start + word.end(2))
            self._append(" ", 0, 0)

    def _end_block(self) -> None:
        if self._has_words:
            self._append("\n\n", 0, 0)
        self._has_words = self._joins = False

    def _take_back_hyphen(self) -> None:
        """Remove the white space and any hyphen after the last word, since that word goes on."""
        self._joins = True
        while self._pieces:
            text = self._pieces.pop()
            self._size, start, end = self._runs.pop()
            if kept := text.rstrip().rstrip("-\u2010\xad"):
                self._append(kept, start, end - (len(text) - len(kept)))
                break

    def _is_block(self, kind: EventKind, name: str) -> bool:
        """Whether a tag ends a sentence. An unknown element does unless it opens amid text."""
        if name in _BLOCKS:
            return not (self._is_html and name == "s")  # in HTML, that strikes words out
        if self._is_html or kind == "closing" or name in _STYLES or name in ELEMENTS["phrase"]:
            return False
        return not (self._in_phrase[-1] if self._format == "xml" else self._line_has_text)
