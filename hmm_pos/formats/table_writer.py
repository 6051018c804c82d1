"""Putting tags into the table that the words came from."""

from collections.abc import Sequence
from typing import NamedTuple

from hmm_pos.formats import columns
from hmm_pos.formats.base import (
    Adder,
    Batch,
    Tagged,
    Target,
    one_line,
)
from hmm_pos.formats.cells import Csv, Spaces, Tabs
from hmm_pos.formats.layout import STARTS_ASIDE, Layout
from hmm_pos.formats.plain import PlainWriter


class Block(NamedTuple):
    """A sentence, if any, with the lines around it."""

    lines: list[str]
    rows: list[tuple[int, int, list[str]]]  # of words: place in `lines`, line number, cells
    headers: list[int]  # places in `lines`


class TableWriter(Adder):
    """Gives back every line, with our columns after a word's own."""

    def __init__(self, layout: Layout, is_bare: bool, target: Target) -> None:
        self._layout = layout
        self._is_bare, self._converts = (
            is_bare,
            (target.format == "csv") != isinstance(layout.dialect, Csv),
        )
        self._dialect = layout.dialect
        if self._converts:
            self._dialect = Csv() if target.format == "csv" else Tabs()
        self._replaced = _old_columns(layout, target) if target.force else {}
        self._headings = target.headings
        self._plain, self._in_sentence = PlainWriter("tsv"), False
        self.may_be_present = layout.width > 1 and not target.force

    @property
    def only_copies(self) -> bool:
        return all(name in self.present for name in self._headings)

    def equals(self, batch: Batch, tagged: Tagged) -> set[tuple[str, object]]:
        rows = [cells for block in batch.kept for _, _, cells in block.rows]
        ours = {name: [c for s in column for c in s] for name, column in tagged.cells().items()}
        return {
            (name, i)
            for name, values in ours.items()
            for i in range(self._layout.width)
            if i != self._layout.word
            and all(i < len(row) and row[i] == v for row, v in zip(rows, values, strict=True))
        }

    def joiner(self, batch: Batch) -> str | None:
        return "\t" if batch.kept is None and not self._converts else None

    def joined(self, batch: Batch, tokens: Sequence[list[str]]) -> str:
        self._in_sentence = False
        return self._plain.joined(batch, tokens)

    def __call__(self, batch: Batch, tagged: Tagged) -> str:
        blocks: list[Block] = batch.kept or [
            Block([*words, ""], [(i, 0, [word]) for i, word in enumerate(words)], [])
            for words in batch.words
        ]
        if batch.kept is None and batch.continues:
            blocks[-1].lines.pop()
        dialect, width = self._dialect, self._layout.width
        separator = dialect.separator
        ours = {name: c for name, c in tagged.cells().items() if name not in self.present}
        added = [name for name in ours if name not in self._replaced]
        pads = not isinstance(dialect, Spaces)
        sentence = 0
        for lines, rows, headers in blocks:
            if self._converts:
                lines[:] = map(self._converted, lines)
            for i in headers:
                headings = (dialect.write(self._heading(name)) for name in added)
                lines[i] = separator.join([lines[i].rstrip(" "), *headings])
            for name, column in ours.items() if rows else ():
                values = column[sentence]
                if type(dialect) is not Tabs:
                    values = list(map(dialect.write, values))
                old = self._replaced.get(name)
                for (i, _, cells), value in zip(rows, values, strict=True):
                    line = lines[i].rstrip(" ")
                    if len(cells) != width and pads:
                        if self._layout.header:  # only empty cells can lie past the headings
                            line = separator.join(dialect.split(line)[:width])
                            del cells[width:]
                        line += separator * (width - len(cells))
                        cells += [""] * (width - len(cells))
                    if old is None:
                        lines[i] = line + separator + value
                    else:
                        written = dialect.split(line)
                        written[old : old + 1] = [value]
                        lines[i] = separator.join(written)
            sentence += bool(rows)
        lines, rows, _ = blocks[-1]
        self._in_sentence = bool(rows) and rows[-1][0] == len(lines) - 1
        return "".join(["\n".join(block.lines) + "\n" for block in blocks])

    def end(self, last: bool) -> str:
        return "\n" if self._in_sentence and (self._is_bare or not last) else ""

    def _converted(self, line: str) -> str:
        bare = line.strip(" ")
        if bare[:1] in STARTS_ASIDE and self._layout.is_aside(bare):
            return line
        cells = self._layout.dialect.cells(line)
        if isinstance(self._dialect, Csv):
            return ",".join(map(self._dialect.write, cells))
        quoted = Csv("\t")
        return "\t".join(quoted.write(c) if c != one_line(c) else c for c in cells)

    def _heading(self, name: str) -> str:
        """One under which our column will not be taken for the file's own."""
        names = self._layout.names
        if name == "tag" and columns.find(names, columns.TAG):
            name = "predicted_tag"
        free = (f"{name}_{n}" if n > 1 else name for n in range(1, len(names) + 2))
        return next(heading for heading in free if columns.named(names, heading) is None)


def _old_columns(layout: Layout, target: Target) -> dict[str, int]:
    """The columns that ours replace under --force. Words, glosses and entities are never such."""
    others = [i for i in range(layout.width) if i not in (layout.word, layout.lemma)]
    cells = {i: layout.column(i) for i in others}
    tags = columns.find(layout.names, ["predictedtag"])
    if layout.header is None:
        ours = [i for i in others if columns.share(cells[i], target.tags.__contains__) > 0.7]
        tags = [i for i in reversed(ours) if not columns.are_filler(cells[i])]
    if layout.tag is not None and not columns.are_entities(old := layout.column(layout.tag)):
        headed = layout.header and columns.plain(layout.names[layout.tag]) in columns.TAG[:-1]
        if (
            headed
            or columns.are_known_tags(old)
            or (columns.are_capitals(old) and layout.width == 2)
        ):
            tags.append(layout.tag)
    numbers = columns.find(layout.names, ["probability"])
    if layout.header is None:
        numbers = [i for i in others if columns.share(cells[i], columns.PROBABILITY.fullmatch) == 1]
    found = {"tag": tags, "probability": [i for i in numbers if tags and i == tags[0] + 1]}
    return {name: places[0] for name, places in found.items() if places}
