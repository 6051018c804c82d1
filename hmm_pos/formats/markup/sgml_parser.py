"""Loose markup, as in the older corpora: tags that need not be closed, among any text."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import chain

from hmm_pos.formats.core.source import Source
from hmm_pos.formats.markup import events
from hmm_pos.formats.markup.events import MAX_TAG, Event

_MARKUP = re.compile(
    rf"""(?: <!--.*? (?:-->|(?P<open_comment>\Z))
    | <!\[CDATA\[ (?P<cdata>.*?) (?:\]\]>|(?P<open_cdata>\Z))
    | <[!?][A-Za-z] [^<>]*+ >?
    | </? (?P<name>[A-Za-z][^\s/<>]*+) (?:"[^"<]*+"|'[^'<]*+'|[^<>])*+ > )
    | (?-x:{events.REFERENCE.pattern})""",
    re.DOTALL | re.VERBOSE,
)
_UNFINISHED = re.compile(
    r"""(?:<[!?/]?[\w\[-]*+|<[!?/]?[A-Za-z](?:"[^"<]*+"?|'[^'<]*+'?|[^<>])*+|&[#\w.:-]{0,64}+)\Z"""
)


def sgml_events(source: Source) -> Iterator[Event]:
    held, at = "", 0  # the text that has given no events yet, and where it starts in the file
    open_names: dict[str, None] = {}
    for block in chain(filter(None, source.blocks()), [""]):
        held += block
        unfinished = _UNFINISHED.search(held) if block else None
        done, end = 0, unfinished.start() if unfinished else len(held)
        for match in _MARKUP.finditer(held, 0, end):
            if match.lastgroup in ("open_comment", "open_cdata"):
                end = match.start()
                break
            yield "text", held[done : match.start()], "", at + done, at + match.start()
            done = match.end()
            if match["name"]:
                name = events.xml_name(match["name"])
                yield from _nested(match[0], name, at + match.start(), open_names)
            elif match["cdata"]:
                yield "text", match["cdata"], "", at + match.start("cdata"), at + match.end("cdata")
            elif match[0][0] == "&":
                yield "text", unescape(match[0]), "", at + match.start(), at + done
        yield "text", held[done:end], "", at + done, at + end
        yield "pause", "", "", 0, 0
        held, at = held[end:], at + end
        if len(held) > (MAX_TAG if block else 0):
            raise source.error(None, f"{held[:20]!r} is never closed; close it")
    yield from (("closing", f"</{name}>", name, 0, 0) for name in reversed(open_names))


def _nested(tag: str, name: str, start: int, open_names: dict[str, None]) -> Iterator[Event]:
    """A tag's events. Any tag first closes the open element of its name, and those inside that."""
    while name in open_names:
        closed, _ = open_names.popitem()
        yield "closing", f"</{closed}>", closed, 0, 0
    if tag[1] != "/":
        values = [(key, unescape(value)) for key, value in events.attributes_of(tag).items()]
        is_empty = tag.endswith("/>") or name in ("br", "hr", "img")
        written = events.xml_tag(name, values, is_empty)
        yield "empty" if is_empty else "opening", written, name, start, 0
        if not is_empty:
            open_names[name] = None
