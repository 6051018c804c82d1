"""New output that has only words and their columns: word/TAG, TSV and CSV."""

import numpy as np

from hmm_pos.annotation.table import Part
from hmm_pos.formats import slash
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer, one_line
from hmm_pos.formats.table.dialects import Csv, SheetTabs


class PlainWriter(Writer):
    """Writes word/TAG or TSV. A sentence from a record follows its id and a tab."""

    def __init__(self, target: Target) -> None:
        marks = ("/", " ", "\n") if target.format == "slash" else ("\t", "\n", "\n\n")
        self._between_cells, self._between_words, self._after_sentence = marks
        self.columns = ("word", *target.headings)

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        columns = [rows.column_of(tagged, name) for name in self.columns]
        if self._between_words == " ":
            columns[:2] = (rows.mapped(c, slash.escaped, slash.SPACE_BYTES) for c in columns[:2])
        cells = rows.separated(columns, self._between_cells)
        between, after = self._between_words, self._after_sentence
        if batch.ids is not None:
            tagged = rows.without_empty(tagged)
            ids = rows.taken(rows.strings(list(map(one_line, batch.ids))), tagged.docs)
            return rows.joined([ids, "\t", rows.grouped(cells, tagged.stops, between), after])
        text = rows.joined(cells, tagged.stops, between, after=after)
        return text[: -len(after)] + between.encode() if text and batch.continues else text


class RowWriter(Writer):
    """A table under a header, in which each row has its record's id and its sentence's number."""

    def __init__(self, target: Target, has_ids: bool) -> None:
        self._dialect = Csv() if target.format == "csv" else SheetTabs()
        self.columns, self._sentence = ("word", *target.headings), 1
        headings = ["id", "sentence", *self.columns] if has_ids else ["sentence", *self.columns]
        self._header = self._dialect.separator.join(headings) + "\n"

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        tagged, dialect = rows.without_empty(tagged), self._dialect
        cells = [rows.column_of(tagged, name) for name in self.columns]
        cells[:2] = (rows.mapped(c, dialect.write, dialect.special_bytes) for c in cells[:2])
        count = np.arange(len(tagged.stops))
        sentences = np.repeat(count, rows.sizes_of(tagged))
        cells.insert(0, rows.taken(rows.numbers(count + self._sentence), sentences))
        if batch.ids is not None:
            as_cell = str if isinstance(dialect, Csv) else one_line
            ids = rows.strings([dialect.write(as_cell(record)) for record in batch.ids])
            cells.insert(0, rows.taken(ids, tagged.docs[sentences]))
        self._sentence += len(count) - (batch.continues and len(count) > 0)
        header, self._header = self._header, ""
        return header.encode() + rows.joined([*rows.separated(cells, dialect.separator), "\n"])
