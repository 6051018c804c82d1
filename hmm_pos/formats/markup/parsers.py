"""A marked-up file as a stream of tags and text, each with its place in the file.

XML is parsed by Expat, and HTML and SGML, which need not be well formed, by `html.parser`.
Neither parser expands or fetches an entity: the references are replaced here.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from html.parser import HTMLParser
from itertools import chain
from xml.parsers import expat

from hmm_pos.formats.core.source import MAX_CHUNK, MAX_UNBROKEN, Source

TEXT, OPENING, CLOSING, EMPTY, COMMENT, GAP = range(6)
# The kind; the text, or the tag as written; a tag's name, in small letters and without its prefix;
# and where it starts and ends in the file, in code points.
Event = tuple[int, str, str, int, int]

MAX_DEPTH = 1000
MAX_ENTITY = 200  # characters that one entity may stand for
_MAX_TAG = 4 * MAX_UNBROKEN  # characters; a saved page may hold a whole picture or program
_NOT_TEXT_IN_HTML = ("noscript", "script", "style", "svg", "template")
_EDITORS_READINGS = ("corr", "expan", "reg")  # TEI's <choice> has them beside the source's own
_NAME = re.compile(r"</?(?:[^\s/>:]+:)?([^\s/>]*)")
_REFERENCE = re.compile(r"&(?:#\d{1,10}|#[xX][\da-fA-F]{1,8}|[^\W\d][\w.:-]{0,63});?")
_OPEN_REFERENCE = re.compile(r"&[#\w.:-]{0,64}\Z")
_PROLOG = re.compile(
    r"""(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^"'\[>]|"[^"]*"|'[^']*')*(?:\[.*?\]\s*)?>)*"""
)
_ROOT = "whole-file"  # put around the file's elements, since a corpus often has a row of them


def events(source: Source, format: str) -> Iterator[list[Event]]:
    """The events of each block of a file in the format "xml", "html" or "sgml"."""
    parser = XmlParser(source) if format == "xml" else _LenientParser(source)
    return of_text(parser.events(), format == "html")


def of_text(blocks: Iterator[list[Event]], is_html: bool) -> Iterator[list[Event]]:
    """The events, with GAPs for the elements that are not text. These keep only newlines."""
    skipped, depth, in_choice = "", 0, False
    for block in blocks:
        kept = []
        for event in block:
            kind, written, name, start, _ = event
            if depth:
                depth += (name == skipped) * ((kind == OPENING) - (kind == CLOSING))
                if "\n" in written:
                    kept.append((GAP, "\n" * written.count("\n"), "", start, start))
            elif kind == OPENING and (
                name in (_NOT_TEXT_IN_HTML if is_html else ("teiheader",))
                or (in_choice and name in _EDITORS_READINGS)
            ):
                skipped, depth = name, 1
                kept.append((GAP, "", "", start, start))
            else:
                is_html |= name == "html"
                in_choice = kind == OPENING if name == "choice" else in_choice
                kept.append(event)
        yield kept


