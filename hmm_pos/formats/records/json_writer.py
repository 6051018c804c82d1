"""Writing JSON lines: a new record for each sentence, or more fields for the records read."""

import json
from typing import Any

import numpy as np

from hmm_pos.annotation.table import Part
from hmm_pos.formats.column_writers import PER_SENTENCE, STRINGS, ColumnWriter
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Adder, Batch, Target, WouldLoseError
from hmm_pos.formats.records.jsonl import JsonLines, Written, members
from hmm_pos.formats.records.reader import Record

_FIELDS = {
    "word": "words",
    "start": "starts",
    "end": "ends",
    "tag": "tags",
    "upos": "upos",
    "feats": "feats",
    "lemma": "lemmas",
    "probability": "probabilities",
    "known": "known",
}
_USUAL = tuple(name for name in _FIELDS if name != "known")
_ESCAPED = b'"\\' + bytes(range(32))
_dumps = json.JSONEncoder(ensure_ascii=False).encode


class JsonWriter(ColumnWriter):
    def __init__(self, target: Target) -> None:
        names = target.columns(("source", "id", *_USUAL))
        super().__init__(names, lambda text: _dumps(text)[1:-1], _ESCAPED, as_text=str)

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        fields: list[rows.RowPart] = []
        for name, column in self.unrepeated(batch, tagged).items():
            quote = '"' * (name in STRINGS or name == "source")
            if name == "id" and batch.ids is not None:
                ids = rows.strings(list(map(_dumps, batch.ids)))
                fields += ", ", '"id": ', rows.taken(ids, tagged.docs)
            elif name in PER_SENTENCE and name != "id":
                fields += ", ", f'"{name}": {quote}', column, quote
            elif name in tagged.columns:
                values = rows.grouped([quote, column, quote], tagged.stops, ", ")
                fields += ", ", f'"{_FIELDS[name]}": [', values, "]"
        return rows.joined(["{", *fields[1:], rows.same("}\n", len(tagged.stops))])


class RecordWriter(Adder):
    """Adds our fields to each record, as `predicted_tags` and so on if it has its own."""

    def __init__(self, reader: JsonLines, target: Target) -> None:
        self.copies_input, self._only_copy = not reader.is_array, target.only_copy
        names = target.columns(("source", "tag", "upos", "feats", "lemma", "probability"))
        self.columns = tuple(name for name in names if name != "source")
        self._names_source = "source" in names
        self._force = target.force
        self.may_be_present = reader.has_tags and not (target.force or target.keeps_tags)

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
            if [record.get(key) if record else [] for record in batch.records] == column
        }

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        if self._only_copy and not all(isinstance(x, Written | None) for x in batch.records):
            raise WouldLoseError("turn its lists of tokens into records")
        columns = {k: v for k, v in self._fields(tagged).items() if k not in self.present}
        lines = []
        for i, record in enumerate(batch.records):
            if record:  # a bad record is None
                ours = {self._key(name, record): column[i] for name, column in columns.items()}
                source = {"source_file" if "source" in record else "source": batch.source}
                lines.append(_with_fields(record, source | ours if self._names_source else ours))
        return "".join(lines).encode("utf-8", "surrogatepass")

    def _key(self, name: str, record: Record) -> str:
        key = f"predicted_{name}" if self.may_be_present else name
        while key in record and not self._force:
            key = f"predicted_{key}"
        return key


def _with_fields(record: Record, ours: Record) -> str:
    """A record's line with our fields. Its own keep their text, as parsing rounds long numbers."""
    if not isinstance(record, Written):
        return _dumps(record | ours) + "\n"
    if record.keys().isdisjoint(ours):
        return f"{record.line[:-1]}, {_dumps(ours)[1:]}\n" if ours else record.line + "\n"
    new = {key: _dumps({key: value})[1:-1] for key, value in ours.items()}
    kept = [new.get(key, text) for key, text in members(record.line)]
    return "{" + ", ".join([*kept, *(new[key] for key in new if key not in record)]) + "}\n"
