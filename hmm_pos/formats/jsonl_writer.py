"""Writing JSON lines: a new record for each sentence, or more fields for the records read."""

import json
from typing import Any

import numpy as np

from hmm_pos.annotation.table import Part
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Adder, Batch, Target, WouldLoseError, Writer
from hmm_pos.formats.json_array import members
from hmm_pos.formats.jsonl import Record, Written

_FIELDS = {
    "word": "words",
    "start": "starts",
    "end": "ends",
    "tag": "tags",
    "upos": "upos",
    "feats": "feats",
    "lemma": "lemmas",
    "probability": "probabilities",
}
_ESCAPED = b'"\\' + bytes(range(32))
_dumps = json.JSONEncoder(ensure_ascii=False).encode


class JsonWriter(Writer):
    def __init__(self, target: Target) -> None:
        self.columns = target.having(_FIELDS)

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        tagged = rows.without_empty(tagged)
        cells: list[rows.RowPart] = []
        if batch.ids is not None:
            ids = rows.strings(list(map(_dumps, batch.ids)))
            cells += ", ", '"id": ', rows.taken(ids, tagged.docs)
        for name in filter(tagged.columns.__contains__, self.columns):
            row: list[rows.RowPart]
            if name in ("start", "end"):
                row = [rows.numbers(rows.array_of(tagged, name) + batch.start)]
            elif name == "probability":
                row = [rows.column_of(tagged, name)]
            else:
                column = rows.column_of(tagged, name)
                row = ['"', rows.mapped(column, lambda text: _dumps(text)[1:-1], _ESCAPED), '"']
            cells += ", ", f'"{_FIELDS[name]}": [', rows.grouped(row, tagged.stops, ", "), "]"
        return rows.joined(["{", *cells[1:], "}\n"])


class RecordWriter(Adder):
    """Adds our fields to each record, as `predicted_tags` and so on if it has its own."""

    def __init__(self, target: Target, has_tags: bool, is_array: bool) -> None:
        self.copies_input, self._only_copy = not is_array, target.only_copy
        self.columns = target.having(("tag", "upos", "feats", "lemma", "probability"))
        self._force, self.may_be_present = target.force, has_tags and not target.force

    def _fields(self, tagged: Part) -> dict[str, list[list[Any]]]:
        if "probability" in self.columns:
            rounded = np.round(rows.array_of(tagged, "probability"), 4)
            tagged = tagged._replace(columns=tagged.columns | {"probability": rounded})
        return {_FIELDS[name]: tagged.lists(name) for name in self.columns}

    def equals(self, batch: Batch, tagged: Part) -> set[tuple[str, object]]:
        return {
            (name, key)
            for name, column in self._fields(tagged).items()
            for key in (name, f"predicted_{name}")
            if [record.get(key) for record in batch.kept] == column
        }

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        if self._only_copy and not all(isinstance(record, Written) for record in batch.kept):
            raise WouldLoseError("turn its lists of tokens into records")
        added: list[Record] = [{} for _ in batch.kept]
        for name, column in self._fields(tagged).items():
            if name in self.present:
                continue
            for record, ours, values in zip(batch.kept, added, column, strict=True):
                key = f"predicted_{name}" if self.may_be_present else name
                while key in record and not self._force:
                    key = f"predicted_{key}"
                ours[key] = values
        return "".join(map(_with_fields, batch.kept, added)).encode("utf-8", "surrogatepass")


def _with_fields(record: Record, ours: Record) -> str:
    """A record's line with our fields. Its own keep their text, as parsing rounds long numbers."""
    if not isinstance(record, Written):
        return _dumps(record | ours) + "\n"
    if record.keys().isdisjoint(ours):
        return f"{record.line[:-1]}, {_dumps(ours)[1:]}\n" if ours else record.line + "\n"
    new = {key: _dumps({key: value})[1:-1] for key, value in ours.items()}
    kept = [new.get(key, text) for key, text in members(record.line)]
    return "{" + ", ".join([*kept, *(new[key] for key in new if key not in record)]) + "}\n"
