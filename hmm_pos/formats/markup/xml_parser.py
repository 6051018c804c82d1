"""XML, as Expat parses it. Expat expands and fetches no entity: references are replaced here."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import chain
from xml.parsers import expat

from hmm_pos.formats.core.source import MAX_CHUNK, Source
from hmm_pos.formats.markup.events import MAX_TAG, REFERENCE, Event

MAX_DEPTH = 1000
MAX_ENTITY = 200  # characters that one entity may stand for
_NAME = re.compile(r"</?(?:[^\s/>:]+:)?([^\s/>]*)")
_PROLOG = re.compile(
    r"""(?s)(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE(?:[^"'\[>]|"[^"]*"|'[^']*')*(?:\[.*?\]\s*)?>)*"""
)
_ROOT = "whole-file"  # put around the file's elements, since a corpus often has a row of them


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

    def events(self) -> Iterator[Event]:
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
            if (unparsed := 0 if pieces else unparsed + len(block)) > MAX_TAG:
                raise self._error(f"a tag or comment has over {MAX_TAG:,} characters; close it")
            yield from self._events(pieces)
            yield "pause", "", "", 0, 0
        self._feed(f"</{_ROOT}>", is_last=True)
        yield from self._events(pieces)

    def resolved(self, text: str) -> str:
        """The text with each reference replaced by what it stands for."""
        return REFERENCE.sub(lambda match: self._meaning(match[0]), text)

    def _feed(self, text: str, is_last: bool = False) -> None:
        try:
            self._expat.Parse(text, is_last)
        except expat.ExpatError as error:
            cause = "the file ends too early" if is_last else expat.ErrorString(error.code)
            raise self._source.error(
                error.lineno,
                f"not well-formed XML ({cause}); mend it or, to tag it as it is, add "
                "--input-format sgml (for a web page, html)",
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
                found.append(("text", piece if self._in_cdata else "", "", start, at))
            elif piece[0] != "<":
                text = self._meaning(piece) if piece[0] == "&" else piece
                found.append(("text", text, "", start, at))
            elif piece == "<![CDATA[":
                self._in_cdata = True
            elif piece[1] in "!?":
                found.append(("comment", piece, "", start, at))
            elif piece[1] == "/":
                if self._open:
                    found.append(("closing", piece, self._open.pop(), start, at))
            elif piece[-2] == "/":
                found.append(("empty", piece, _name_of(piece), start, at))
            elif piece == f"<{_ROOT}>" and not self._open:  # a newer Expat may report it late
                at = start
            else:
                self._open.append(_name_of(piece))
                found.append(("opening", piece, self._open[-1], start, at))
                if len(self._open) > MAX_DEPTH:
                    raise self._error(f"elements nest over {MAX_DEPTH:,} deep; close them")
        self._at = at
        pieces.clear()
        return found


def _name_of(tag: str) -> str:
    match = _NAME.match(tag)
    assert match is not None
    return match[1].lower()
