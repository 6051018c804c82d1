"""Which elements of a file are its text."""

import re
from collections.abc import Collection, Iterable, Iterator

from hmm_pos.formats.markup.events import ELEMENTS, Event, attributes_of

_NO_TEXT_OF_THEIR_OWN = ELEMENTS["no text of its own"]
_NOT_TEXT_INSIDE = ELEMENTS["not text in its parent"]
_DECLARATION = re.compile(r"([\w-]+)\s*:\s*([\w-]+)")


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
