"""The columns of `annotate` as a Parquet file, written a group of rows at a time."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hmm_pos._util.arguments import is_int64
from hmm_pos._util.arrays import run_starts
from hmm_pos._util.errors import FormatError
from hmm_pos._util.escaping import printable
from hmm_pos.annotation.table import Annotation, Part
from hmm_pos.formats.column_writers import OUTPUT_COLUMNS, from_annotator
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer
from hmm_pos.formats.core.record_ids import MadeUpId

_GROUP = 1 << 18  # rows
_DIFFERENCES = "DELTA_BINARY_PACKED"  # faster and smaller than a dictionary, for rising numbers


class ParquetWriter(Writer):
    """The column `doc` numbers the records, or else the files. The first batch sets the schema."""

    def __init__(self, target: Target) -> None:
        self._names = target.columns(OUTPUT_COLUMNS)
        self.columns = from_annotator(self._names)
        self._has_text_ids = "string ids" in target.inputs
        self._sink, self._file = io.BytesIO(), None
        self._schema: Any = None
        self._held: list[Any] = []
        self._doc, self._sentence = -1, 0  # the last doc, and the number of its next sentence

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        names = [name for name in self.columns if name in tagged.columns]
        for name in {"start", "end"}.intersection(names):
            tagged.columns[name] = rows.offsets_of(batch, tagged, name)
        columns = self._numbering(batch, tagged)
        columns |= zip(names, Annotation(names, [tagged]).to_arrow().columns, strict=True)
        no_offsets = pa.nulls(len(columns["doc"]), pa.int64())
        table = pa.table({name: columns.get(name, no_offsets) for name in self._names})
        self._schema = self._schema or table.schema
        self._held.append(table)
        return self._flush() if sum(map(len, self._held)) >= _GROUP else b""

    def _numbering(self, batch: Batch, tagged: Part) -> dict[str, Any]:
        docs, sizes = tagged.docs + batch.doc, rows.sizes_of(tagged)
        firsts = run_starts(docs)
        sentences = np.arange(len(docs)) - np.repeat(firsts, np.diff(firsts, append=len(docs)))
        sentences[docs == self._doc] += self._sentence
        if len(docs):
            self._doc, self._sentence = docs[-1], sentences[-1] + (not batch.continues)
        columns = {"doc": np.repeat(docs, sizes), "sentence": np.repeat(sentences, sizes)}
        if "source" in self._names:
            columns["source"] = pa.repeat(printable(batch.source), int(sizes.sum()))
        if "id" in self._names:
            columns["id"] = self._ids(batch).take(np.repeat(tagged.docs, sizes))
        return columns

    def _ids(self, batch: Batch) -> Any:
        ids = batch.ids or [None]
        if self._has_text_ids:
            return pa.array([i if i is None else str(i) for i in ids], pa.string())
        ids = [None if isinstance(i, MadeUpId) else i for i in ids]  # `doc` tells these apart
        if odd := [i for i in ids if i is not None and not is_int64(i)]:
            problem = f"the id {odd[0]!r} follows ids that are numbers, and a Parquet column has "
            raise FormatError(batch.source, None, problem + "one type; write JSON lines instead")
        return pa.array(ids, pa.int64())

    def _flush(self, last: bool = False) -> bytes:
        counting = dict.fromkeys({"doc", "sentence", "start", "end"} & {*self._names}, _DIFFERENCES)
        self._file = file = self._file or pq.ParquetWriter(
            self._sink,
            self._schema,
            use_dictionary=[name for name in self._names if name not in counting],
            column_encoding=counting,
            write_statistics=[name for name in self._names if name in ("source", "id", "doc")],
        )
        if self._held:
            file.write_table(pa.concat_tables(self._held))
        if last:
            file.close()
        content, self._held = self._sink.getvalue(), []
        self._sink.seek(0)
        self._sink.truncate()
        return content

    def end(self, last: bool) -> bytes:
        return self._flush(last)
