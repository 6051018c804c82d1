"""A web page, decoded and parsed as the WHATWG standard says, by `turbohtml`.

The parser's tree does not say where a text stood in the file. So each piece of text first gets a
*stamp*: its offset, between two surrogates, which no decoded file has. A stamp changes no parse,
because it stands only before what would be text anyway, or inside a comment or an attribute.
"""

import re
from collections.abc import Iterator
from itertools import count

import turbohtml
import turbohtml.detect  # registers the codecs that are named "whatwg-..."

from hmm_pos.formats.core.source import Source
from hmm_pos.formats.markup.events import Event, xml_name, xml_tag

MAX_PAGE = 100 * 10**6  # bytes; the whole of a page is held in memory
_STAMP = re.compile("\ud800(\\d+)\ud800")
_REFERENCE = re.compile(r"&[#\w=]{1,32}+;?+", re.ASCII)
_BEFORE_TEXT = re.compile(
    rf"""(?=&) | (?-x:{_REFERENCE.pattern})
    | (?: \A | > ) [ \t\n\f]*+ (?! <[a-z/!?] | \Z )
    | <(?:title|textarea|xmp|plaintext)\b[^<>]*+> \n?+ | <!\[CDATA\[""",
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
_IMPLIED = ("html", "head", "body", "tbody")  # the parser adds these where a file lacks them


def html_events(source: Source, all_attributes: bool) -> Iterator[Event]:
    """Without `all_attributes`, which take time, a tag has only those that may hide its element."""
    page = _decoded(source).replace("\r\n", " \n").replace("\r", "\n")  # the offsets stay
    stamped = _BEFORE_TEXT.sub(lambda match: f"{match[0]}\ud800{match.end()}\ud800", page)
    document = turbohtml.parse(stamped, allow_declarative_shadow_roots=False)
    # For each open element: its unread children, and the event that closes it.
    unread: list[tuple[Iterator[object], list[Event]]] = [(iter(document.children), [])]
    while unread:
        node = next(unread[-1][0], None)
        if node is None:
            yield from unread.pop()[1]
        elif isinstance(node, turbohtml.Text):
            yield from _pieces(node.data, page)
        elif isinstance(node, turbohtml.Element):
            name, children = xml_name(node.tag), node.children
            keys = [key for key in node.attrs if all_attributes or key in ("hidden", "style")]
            values = [(key, _STAMP.sub("", node.attr(key) or "")) for key in keys]
            tags = xml_tag(name, values, not children), f"</{name}>"
            opening, closing = ("", "") if name in _IMPLIED and not node.position else tags
            yield "opening" if children else "empty", opening, name, 0, 0
            if children:
                unread.append((iter(children), [("closing", closing, name, 0, 0)]))


def _decoded(source: Source) -> str:
    """The page in the encoding that it declares. UTF-8 and a named encoding are read as usual."""
    content = source.first_bytes(MAX_PAGE + 1)
    if len(content) > MAX_PAGE:
        problem = f"a page has over {MAX_PAGE:,} bytes, which is the limit"
        raise source.error(None, f"{problem}; divide it, or add --input-format sgml")
    document = turbohtml.parse(content + b"<end-of-page>", positions=False)
    if document.find("end-of-page") is None and b"\0" not in content:  # UTF-16 has NULs
        source.say(f"{source.name}: a tag, comment or script is never closed, and hides the rest")
    declared = document.encoding if document.encoding_confidence == "certain" else None
    if source.named_encoding or declared is None or declared.startswith("UTF"):
        return "".join(source.blocks())
    page = content.decode(f"whatwg-{declared}")
    if (at := page.find("\ufffd")) >= 0:
        raise source.wrong_encoding(page.count("\n", 0, at) + 1, declared)
    return page


def _pieces(text: str, page: str) -> list[Event]:
    """The events of a stamped text. White space needs no place, as no word starts or ends in it."""
    space, *stamped = _STAMP.split(text)
    events: list[Event] = [("text", space, "", 0, 0)] if space else []
    for start, piece in zip(map(int, stamped[::2]), stamped[1::2], strict=True):
        if page[start : start + 1] == "&" and (reference := _REFERENCE.match(page, start)):
            # Letters may run on from a reference that lacks its semicolon, as in "&nbspword".
            size = next(n for n in count(1) if reference[0].endswith(piece[n:]))
            end = reference.end() - len(piece[size:])
            events.append(("text", piece[:size], "", start, end))
            start, piece = end, piece[size:]
        events.append(("text", piece, "", start, start + len(piece)))
    return events
