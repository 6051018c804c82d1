"""Putting tags into the table that the words came from."""

from itertools import zip_longest
from reprlib import repr as brief

from hmm_pos._util.errors import FormatError
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.table import Part
from hmm_pos.corpus.tagsets import UPOS_TAGS
from hmm_pos.formats.core import cells, headings
from hmm_pos.formats.core.base import Adder, Batch, Target, one_line
from hmm_pos.formats.core.rows import column_of, mapped, same, spliced
from hmm_pos.formats.table.dialects import Csv, SheetTabs, Spaces, Tabs
from hmm_pos.formats.table.layout import Layout
from hmm_pos.formats.table.line_parser import HEADER


class TableWriter(Adder):
    """Gives back every line, with our columns after a word's own.

    Among several files, one that has markup is named by <text>, and any other by a column.
    """

    def __init__(self, layout: Layout, target: Target) -> None:
        self._layout, self._dialect = layout, layout.dialect
        self.copies_input = target.format == layout.format
        if not self.copies_input:
            tabs = SheetTabs() if layout.header else Tabs()
            self._dialect = Csv() if target.format == "csv" else tabs
        self._replaced = _old_columns(layout, target) if target.force else {}
        self.in_element = target.names_sources and layout.marked_up and target.format == "tsv"
        usual = ("tag", "probability") if self.in_element else ("tag", "probability", "source")
        self._names = target.columns(usual)
        self.columns = tuple(name for name in self._names if name != "source") or ("word",)
        self._in_sentence = False  # whether the last line was a word's
        self.needs_full_input = not self.copies_input or bool(self._replaced)
        self.may_be_present = layout.width > 1 and not (target.force or target.keeps_tags)

    def equals(self, batch: Batch, tagged: Part) -> set[tuple[str, object]]:
        rows = [row for _, _, row in batch.lines if row]
        old = list(zip_longest(*rows)) or [()] * self._layout.width
        ours = {name: column_of(tagged, name).objects().tolist() for name in self.columns}
        return {
            (name, i)
            for name, values in ours.items()
            for i, column in enumerate(old)
            if i != self._layout.word and list(column) == values
        }

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        source = same(one_line(batch.source), int(tagged.stops.max(initial=0)))
        names = (name for name in self._names if name not in self.present)
        columns = {name: source if name == "source" else column_of(tagged, name) for name in names}
        if (grid := batch.grid) is None:
            return self._by_line(batch, columns)
        self._in_sentence, ends = False, grid.spans(self._layout.width - 1)[1]
        added = [part for column in columns.values() for part in ("\t", column)]
        return spliced(grid.content, [(ends, ends, added)])

    def _by_line(self, batch: Batch, columns: dict[str, Coded]) -> bytes:
        dialect, kept = self._dialect, batch.lines
        lines = [line for _, line, _ in kept]
        if not self.copies_input:
            lines = [self._converted(line, batch.source) for line in lines]
        added = [dialect.write(self._heading(n)) for n in columns if n not in self._replaced]
        for i in [i for i, (_, _, row) in enumerate(kept) if row is HEADER]:
            lines[i] = dialect.separator.join([lines[i].rstrip(" "), *added])
        places = [i for i, (_, _, row) in enumerate(kept) if row] if columns else []
        rows = self._padded([lines[i] for i in places])
        for name, column in columns.items():
            values = mapped(column, self._cell).objects().tolist()
            rows = self._with_column(rows, values, self._replaced.get(name))
        for i, row in zip(places, rows, strict=True):
            lines[i] = row
        self._in_sentence = bool(kept[-1][2])
        return ("\n".join(lines) + "\n").encode("utf-8", "surrogatepass")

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
                written = dialect.split(row)[:limit]
                rows[i] = dialect.separator.join(written + [""] * (width - len(written)))
        return rows

    def _with_column(self, rows: list[str], values: list[str], replaced: int | None) -> list[str]:
        join = self._dialect.separator.join
        if replaced is None:
            return list(map(join, zip(rows, values, strict=True)))
        pairs = zip(map(self._dialect.split, rows), values, strict=True)
        return [join([*row[:replaced], value, *row[replaced + 1 :]]) for row, value in pairs]

    def end(self, last: bool) -> bytes:
        """A blank line follows the last word between two files, and in a bare list of words."""
        layout = self._layout
        is_bare = layout.format == "tsv" and layout.width == 1
        is_bare = is_bare and not (layout.header or layout.marked_up)
        return b"\n" if self._in_sentence and (is_bare or not last) else b""

    def _converted(self, line: str, source: str) -> str:
        if self._layout.is_aside(line.strip(" ")):
            return line
        row = self._layout.dialect.cells(line)
        if not isinstance(self._dialect, Csv) and any(cell != one_line(cell) for cell in row):
            problem = f"a cell in {brief(line)} has a tab or a newline; write CSV instead"
            raise FormatError(source, None, problem)
        return self._dialect.separator.join(map(self._dialect.write, row))

    def _heading(self, name: str) -> str:
        """A heading under which our column will not be taken for one of the file's own."""
        layout, names = self._layout, self._layout.names
        others = (i for i in range(layout.width) if i not in (layout.word, layout.lemma))
        has_tags = any(cells.are_known_tags(layout.column(i)) for i in others)
        if name == "tag" and (has_tags or headings.find(names, headings.TAG)):
            name = "predicted_tag"
        free = (f"{name}_{n}" if n > 1 else name for n in range(1, len(names) + 2))
        return next(heading for heading in free if headings.named(names, heading) is None)


def _old_columns(layout: Layout, target: Target) -> dict[str, int]:
    """The columns that ours replace under --force. It never replaces words, glosses or entities."""
    others = [i for i in range(layout.width) if i not in (layout.word, layout.lemma)]
    sample = {i: layout.column(i) for i in others}
    tags = headings.find(layout.names, ["predictedtag"])
    if layout.header is None:
        ours = [i for i in others if cells.share(sample[i], target.tags.__contains__) > cells.MOST]
        tags = [i for i in reversed(ours) if not cells.are_filler(sample[i])]
    if layout.tag is not None and not cells.are_entities(old := layout.column(layout.tag)):
        headed = layout.header and headings.plain(layout.names[layout.tag]) in headings.ONLY_TAG
        if headed or cells.are_known_tags(old) or (cells.are_capitals(old) and layout.width == 2):
            tags.append(layout.tag)
    upos, xpos = (headings.find(layout.names, [name]) for name in ("upos", "xpos"))
    if set(target.tags) <= set(UPOS_TAGS):
        tags = [i for i in tags if i not in xpos] + upos
    else:
        tags = [i for i in tags if i not in upos]
    numbers = headings.find(layout.names, ["probability"])
    if layout.header is None:
        numbers = [i for i in others if cells.share(sample[i], cells.PROBABILITY.fullmatch) == 1]
    found = {"tag": tags, "probability": [i for i in numbers if tags and i == tags[0] + 1]}
    return {name: places[0] for name, places in found.items() if places}
