"""From a table's lines to sentences, each with the comments, markup and headers around it."""

import re
from collections.abc import Iterable, Iterator
from reprlib import repr as brief

from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.cells import RANGE
from hmm_pos.formats.core.source import Chunk, Source
from hmm_pos.formats.table.dialects import Csv
from hmm_pos.formats.table.layout import STARTS_ASIDE, Layout

NEEDS_A_LOOK = STARTS_ASIDE | {""} | set(filter(str.isspace, map(chr, range(0x3001))))
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}


class Block:
    """A sentence, if any, with the lines around it."""

    __slots__ = ("_cells", "headers", "lines", "numbers", "places", "words")

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.headers: list[int] = []  # places in `lines`
        self.words: list[str] = []
        self.places: list[int] = []  # by word, in `lines`
        self.numbers: list[int] = []  # by word, of its line in the file
        self._cells: dict[int, list[str]] = {}  # by place, unless tabs alone divide the line

    @property
    def rows(self) -> list[list[str]]:
        """The cells, by word."""
        return [self._cells.get(i) or self.lines[i].split("\t") for i in self.places]

    def add_word(self, number: int, line: str, word: str, cells: list[str]) -> None:
        self._cells[len(self.lines)] = cells
        self.places.append(len(self.lines))
        self.numbers.append(number)
        self.words.append(word)
        self.lines.append(line)

    def add_plain(self, number: int, lines: list[str]) -> None:
        """Lines that have a word and then only tabs between their cells."""
        self.places += range(len(self.lines), len(self.lines) + len(lines))
        self.numbers += range(number, number + len(lines))
        self.words += [line.partition("\t")[0] for line in lines]
        self.lines += lines


class LineParser:
    def __init__(self, source: Source, choices: ReadOptions, layout: Layout) -> None:
        self._source, self._choices, self._layout = source, choices, layout
        self._labels, self._place, self._headed = [""] * len(layout.groups), "", False

    def blocks(self, pieces: Iterable[Chunk], most: int) -> Iterator[tuple[list[Block], bool]]:
        """The blocks that have ended, and whether the last was cut short at `most` lines."""
        layout, block = self._layout, Block()
        for part in self._parts(pieces):
            done: list[Block] = []
            for number, line in part:
                if isinstance(line, list):
                    while len(block.lines) + len(line) > most:
                        room = most - len(block.lines)
                        block.add_plain(number, line[:room])
                        yield [*done, block], bool(block.words)
                        done, block, number, line = [], Block(), number + room, line[room:]
                    block.add_plain(number, line)
                    continue
                cells, starts, ends = self.look(number, line) if line else (None, False, True)
                if starts and block.words:
                    done.append(block)
                    block = Block()
                elif len(block.lines) >= most and not ends:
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

    def _parts(self, pieces: Iterable[Chunk]) -> Iterator[Iterable[tuple[int, str | list[str]]]]:
        """For each piece, its numbered rows. A run of lines that need no look comes as one list."""
        layout = self._layout
        if not layout.is_simple:
            return layout.dialect.rows(self._source, pieces)
        return map(_runs, pieces)

    def look(self, number: int, line: str) -> tuple[list[str] | None, bool, bool]:
        """A word's or a header's cells, whether the line starts a sentence, and if it ends one."""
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
        if cells == layout.header and (
            len(cells) > 1 or not self._headed
        ):  # joined files repeat it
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
            elif place and not layout.header and not self._choices.word_column:
                raise self._source.error(
                    number,
                    f"column {layout.position + 1} has numbered the words so far, but here holds "
                    f"{brief(place)}; correct the line, or give --word-column",
                )
        if self._choices.tagging and not (layout.word < len(cells) and cells[layout.word]):
            if layout.word >= len(cells) and not layout.header:
                raise self._source.error(number, f"no word in column {layout.word + 1}; add it")
            return None, starts, False
        if "&" in line and layout.marked_up:
            cells = [re.sub(r"&\w+;", lambda m: _ENTITIES.get(m[0], m[0]), c) for c in cells]
        return cells, starts, False


def _runs(piece: Chunk) -> Iterator[tuple[int, str | list[str]]]:
    lines, start = piece.text.removesuffix("\n").split("\n"), 0
    looks = [
        i for i, x in enumerate(lines) if x[:1] in NEEDS_A_LOOK or " " in x or '"' in x or "&" in x
    ]
    for i in [*looks, len(lines)]:
        if i > start:
            yield piece.line + start, lines[start:i]
        if i < len(lines):
            yield piece.line + i, lines[i]
        start = i + 1