class XmlParser:
    """Expat checks the file, and hands over each piece of it just as it is written."""

    def __init__(self, source: Source) -> None:
        self._source, self._entities = source, dict[str, str | None]()
        self._expat = expat.ParserCreate("utf-8")
        self._expat.UseForeignDTD(True)  # so that HTML's entities need no declaration
        self._expat.EntityDeclHandler = self._declare
        self._open: list[str] = []
        self._at, self._in_cdata = 0, False
        self.n_prolog_lines = 0  # the lines before the first element, which give no events

    def events(self) -> Iterator[list[Event]]:
        blocks, head = self._source.blocks(), ""
        for block in blocks:
            if len(head := head + block) > MAX_CHUNK:
                break
        prolog = _PROLOG.match(head)
        assert prolog is not None
        self._at, self.n_prolog_lines = prolog.end(), prolog[0].count("\n")
        self._feed(f"{prolog[0].lstrip()}<{_ROOT}>")
        pieces: list[str] = []
        self._expat.DefaultHandler = pieces.append
        unparsed = 0
        for block in chain([head[self._at :]], blocks):
            self._feed(block)
            if (unparsed := 0 if pieces else unparsed + len(block)) > _MAX_TAG:
                raise self._error(f"a tag or comment has over {_MAX_TAG:,} characters; close it")
            yield self._events(pieces)
        self._feed(f"</{_ROOT}>", is_last=True)
        yield self._events(pieces)

    def resolved(self, text: str) -> str:
        """The text with each reference replaced by what it stands for."""
        return _REFERENCE.sub(lambda match: self._meaning(match[0]), text)

    def _feed(self, text: str, is_last: bool = False) -> None:
        try:
            self._expat.Parse(text, is_last)
        except expat.ExpatError as error:
            cause = "the file ends too early" if is_last else expat.ErrorString(error.code)
            raise self._source.error(
                error.lineno,
                f"not well-formed XML ({cause}); mend it or, to tag it as it is, add "
                "--input-format sgml",
            ) from None

    def _error(self, problem: str) -> ValueError:
        return self._source.error(None, problem)

    def _declare(self, name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if is_parameter:
            return
        if value and (len(value) > MAX_ENTITY or re.search(r"&[^#\s]", html.unescape(value))):
            raise self._source.error(
                self._expat.CurrentLineNumber,
                f"the entity {name!r} holds other entities or over {MAX_ENTITY} characters, as "
                "an entity bomb does; write out its text where it is used",
            )
        self._entities[name] = value and html.unescape(re.sub("<[^>]*>", "", value))

    def _meaning(self, reference: str) -> str:
        name = reference[1:-1]
        if name[0] == "#":
            return chr(int(name[2:], 16) if name[1] == "x" else int(name[1:]))
        if (value := self._entities.get(name, html5.get(name + ";"))) is None:
            raise self._error(
                f"the entity {reference} is not defined in this file, and no other file is read "
                "for it; write out its text"
            )
        return value

    def _events(self, pieces: list[str]) -> list[Event]:
        found: list[Event] = []
        at = self._at
        for piece in pieces:
            start, at = at, at + len(piece)
            if self._in_cdata:
                self._in_cdata = piece != "]]>"
                found.append((TEXT, piece if self._in_cdata else "", "", start, at))
            elif piece[0] != "<":
                text = self._meaning(piece) if piece[0] == "&" else piece
                found.append((TEXT, text, "", start, at))
            elif piece == "<![CDATA[":
                self._in_cdata = True
            elif piece[1] in "!?":
                found.append((COMMENT, piece, "", start, at))
            elif piece[1] == "/":
                if self._open:
                    found.append((CLOSING, piece, self._open.pop(), start, at))
            elif piece[-2] == "/":
                found.append((EMPTY, piece, _name_of(piece), start, at))
            elif piece == f"<{_ROOT}>" and not self._open:  # a newer Expat may report it late
                at = start
            else:
                self._open.append(_name_of(piece))
                found.append((OPENING, piece, self._open[-1], start, at))
                if len(self._open) > MAX_DEPTH:
                    raise self._error(f"elements nest over {MAX_DEPTH:,} deep; close them")
        self._at = at
        pieces.clear()
        return found


def _name_of(tag: str) -> str:
    match = _NAME.match(tag)
    assert match is not None
    return match[1].lower()


class _LenientParser(HTMLParser):
    """The parser sees a form feed for each newline, so that its column is the offset in the file.

    It sees a NUL for each ampersand, so that it leaves the references as they are written.
    """

    def __init__(self, source: Source) -> None:
        super().__init__()
        self._source, self._found = source, list[Event]()

    def events(self) -> Iterator[list[Event]]:
        held = ""
        try:
            for block in self._source.blocks():
                held += block
                unfinished = _OPEN_REFERENCE.search(held, max(len(held) - 65, 0))
                cut = unfinished.start() if unfinished else len(held)
                self.feed(held[:cut].replace("\n", "\f").replace("&", "\0"))
                if len(self.rawdata) > _MAX_TAG:
                    problem = f"a tag, comment or script has over {_MAX_TAG:,} characters; close it"
                    raise self._source.error(None, problem)
                held, found, self._found = held[cut:], self._found, []
                yield found
            self.feed(held.replace("&", "\0"))
            self.close()
        except AssertionError as error:  # how some versions of Python refuse "<![word"
            raise self._source.error(None, f"cannot be read as HTML ({error}); mend it") from None
        yield self._found

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._add_tag(OPENING, self.get_starttag_text() or "", tag)

    def handle_startendtag(self, tag: str, attrs: object) -> None:
        self._add_tag(EMPTY, self.get_starttag_text() or "", tag)

    def handle_endtag(self, tag: str) -> None:
        self._add_tag(CLOSING, f"</{tag}>", tag)

    def _add_tag(self, kind: int, written: str, name: str) -> None:
        written = written.replace("\0", "&").replace("\f", " ")
        if kind != CLOSING:  # the parser gives a closing tag's name only in small letters
            written = f"<{name}{written[len(name) + 1 :]}"
        self._found.append((kind, written, name, self.getpos()[1], 0))

    def handle_data(self, data: str) -> None:
        text, at, done = data.replace("\f", "\n").replace("\0", "&"), self.getpos()[1], 0
        for match in _REFERENCE.finditer(text) if "&" in text else ():
            if (meaning := html.unescape(match[0])) != match[0]:
                start, end = match.span()
                self._found.append((TEXT, text[done:start], "", at + done, at + start))
                self._found.append((TEXT, meaning, "", at + start, at + end))
                done = end
        self._found.append((TEXT, text[done:], "", at + done, at + len(text)))
