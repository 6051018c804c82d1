"""Documents in the rows of a table."""

from collections.abc import Iterator

from hmm_pos.formats.base import Batch, Choices, Reader
from hmm_pos.formats.cells import Csv
from hmm_pos.formats.layout import Layout
from hmm_pos.formats.source import ROWS, Source


class Records(Reader):
    """A record with no id goes by its number, from 1."""

    is_raw = has_ids = True

    def __init__(self, source: Source, choices: Choices, layout: Layout) -> None:
        super().__init__(source, choices)
        self.layout = layout
        self.output = "csv" if isinstance(layout.dialect, Csv) else "tsv"

    def batches(self) -> Iterator[Batch]:
        layout, count, headed = self.layout, 0, self.layout.header is None
        assert layout.text is not None
        for rows in layout.dialect.rows(self.source, self.source.pieces(ROWS)):
            texts, ids = [], []
            for number, line in rows:
                if not headed and line.startswith("# ") and layout.is_aside(line):
                    continue
                cells = layout.dialect.cells(line)
                if cells == layout.header and (len(cells) > 1 or not headed):
                    headed = True
                    continue
                if not any(cells):
                    continue
                if len(cells) <= max(layout.text, layout.id or 0) or any(cells[layout.width :]):
                    raise self.source.error(
                        number,
                        f"found {len(cells)} cells, not {layout.width}; put quotes around a text "
                        "that holds the separator or a newline",
                    )
                count += 1
                texts.append(cells[layout.text].encode("utf-8", "surrogatepass"))
                ids.append(count if layout.id is None else cells[layout.id])
            if texts:
                yield Batch(texts=texts, ids=ids)
