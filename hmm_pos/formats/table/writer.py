"""Putting tags into the table that the words came from."""

from itertools import zip_longest
from reprlib import repr as brief

from hmm_pos._util.errors import FormatError
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.corpus.tagsets import UPOS_TAGS
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import Adder, Batch, Target, one_line, source_element
from hmm_pos.formats.core.cells import (
    MOST,
    PROBABILITY,
    are_capitals,
    are_entities,
    are_filler,
    are_known_tags,
    share,
)
from hmm_pos.formats.core.rows import column_of, mapped, same, spliced
from hmm_pos.formats.table.dialects import Csv, SheetTabs, Spaces, Tabs
from hmm_pos.formats.table.layout import Layout


class TableWriter(Adder):
    """Gives back every line, with our columns after a word's own.

    Among several files, one that has markup is named by <text>, and any other by a column.
    """

    def __init__(self, layout: Layout, is_bare: bool, target: Target) -> None:
        self._layout = layout
        self._is_bare = is_bare
        self._converts = (target.format == "csv") != isinstance(layout.dialect, Csv)
        self._dialect = layout.dialect
        if self._converts:
            tabs = SheetTabs() if layout.header else Tabs()
            self._dialect = Csv() if target.format == "csv" else tabs
        self.copies_input = not self._converts
        self._replaced = _old_columns(layout, target) if target.force else {}
        self._in_element = target.names_sources and layout.marked_up and target.format == "tsv"
        usual = ("tag", "probability") if self._in_element else ("tag", "probability", "source")
        self._names = target.columns(usual)
        self.columns = tuple(name for name in self._names if name != "source") or ("word",)
        self._is_open = False  # whether the file's <text> is still to be closed
        self.needs_full_input, self._in_sentence = self._converts or bool(self._replaced), False
        self.may_be_present = layout.width > 1 and not target.force

    def needs(self, batch: Batch) -> tuple[str, ...]:
        return tuple(name for name in self.columns if name not in self.present) or ("word",)

    def _added(self, batch: Batch, tagged: Part) -> dict[str, Coded]:
        size = int(tagged.stops[-1]) if len(tagged.stops) else 0
        return {
            name: same(one_line(batch.source), size)
            if name == "source"
            else column_of(tagged, name)
            for name in self._names
            if name not in self.present
        }

    def equals(self, batch: Batch, tagged: Part) -> set[tuple[str, object]]:
        rows = [cells for block in batch.kept.blocks for cells in block.rows]
        old = list(zip_longest(*rows)) or [()] * self._layout.width
        ours = {name: column_of(tagged, name).objects().tolist() for name in self.columns}
        return {
            (name, i)
            for name, values in ours.items()
            for i, cells in enumerate(old)
            if i != self._layout.word and list(cells) == values
        }

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        opens, self._is_open = self._in_element and not self._is_open, self._in_element
        opening = source_element(batch) if opens else b""
        return opening + self._lines(batch, self._added(batch, tagged))

    def _lines(self, batch: Batch, columns: dict[str, Coded]) -> bytes:
        if (grid := batch.kept.grid) is not None:
            self._in_sentence, ends = False, grid.spans(self._layout.width - 1)[1]
            cells = [cell for column in columns.values() for cell in ("\t", column)]
            return spliced(grid.content, [(ends, ends, cells)])
        blocks, dialect = batch.kept.blocks, self._dialect
        ours = {name: self._written(column) for name, column in columns.items()}
        added = [dialect.write(self._heading(n)) for n in ours if n not in self._replaced]
        done, text = 0, []
        for block in blocks:
            lines, places = block.lines, block.places
            if self._converts:
                lines = [self._converted(line, batch.source) for line in lines]
            for i in block.headers:
                lines[i] = dialect.separator.join([lines[i].rstrip(" "), *added])
            if places and ours:
                span = slice(places[0], places[-1] + 1)
                is_whole = span.stop - span.start == len(places)
                rows = self._padded(lines[span] if is_whole else [lines[i] for i in places])
                for name, column in ours.items():
                    values = column[done : done + len(places)]
                    rows = self._with_column(rows, values, self._replaced.get(name))
                if is_whole:
                    lines[span] = rows
                else:
                    for i, row in zip(places, rows, strict=True):
                        lines[i] = row
                done += len(places)
            text += lines
        self._in_sentence = blocks[-1].places[-1:] == [len(blocks[-1].lines) - 1]
        return ("\n".join(text) + "\n").encode("utf-8", "surrogatepass")

    def _written(self, column: Coded) -> list[str]:
        """The column's cells, as the dialect writes them."""
        cells: list[str] = mapped(column, self._cell).objects().tolist()
        return cells

    def _cell(self, value: str) -> str:
        if isinstance(self._dialect, Spaces):  # a cell there can be neither empty nor spaced
            value = value.replace(" ", "_") or "_"
        return self._dialect.write(value)

    def _padded(self, rows: list[str]) -> list[str]:
        """The rows, filled up with empty cells so that ours stand in one column."""
        dialect, width = self._dialect, self._layout.width
        rows = [row.rstrip(" ") for row in rows]
        if isinstance(dialect, Spaces):
            return rows
        limit = width if self._layout.header else None  # past the headings, cells are empty
        for i, row in enumerate(rows):
            if '"' in row or row.count(dialect.separator) != width - 1:
                cells = dialect.split(row)[:limit]
                rows[i] = dialect.separator.join(cells + [""] * (width - len(cells)))
        return rows

    def _with_column(self, rows: list[str], values: list[str], replaced: int | None) -> list[str]:
        join = self._dialect.separator.join
        if replaced is None:
            return list(map(join, zip(rows, values, strict=True)))
        pairs = zip(map(self._dialect.split, rows), values, strict=True)
        return [join([*row[:replaced], value, *row[replaced + 1 :]]) for row, value in pairs]

    def end(self, last: bool) -> bytes:
        if self._is_open:
            return b"</text>\n"
        return b"\n" if self._in_sentence and (self._is_bare or not last) else b""

    def _converted(self, line: str, source: str) -> str:
        if self._layout.is_aside(line.strip(" ")):
            return line
        cells = self._layout.dialect.cells(line)
        if isinstance(self._dialect, Csv):
            return ",".join(map(self._dialect.write, cells))
        if any(cell != one_line(cell) for cell in cells):
            problem = f"a cell in {brief(line)} has a tab or a newline; write CSV instead"
            raise FormatError(source, None, problem)
        return "\t".join(map(self._dialect.write, cells))

    def _heading(self, name: str) -> str:
        """A heading under which our column will not be taken for one of the file's own."""
        layout, names = self._layout, self._layout.names
        others = (i for i in range(layout.width) if i not in (layout.word, layout.lemma))
        has_tags = any(are_known_tags(layout.column(i)) for i in others)
        if name == "tag" and (has_tags or headings.find(names, headings.TAG)):
            name = "predicted_tag"
        free = (f"{name}_{n}" if n > 1 else name for n in range(1, len(names) + 2))
        return next(heading for heading in free if headings.named(names, heading) is None)


