"""Documents in the rows of a table, counted and read as pandas reads them."""

from collections.abc import Iterator

from hmm_pos.formats.core.base import Batch, Reader, ReadOptions
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.table.layout import Layout


class DocumentTable(Reader):
    """Every row under the header is a record, even one whose cells are empty, but no blank line."""

    def __init__(self, source: Source, options: ReadOptions, layout: Layout) -> None:
        super().__init__(source, options)
        self.layout, self.output = layout, layout.format
        self.traits = frozenset({"texts", "records"})
        if layout.id is not None:
            self.traits |= {"ids", "string ids"}

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        layout, dialect = self.layout, self.layout.dialect
        is_below_header = layout.header is None
        blank = " \t".replace(dialect.separator, "") if layout.width > 1 else " \t"
        for rows in dialect.rows(self.source):
            records = []
            for number, line in rows:
                if not line.strip(blank):
                    continue
                cells = dialect.cells(line)
                if is_below_header:
                    records.append(self._record(number, line, cells))
                else:  # only comments and empty rows may stand above the header
                    is_below_header = cells == layout.header
            if records:
                texts, ids = zip(*records, strict=True)
                yield Batch(texts=texts, ids=ids)

    def _record(self, number: int, line: str, cells: list[str]) -> tuple[bytes, str | None]:
        layout = self.layout
        assert layout.text is not None
        if len(cells) > 1 and cells == layout.header:  # files were joined end to end
            return b"", None
        if len(cells) <= max(layout.text, layout.id or 0) or any(cells[layout.width :]):
            if any(cells):
                self.source.reject(
                    number,
                    f"found {len(cells)} cells, not {layout.width}; put quotes around a text "
                    "that holds the separator or a newline",
                )
            return b"", None
        exact = layout.dialect.exact_cells(line)
        record_id = exact[layout.id] if layout.id is not None and cells[layout.id] else None
        return exact[layout.text].encode("utf-8", "surrogatepass"), record_id
