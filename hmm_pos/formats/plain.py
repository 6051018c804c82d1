"""New output that has only words and their columns: word/TAG, word_TAG, TSV and CSV."""

from collections.abc import Sequence

from hmm_pos.annotation.table import Part
from hmm_pos.formats import slash
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer, one_line
from hmm_pos.formats.core.text_columns import TextColumns, from_annotator
from hmm_pos.formats.table.dialects import Csv, SheetTabs

_USUAL = ("word", "tag", "probability")


class LineWriter(Writer):
    """Writes a sentence on each line, after its file's name and its record's id, between tabs."""

    def __init__(self, target: Target) -> None:
        names = target.columns(("source", "id", *_USUAL))
        self._labels = TextColumns([name for name in names if name in ("source", "id")])
        names = tuple(name for name in names if name not in self._labels.names) or ("word",)
        self._cells = TextColumns(names, slash.escaped, slash.SPACE_BYTES, empty="_")
        self._separator = "/" if target.format == "slash" else "_"
        self.columns = from_annotator(names)

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(self._cells(batch, tagged), self._separator)
        if self._labels.names:
            labels = self._labels.unrepeated(batch, tagged).values()
            line = rows.separated([*labels, rows.grouped(cells, tagged.stops, " ")], "\t")
            return rows.joined([*line, "\n"])
        text = rows.joined(cells, tagged.stops, " ", after="\n")
        return text[:-1] + b" " if text and batch.continues else text


class VerticalWriter(Writer):
    """Writes TSV without a header, and a blank line after each sentence."""

    def __init__(self, target: Target) -> None:
        self._cells = TextColumns(target.columns(_USUAL), empty="_")
        self.columns = from_annotator(self._cells.names)

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(self._cells(batch, tagged), "\t")
        text = rows.joined(cells, tagged.stops, "\n", after="\n\n")
        return text[:-1] if text and batch.continues else text


class RowWriter(Writer):
    """Writes a table under a header, with no blank lines."""

    def __init__(self, target: Target, names: Sequence[str] = ()) -> None:
        self._dialect = dialect = Csv() if target.format == "csv" else SheetTabs()
        names = names or target.columns(("source", "id", "sentence", *_USUAL))
        as_text = str if target.format == "csv" else one_line
        self._cells = TextColumns(names, dialect.write, dialect.special_bytes, as_text=as_text)
        self.columns, self._header = from_annotator(names), dialect.separator.join(names) + "\n"

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = rows.separated(self._cells(batch, tagged), self._dialect.separator)
        header, self._header = self._header, ""
        return header.encode() + rows.joined([*cells, "\n"])
