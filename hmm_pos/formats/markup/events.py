"""What each parser gives: a stream of tags and text. The tags are well formed, and nest."""

import re
from collections.abc import Sequence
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
# the text starts and ends in the file, in code points.
Event = tuple[EventKind, str, str, int, int]

ELEMENTS = {role: frozenset(names.split()) for role, _, names in rows_of("elements.tsv")}
MAX_TAG = 4 * MAX_UNBROKEN  # characters; an attribute may hold a whole picture
REFERENCE = re.compile(r"&(?:#\d{1,10}|#[xX][\da-fA-F]{1,8}|[^\W\d][\w.:-]{0,63});?")
_ATTRIBUTE = re.compile(r"""\s([^\s=]++)\s*+=\s*+(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_NOT_IN_A_NAME = re.compile(r"^[^A-Za-z]|[^A-Za-z\d_.-]", re.ASCII)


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