def _old_columns(layout: Layout, target: Target) -> dict[str, int]:
    """The columns that ours replace under --force. It never replaces words, glosses or entities."""
    others = [i for i in range(layout.width) if i not in (layout.word, layout.lemma)]
    cells = {i: layout.column(i) for i in others}
    tags = headings.find(layout.names, ["predictedtag"])
    if layout.header is None:
        ours = [i for i in others if share(cells[i], target.tags.__contains__) > MOST]
        tags = [i for i in reversed(ours) if not are_filler(cells[i])]
    if layout.tag is not None and not are_entities(old := layout.column(layout.tag)):
        headed = layout.header and headings.plain(layout.names[layout.tag]) in headings.ONLY_TAG
        if headed or are_known_tags(old) or (are_capitals(old) and layout.width == 2):
            tags.append(layout.tag)
    upos, xpos = (headings.find(layout.names, [name]) for name in ("upos", "xpos"))
    if set(target.tags) <= set(UPOS_TAGS):
        tags = [i for i in tags if i not in xpos] + upos
    else:
        tags = [i for i in tags if i not in upos]
    numbers = headings.find(layout.names, ["probability"])
    if layout.header is None:
        numbers = [i for i in others if share(cells[i], PROBABILITY.fullmatch) == 1]
    found = {"tag": tags, "probability": [i for i in numbers if tags and i == tags[0] + 1]}
    return {name: places[0] for name, places in found.items() if places}
