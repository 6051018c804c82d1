"""Word, tag and lemma on each line, between lines of markup, as CWB and Sketch Engine index it."""

import re
from collections import defaultdict, deque
from html import escape
from itertools import accumulate, pairwise

import numpy as np

from hmm_pos._util.arrays import run_starts
from hmm_pos._util.escaping import printable
from hmm_pos.annotation.table import Part
from hmm_pos.formats.column_writers import ColumnWriter
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target

Marks = list[tuple[int, str]]  # each line of markup, with the row that it stands before
_SPECIAL = re.compile(r"[<>]|&(?!(?:lt|gt|amp|quot|apos);)")
_SPECIAL_BYTES = b"<>&\xef" + bytes(range(32))  # of those, and of the characters that XML forbids


def _escaped(text: str) -> str:
    return printable(_SPECIAL.sub(lambda match: escape(match[0]), text))


class TreeTaggerWriter(ColumnWriter):
    """Puts a sentence in <s>, unless the input `marks_sentences`."""

    def __init__(self, target: Target, marks_sentences: bool = False) -> None:
        names = target.columns(("word", "tag", "lemma", "probability"))
        super().__init__(names, _escaped, _SPECIAL_BYTES, empty="_")
        self.in_element = target.names_sources
        self._around = ("", "") if marks_sentences else ("<s>\n", "</s>\n")

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        """The lines of markup that the batch has, besides our <s>."""
        return []

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        cells = [*rows.separated(self.cells(batch, tagged), "\t"), "\n"]
        by_row: dict[int, list[str]] = defaultdict(list)
        for row, line in self.marks(batch, tagged):
            by_row[row].append(line + "\n")
        lines = {row: "".join(marks) for row, marks in by_row.items()}
        if not lines:
            return rows.joined(cells, tagged.stops, "", *self._around)
        # Markup between two sentences stands outside both.
        firsts: list[int] = [0, *tagged.stops.tolist()]
        size = firsts.pop()
        outer = rows.strings([lines.pop(row, "") for row in firsts])
        last = lines.pop(size, "").encode("utf-8", "surrogatepass")
        inner = rows.replaced(rows.same("", size), list(lines), rows.strings(list(lines.values())))
        sentences = rows.grouped([inner, *cells], tagged.stops, "", *self._around)
        return rows.joined([outer, sentences]) + last


class RecordMarkupWriter(TreeTaggerWriter):
    """Puts each record in <text>, which also names its file if the output has several."""

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._names_sources, self.in_element = target.names_sources, False

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        if batch.ids is None or not len(tagged.stops):
            return []
        firsts = run_starts(tagged.docs)
        bounds = np.append(0, tagged.stops)[np.append(firsts, len(tagged.stops))].tolist()
        marks: Marks = []
        source = f' source="{rows.as_attribute(batch.source)}"' * self._names_sources
        for i, doc in enumerate(tagged.docs[firsts].tolist()):
            name = rows.as_attribute(batch.ids[doc])
            marks += (bounds[i], f'<text id="{name}"{source}>'), (bounds[i + 1], "</text>")
        return marks


class TableMarkupWriter(TreeTaggerWriter):
    """Keeps a table's markup, but not its comments or its other columns."""

    needs_full_input = True

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        marks, row = [], 0
        for _, line, cells in batch.lines:
            if cells:
                row += 1
            elif (tag := line.strip())[:1] == "<" and tag[-1] == ">":
                marks.append((row, tag))
        return marks


class TextMarkupWriter(TreeTaggerWriter):
    """Puts back the markup that was lifted out of raw text, by its offsets.

    An element that crosses the edge of one of our <s> is closed there and opened again.
    """

    needs_full_input = True

    def __init__(self, target: Target, marks_sentences: bool) -> None:
        super().__init__(target, marks_sentences=True)
        self.columns = tuple(dict.fromkeys((*self.columns, "start")))
        self._adds_sentences = not marks_sentences
        self._open: list[str] = []  # the opening tags of the elements that the input has open
        self._n_written, self._is_empty = 0, False  # the output has so many open; the last is bare

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        starts, kept = rows.array_of(tagged, "start") + batch.start, batch.marks
        places = accumulate(starts.searchsorted([offset for offset, _ in kept]).tolist(), max)
        marks = [(place, line) for place, (_, line) in zip(places, kept, strict=True)]
        if not self._adds_sentences:
            return marks
        unread, nested = deque(mark for mark in marks if _name(mark[1]) != "s"), Marks()
        for start, stop in pairwise([0, *tagged.stops.tolist()]):
            while unread and unread[0][0] <= start:
                nested += self._step(*unread.popleft())
            inner = []
            while unread and unread[0][0] < stop:
                inner.append(unread.popleft())
            depth = min(accumulate((_depth(line) for _, line in inner), initial=len(self._open)))
            nested += *self._reach(start, depth), (start, "<s>"), *self._reach(start)
            for row, line in inner:
                nested += *self._step(row, line), *self._reach(row)
            nested += *self._reach(stop, depth), (stop, "</s>")
        return nested + [mark for tag in unread for mark in self._step(*tag)]

    def _step(self, row: int, line: str) -> Marks:
        """Follow one of the input's tags. An opening tag waits until something stands in it."""
        if _depth(line) > 0:
            self._open.append(line)
            self._is_empty = True
            return []
        if _depth(line) == 0:
            return [*self._reach(row), (row, line)]
        marks = self._reach(row) if self._is_empty else []
        marks += self._reach(row, min(self._n_written, len(self._open) - 1))
        self._open.pop()
        return marks

    def _reach(self, row: int, depth: int | None = None) -> Marks:
        """The tags that leave this many of the open elements open in the output, or else all."""
        old, new = self._n_written, len(self._open) if depth is None else depth
        self._n_written, self._is_empty = new, False
        closing = [f"</{_name(line)}>" for line in reversed(self._open[new:old])]
        return [(row, line) for line in closing + self._open[old:new]]


def _name(tag: str) -> str:
    return re.split(r"[\s/>]", tag.lstrip("</"), maxsplit=1)[0]


def _depth(tag: str) -> int:
    """How a tag changes the number of open elements."""
    return -1 if tag[1] == "/" else int(tag[1] not in "!?" and tag[-2] != "/")
