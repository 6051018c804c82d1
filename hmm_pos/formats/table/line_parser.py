"""From a table's lines to sentences, each with the comments, markup and headers around it."""

import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from reprlib import repr as brief

from hmm_pos.formats.core.base import MAX_SENTENCE, ReadOptions
from hmm_pos.formats.core.cells import RANGE
from hmm_pos.formats.core.source import Chunk, Source
from hmm_pos.formats.table.dialects import Spaces, TextTabs
from hmm_pos.formats.table.layout import ENDS_SENTENCE, STARTS_ASIDE, Layout

# A line that starts with one of these may not be a word's, so `LineParser.classify` must see it.
DOUBTFUL_STARTS = STARTS_ASIDE | {""} | set(filter(str.isspace, map(chr, range(0x3001))))
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}
HEADER: list[str] = []  # stands for the cells of a header row

Line = tuple[int, str, list[str] | None]  # its number, its text, and its cells if it is a word's
Block = list[Line]  # a sentence, if any, with the lines around it


class LineParser:
    """Groups a table's lines into blocks. It remembers the last word's number and groups."""

    def __init__(self, source: Source, options: ReadOptions, layout: Layout) -> None:
        self._source, self._options, self._layout = source, options, layout
        self._labels, self._place, self._headed = [""] * len(layout.groups), "", False

    def blocks(self, chunks: Iterable[Chunk] | None = None) -> Iterator[tuple[list[Block], bool]]:
        """The blocks that have ended, and whether the last is an overlong sentence's first part."""
        block: Block = []
        layout, has_words = self._layout, False
        separator, width, word = layout.dialect.separator, layout.width, layout.word
        may_split = not isinstance(layout.dialect, Spaces | TextTabs) and layout.position is None
        groups_of = itemgetter(*layout.groups) if layout.groups else None
        last_groups: object = None
        for rows in layout.dialect.rows(self._source, chunks):
            done = []
            for number, line in rows:
                # Most lines need no `classify`: they are plain, and go on with the last sentence.
                is_plain = may_split and not (
                    " " in line or '"' in line or "&" in line or "'" in line
                )
                if is_plain and line[:1] not in DOUBTFUL_STARTS and len(block) < MAX_SENTENCE:
                    row = line.split(separator)
                    is_word = len(row) == width and row[word] and row != layout.header
                    if is_word and (groups_of is None or groups_of(row) == last_groups):
                        block.append((number, line, row))
                        has_words = True
                        continue
                cells, starts, ends = self.classify(number, line)
                if groups_of is not None:
                    last_groups = groups_of(cells) if cells and len(cells) == width else None
                if starts and has_words:
                    done.append(block)
                    block, has_words = [], False
                elif len(block) >= MAX_SENTENCE and not ends:
                    yield [*done, block], has_words
                    done, block, has_words = [], [], False
                block.append((number, line, cells))
                if ends:
                    done.append(block)
                    block, has_words = [], False
                elif cells:
                    has_words = True
            if done:
                yield done, False
        if block:
            yield [block], False

    def classify(self, number: int, line: str) -> tuple[list[str] | None, bool, bool]:
        """A line's cells as in `Line`, whether it starts a sentence, and whether it ends one."""
        if not line:
            return None, False, True
        layout, bare = self._layout, line.strip(" ")
        if layout.is_aside(bare):
            return None, False, bool(ENDS_SENTENCE.search(bare))
        if bare.startswith("<!-- ") and "-->" not in bare and "\t" not in bare:
            raise self._source.error(number, "a comment runs over several lines; put it on one")
        cells = layout.dialect.cells(line)
        if not any(cells) or (layout.width > 1 and line.isspace()):
            if bare == ",,," and layout.width == 2 and layout.format == "csv":
                raise self._source.error(number, 'for a comma tagged as a comma, write ",",","')
            return None, False, True
        # Files that were joined end to end repeat their header.
        if cells == layout.header and (len(cells) > 1 or not self._headed):
            self._headed = True
            return HEADER, False, True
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
