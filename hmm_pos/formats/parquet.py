"""The columns of `annotate` as a Parquet file, written a group of rows at a time."""

import io
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from hmm_pos._util.arrays import run_starts
from hmm_pos.annotation.annotator import COLUMNS
from hmm_pos.annotation.table import Annotation, Part
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer
from hmm_pos.formats.core.record_ids import MadeUpId

_GROUP = 1 << 18  # rows


class ParquetWriter(Writer):
    """The column `doc` numbers the records, or else the files. The first batch sets the schema."""

    def __init__(self, target: Target) -> None:
        self.columns = target.having(COLUMNS[2:])
        self._sink, self._file = io.BytesIO(), None
        self._schema: Any = None
        self._held: list[Any] = []
        self._doc, self._sentence = -1, 0  # the last doc, and the number of its next sentence

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        tagged = rows.without_empty(tagged)
        names = [name for name in self.columns if name in tagged.columns]
        for name in {"start", "end"}.intersection(names):
            tagged.columns[name] = rows.array_of(tagged, name) + batch.start
        columns = self._numbering(batch, tagged)
        columns |= zip(names, Annotation(names, [tagged]).to_arrow().columns, strict=True)
        table = pa.table(columns)
        self._schema = self._schema or table.schema
        if table.schema != self._schema:
            raise ValueError(
                "a Parquet file has one set of columns, but the inputs mix raw and tokenised "
                "text, or ids that are numbers with others; tag them apart, or write JSON lines"
            )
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
        if batch.ids is None:
            return columns
        return {"id": self._ids(batch).take(np.repeat(tagged.docs, sizes))} | columns

    def _ids(self, batch: Batch) -> Any:
        ids = batch.ids or []
        were_numbers = self._schema is None or self._schema.types[0] == pa.int64()
        if were_numbers and self._schema is not None:  # `doc` still tells these records apart
            ids = [None if isinstance(i, MadeUpId) else i for i in ids]
        if were_numbers and all(i is None or (type(i) is int and abs(i) < 1 << 63) for i in ids):
            return pa.array(ids, pa.int64())
        return pa.array([i if i is None else str(i) for i in ids], pa.string())

    def _flush(self, last: bool = False) -> bytes:
        self._file = file = self._file or pq.ParquetWriter(self._sink, self._schema)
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
