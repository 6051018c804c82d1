"""JSON records: one on each line, all in one array, or a single one that fills the file."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.cells import are_prose
from hmm_pos.formats.core.source import MAX_UNBROKEN, ROWS, Source
from hmm_pos.formats.records.reader import Record, Records, Row, by_column

_FIRST_LINE = re.compile(r"\S.*\n")
_SPACE = re.compile(r"[ \t\r\n]*")
_parse = json.JSONDecoder().raw_decode
JsonItem = tuple[int, str, Any]  # an item's line number, its text and its value
_INVALID = "not valid JSON from here on; give one array of records, or a record on each line"


class Written(Record):
    """A record, with the line of JSON that it was parsed from."""

    line = ""


def _is_array(source: Source, head: list[str]) -> bool:
    """Whether the file is one array of records, and not a list of tokens on each line."""
    lines = [line for line in head if line.strip()]
    if not lines or not lines[0].lstrip().startswith("["):
        return False
    try:
        sentence = by_column(json.loads(lines[0]))
    except (ValueError, RecursionError):
        return True
    if not isinstance(sentence, dict):
        return True
    keys = [key for key, values in sentence.items() if all(isinstance(v, str) for v in values)]
    words = [sentence[keys[i]] for i in headings.find(keys, headings.WORD)]
    if not words or are_prose(words[0]):
        return bool(any(sentence.values()))
    is_whole_file = source.extension == ".json" and len(lines) == 1
    return is_whole_file and not headings.find(keys, headings.ONLY_TAG)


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


def _array_items(source: Source, blocks: Iterable[str]) -> Iterator[list[JsonItem]]:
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


def _line_items(source: Source) -> Iterator[list[JsonItem]]:
    for chunk in source.chunks(ROWS):
        yield [(n, line.strip(), _parsed(line)) for n, line in chunk.lines() if line.strip()]


def _parsed(line: str) -> Any:
    try:
        return json.loads(line)
    except (ValueError, RecursionError):
        return None


class JsonLines(Records):
    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        head = source.head(_FIRST_LINE if options.tagging else None)
        is_single = next(filter(None, map(str.strip, head)), "") == "{"
        self.is_array = is_single or _is_array(source, head)
        blocks = chain("[", source.blocks(), "]") if is_single else source.blocks()
        items = _array_items(source, blocks) if self.is_array else _line_items(source)
        unread = (list(map(self._row, chunk)) for chunk in items)
        held: list[Row] = []
        sample: list[Record] = []
        while not sample and (rows := next(unread, None)) is not None:
            held += rows
            sample = [row.fields for row in rows if row.fields is not None]
        if not self.is_array:  # the decision must not depend on the size of a chunk
            last = held[-1].line if held else 0
            sample = sample[: sum(row.line <= len(head) for row in held) or 1]
            sample += (record for record in map(_parsed, head[last:]) if isinstance(record, dict))
        self.rows = chain([held], unread)
        self.decide(next((row.line for row in held if row.fields is not None), 0), sample)

    def _row(self, item: JsonItem) -> Row:
        number, line, value = item
        record = {"text": value} if self.is_array and isinstance(value, str) else by_column(value)
        if not isinstance(record, dict):
            self.source.reject(
                number,
                "not a valid JSON object; put one whole record on each line (in pandas, "
                "orient='records', lines=True), or name the file's real format",
            )
            return Row(number, None)
        if not isinstance(value, dict):
            return Row(number, record, record)
        written = Written(value)
        written.line = line
        return Row(number, record, written)
