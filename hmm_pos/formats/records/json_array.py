"""The items of a JSON array and the members of an object, each with the text that it was."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from hmm_pos.formats.core.source import MAX_UNBROKEN, Source

_SPACE = re.compile(r"[ \t\r\n]*")
_parse = json.JSONDecoder().raw_decode
JsonItem = tuple[int, str, Any]  # an item's line number, its text and its value


def _after_space(text: str, start: int) -> int:
    match = _SPACE.match(text, start)
    assert match is not None
    return match.end()


def members(text: str) -> Iterator[tuple[str, str]]:
    """Each key of a valid JSON object, with the text of that key and its value."""
    at = 0
    while text[at] != "}" and text[start := _after_space(text, at + 1)] != "}":
        key, end = _parse(text, start)
        _, end = _parse(text, _after_space(text, _after_space(text, end) + 1))
        yield key, text[start:end]
        at = _after_space(text, end)


def array_items(source: Source, blocks: Iterable[str]) -> Iterator[list[JsonItem]]:
    """The items of a file that is one array, as they arrive. `json.load` would hold them all."""
    text, line, expected = "", 1, "["  # the marks that may come next
    for block in blocks:
        text, at, items = text + block, 0, []
        while (start := _after_space(text, at)) < len(text):
            mark_line = line + text.count("\n", at, start)
            if text[start] not in expected:
                raise source.error(mark_line, _INVALID)
            first = _after_space(text, start + 1)
            if text[start] == "]" or (expected == "[" and text[first : first + 1] == "]"):
                at, expected = start + 1, "" if text[start] == "]" else "]"
                line = mark_line
                continue
            try:
                value, end = _parse(text, first)
            except (ValueError, RecursionError):  # the rest of the item may be still to come
                break
            if end == len(text):  # the rest of a number may be still to come too
                break
            line = mark_line + text.count("\n", start, first)
            items.append((line, " ".join(text[first:end].split("\n")).replace("\r", ""), value))
            at, line, expected = end, line + text.count("\n", first, end), ",]"
        text = text[at:]
        yield items
        if len(text) > MAX_UNBROKEN:
            raise source.too_long(line, "a record", "check that it is valid JSON")
    if expected:
        raise source.error(line, _INVALID)


_INVALID = "not valid JSON from here on; give one array of records, or a record on each line"
