"""What each parser gives, which is a stream of tags and text, and which of those are visible."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from html import escape
from typing import Literal

from hmm_pos._util.escaping import printable
from hmm_pos.data import rows_of
from hmm_pos.formats.core.source import MAX_UNBROKEN

# A "gap" stands for an element that is not text. A "break" ends a sentence. A "pause" says that the
# parser is about to wait for more input.
EventKind = Literal["text", "opening", "closing", "empty", "comment", "gap", "break", "pause"]
# The kind; the text or the tag; a tag's name, in small letters and without its prefix; and where
# the text starts and ends in the file, in code points. The tags are well formed, and nest.
Event = tuple[EventKind, str, str, int, int]

ELEMENTS = {role: frozenset(names.split()) for role, _, names in rows_of("elements.tsv")}
MAX_TAG = 4 * MAX_UNBROKEN  # characters; an attribute may hold a whole picture
REFERENCE = re.compile(r"&(?:#\d{1,10}|#[xX][\da-fA-F]{1,8}|[^\W\d][\w.:-]{0,63});?")
_ATTRIBUTE = re.compile(r"""\s([^\s=]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_NOT_IN_A_NAME = re.compile(r"^[^A-Za-z]|[^A-Za-z\d_.-]", re.ASCII)
_NO_TEXT_OF_THEIR_OWN = ELEMENTS["no text of its own"]
_NOT_TEXT_INSIDE = ELEMENTS["not text in its parent"]
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([\w-]+)")


def attributes_of(tag: str) -> dict[str, str]:
    """A tag's attributes, by their names in small letters. References stay as they are written."""
    return {name.lower(): "".join(value) for name, *value in _ATTRIBUTE.findall(tag)}


@lru_cache(1024)
def xml_name(name: str) -> str:
    return _NOT_IN_A_NAME.sub("_", name.lower())


def xml_tag(name: str, attributes: Sequence[tuple[str, str]], is_empty: bool) -> str:
    """An opening tag of HTML or SGML, as XML has it."""
    if not attributes:
        return f"<{name}/>" if is_empty else f"<{name}>"
    values = {xml_name(key): printable(escape(" ".join(x.split()))) for key, x in attributes}
    written = "".join(f' {key}="{value}"' for key, value in values.items())
    return f"<{name}{written}{'/' * is_empty}>"


def visible(events: Iterable[Event], is_html: bool, select: Collection[str]) -> Iterator[Event]:
    """The events, with a "gap" for each element that is not text. A "gap" keeps only newlines.

    If `select` names any elements, only those are kept, and a "break" follows each.
    """
    not_text = ELEMENTS["not text in HTML" if is_html else "not text in XML"]
    around = [""]  # the names of the open elements, outside any that is skipped
    n_skipped = n_selected = 0  # the open elements, from the outermost skipped or selected one on
    for event in events:
        kind, written, name, _, _ = event
        if kind == "text" and not (n_skipped or select or around[-1] in _NO_TEXT_OF_THEIR_OWN):
            yield event  # the commonest case
            continue
        step = (kind == "opening") - (kind == "closing")
        if n_skipped or (
            kind == "text" and around[-1] in _NO_TEXT_OF_THEIR_OWN and written.isspace()
        ):
            n_skipped += step
            if "\n" in written:
                yield "gap", "\n" * written.count("\n"), "", 0, 0
            continue
        if kind in ("opening", "empty") and name not in select:
            is_text = name not in not_text and f"{around[-1]}/{name}" not in _NOT_TEXT_INSIDE
            if not is_text or (is_html and _is_hidden(name, written)):
                n_skipped = step
                yield "gap", "", name, 0, 0
                continue
        if kind == "opening":
            around.append(name)
        elif kind == "closing":
            around.pop()
        if not select or kind == "pause":
            yield event
        elif n_selected or (kind == "opening" and name in select):
            n_selected += step
            yield event
            if not n_selected:
                yield "break", "", "", 0, 0


def _is_hidden(name: str, tag: str) -> bool:
    """A hidden <body> does not count: it waits for a script to show it."""
    if name in ("html", "body") or not ("hidden" in tag or "none" in tag.lower()):
        return False
    attributes = attributes_of(tag)
    style = dict(_DECLARATION.findall(attributes.get("style", "").lower()))
    is_hidden = attributes.get("hidden", "until-found") != "until-found"
    return is_hidden or style.get("display") == "none" or style.get("visibility") == "hidden"
