"""From a table's lines to sentences, each with the comments, markup and headers around it."""

import re
from collections.abc import Iterable, Iterator
from reprlib import repr as brief

from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.cells import RANGE
from hmm_pos.formats.core.source import Chunk, Source
from hmm_pos.formats.table.dialects import Csv
from hmm_pos.formats.table.layout import STARTS_ASIDE, Layout

# A line that starts with one of these may not be a word's, so `LineParser.classify` must see it.
DOUBTFUL_STARTS = STARTS_ASIDE | {""} | set(filter(str.isspace, map(chr, range(0x3001))))
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}


class Block:
    """A sentence, if any, with the lines around it."""

    __slots__ = ("_cells", "headers", "lines", "numbers", "places", "words")

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.headers: list[int] = []  # the indexes in `lines` of header rows
        self.words: list[str] = []
        self.places: list[int] = []  # by word: its index in `lines`
        self.numbers: list[int] = []  # by word: its line number in the file
        self._cells: dict[int, list[str]] = {}  # by index in `lines`, unless tabs alone divide it

    @property
    def rows(self) -> list[list[str]]:
        """The cells of each word's line."""
        return [self._cells.get(i) or self.lines[i].split("\t") for i in self.places]

    def add_word(self, number: int, line: str, word: str, cells: list[str]) -> None:
        self._cells[len(self.lines)] = cells
        self.places.append(len(self.lines))
        self.numbers.append(number)
        self.words.append(word)
        self.lines.append(line)

    def add_plain(self, number: int, lines: list[str]) -> None:
        """Add lines that start with a word, and that tabs alone divide."""
        self.places += range(len(self.lines), len(self.lines) + len(lines))
        self.numbers += range(number, number + len(lines))
        self.words += [line.partition("\t")[0] for line in lines]
        self.lines += lines


class LineParser:
    """Groups a table's lines into blocks. It remembers the last word's number and groups."""

    def __init__(self, source: Source, options: ReadOptions, layout: Layout) -> None:
        self._source, self._options, self._layout = source, options, layout
        self._labels, self._place, self._headed = [""] * len(layout.groups), "", False

    def blocks(self, chunks: Iterable[Chunk], limit: int) -> Iterator[tuple[list[Block], bool]]:
        """The blocks that have ended, and whether the last was cut short at `limit` lines."""
        layout, block = self._layout, Block()
        for part in self._parts(chunks):
            done: list[Block] = []
            for number, line in part:
                if isinstance(line, list):
                    while len(block.lines) + len(line) > limit:
                        free = limit - len(block.lines)
                        block.add_plain(number, line[:free])
                        yield [*done, block], bool(block.words)
                        done, block, number, line = [], Block(), number + free, line[free:]
                    block.add_plain(number, line)
                    continue
                cells, starts, ends = self.classify(number, line) if line else (None, False, True)
                if starts and block.words:
                    done.append(block)
                    block = Block()
                elif len(block.lines) >= limit and not ends:
                    yield [*done, block], bool(block.words)
                    done, block = [], Block()
                if cells is None:
                    block.lines.append(line)
                elif ends:
                    block.headers.append(len(block.lines))
                    block.lines.append(line)
                else:
                    word = cells[layout.word] if layout.word < len(cells) else ""
                    block.add_word(number, line, word, cells)
                if ends:
                    done.append(block)
                    block = Block()
            if done:
                yield done, False
        if block.lines:
            yield [block], False

    def _parts(self, chunks: Iterable[Chunk]) -> Iterator[Iterable[tuple[int, str | list[str]]]]:
        """For each chunk, its numbered rows. A run of plain word lines comes as one list."""
        layout = self._layout
        if not layout.is_simple:
            return layout.dialect.rows(self._source, chunks)
        return map(_runs, chunks)

    def classify(self, number: int, line: str) -> tuple[list[str] | None, bool, bool]:
        """A line's cells, whether it starts a sentence, and whether it ends one.

        The cells are None unless the line is a word's or a header, which ends a sentence.
        """
        layout, bare = self._layout, line.strip(" ")
        if layout.is_aside(bare):
            return None, False, layout.ends_sentence(bare)
        if bare.startswith("<!-- ") and "-->" not in bare and "\t" not in bare:
            raise self._source.error(number, "a comment runs over several lines; put it on one")
        cells = layout.dialect.cells(line)
        if not any(cells) or (layout.width > 1 and line.isspace()):
            if bare == ",,," and layout.width == 2 and isinstance(layout.dialect, Csv):
                raise self._source.error(number, 'for a comma tagged as a comma, write ",",","')
            return None, False, True
        # Files that were joined end to end repeat their header.
        if cells == layout.header and (len(cells) > 1 or not self._headed):
            self._headed = True
            return cells, False, True
        starts = False
        for i, column in enumerate(layout.groups):
            if column < len(cells) and cells[column] not in ("", self._labels[i]):
                self._labels[i], starts = cells[column], True
        if layout.position is not None and layout.position < len(cells):
            place = cells[layout.position]
            if place.isdecimal():
                starts |= place == "0" or (place == "1" and self._place != "0")
                self._place = place
            elif RANGE.fullmatch(place):
                return None, starts, False
            elif place and not layout.header and not self._options.word_column:
                raise self._source.error(
                    number,
                    f"column {layout.position + 1} has numbered the words so far, but here holds "
                    f"{brief(place)}; correct the line, or give --word-column",
                )
        if self._options.tagging and not (layout.word < len(cells) and cells[layout.word]):
            if layout.word >= len(cells) and not layout.header:
                raise self._source.error(number, f"no word in column {layout.word + 1}; add it")
            return None, starts, False
        if "&" in line and layout.marked_up:
            cells = [re.sub(r"&\w+;", lambda m: _ENTITIES.get(m[0], m[0]), c) for c in cells]
        return cells, starts, False


def _runs(chunk: Chunk) -> Iterator[tuple[int, str | list[str]]]:
    lines, start = chunk.text.removesuffix("\n").split("\n"), 0
    doubtful = [
        i
        for i, x in enumerate(lines)
        if x[:1] in DOUBTFUL_STARTS or " " in x or '"' in x or "&" in x
    ]
    for i in [*doubtful, len(lines)]:
        if i > start:
            yield chunk.line + start, lines[start:i]
        if i < len(lines):
            yield chunk.line + i, lines[i]
        start = i + 1
