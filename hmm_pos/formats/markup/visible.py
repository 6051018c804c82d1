"""Which elements of a file are its text."""

import re
from collections.abc import Collection, Iterable, Iterator

from hmm_pos.formats.markup.events import (
    BREAK,
    CLOSING,
    EMPTY,
    GAP,
    OPENING,
    PAUSE,
    TEXT,
    Event,
    attributes_of,
)

_NOT_TEXT_IN_HTML = frozenset(
    ("audio", "canvas", "datalist", "iframe", "noembed", "noframes", "noscript", "rp", "rt",
     "script", "style", "svg", "template", "video")
)  # fmt: skip
_NOT_TEXT_IN_XML = frozenset(("teiheader", "fw", "tex-math"))  # TEI's <fw> has a page's catchword
# By element: its children that only restate their neighbours, or describe what is missing.
_NOT_TEXT_INSIDE = {
    "choice": ("corr", "expan", "reg"),
    "gap": ("desc",),
    "ruby": ("rp", "rt"),
    "semantics": ("annotation", "annotation-xml"),
}
_NO_TEXT_OF_THEIR_OWN = "choice", "gap"  # white space in them is only the file's layout
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([\w-]+)")


def visible(events: Iterable[Event], is_html: bool, select: Collection[str]) -> Iterator[Event]:
    """The events, with a GAP for each element that is not text. A GAP keeps only newlines.

    If `select` names any elements, only those are kept, and a BREAK follows each.
    """
    not_text = _NOT_TEXT_IN_HTML if is_html else _NOT_TEXT_IN_XML
    around = [""]  # the names of the open elements, outside any that is skipped
    n_skipped = n_selected = 0  # the open elements, from the outermost skipped or selected one on
    for event in events:
        kind, written, name, _, _ = event
        if kind == TEXT and not (n_skipped or select or around[-1] in _NO_TEXT_OF_THEIR_OWN):
            yield event  # the commonest case
            continue
        step = (kind == OPENING) - (kind == CLOSING)
        if n_skipped or (
            kind == TEXT and around[-1] in _NO_TEXT_OF_THEIR_OWN and written.isspace()
        ):
            n_skipped += step
            if "\n" in written:
                yield GAP, "\n" * written.count("\n"), "", 0, 0
            continue
        if kind in (OPENING, EMPTY) and name not in select:
            is_text = name not in not_text and name not in _NOT_TEXT_INSIDE.get(around[-1], ())
            if not is_text or (is_html and _is_hidden(name, written)):
                n_skipped = step
                yield GAP, "", name, 0, 0
                continue
        if kind == OPENING:
            around.append(name)
        elif kind == CLOSING:
            around.pop()
        if not select or kind == PAUSE:
            yield event
        elif n_selected or (kind == OPENING and name in select):
            n_selected += step
            yield event
            if not n_selected:
                yield BREAK, "", "", 0, 0


def _is_hidden(name: str, tag: str) -> bool:
    """A hidden <body> does not count: it waits for a script to show it."""
    if name in ("html", "body") or not ("hidden" in tag or "none" in tag.lower()):
        return False
    attributes = attributes_of(tag)
    style = dict(_DECLARATION.findall(attributes.get("style", "").lower()))
    is_hidden = attributes.get("hidden", "until-found") != "until-found"
    return is_hidden or style.get("display") == "none" or style.get("visibility") == "hidden"
