"""Word, tag and lemma on each line, between lines of markup, as CWB and Sketch Engine index it."""

import re
from collections import defaultdict
from html import escape

import numpy as np

from hmm_pos._util.arrays import run_starts
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.base import Batch, Target, Writer, one_line, source_element
from hmm_pos.formats.core.text_columns import TextColumns, from_annotator

Marks = list[tuple[int, str]]  # each line of markup, with the row that it stands before
_SPECIAL = re.compile(r"[<>]|&(?!(?:lt|gt|amp|quot|apos);)")


def _escaped(text: str) -> str:
    return _SPECIAL.sub(lambda match: escape(match[0]), text)


class TreeTaggerWriter(Writer):
    """Puts a sentence in <s>, unless the input `marks_sentences`.

    A record goes in <text>, and so does each other file of several.
    """

    def __init__(self, target: Target, marks_sentences: bool = False) -> None:
        names = target.columns(("word", "tag", "lemma", "probability"))
        self._cells = TextColumns(names, _escaped, b"<>&", empty="_")
        self.columns, self._names_sources = from_annotator(names), target.names_sources
        self._is_open = False  # whether a file's <text> is still to be closed
        self._around = ("", "") if marks_sentences else ("<s>\n", "</s>\n")

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        if batch.ids is None or not len(tagged.stops):
            return []
        firsts = run_starts(tagged.docs)
        bounds = np.append(0, tagged.stops)[np.append(firsts, len(tagged.stops))].tolist()
        marks: Marks = []
        source = f' source="{escape(one_line(batch.source))}"' * self._names_sources
        for i, doc in enumerate(tagged.docs[firsts].tolist()):
            name = escape(one_line(batch.ids[doc]))
            marks += (bounds[i], f'<text id="{name}"{source}>'), (bounds[i + 1], "</text>")
        return marks

    def __call__(self, batch: Batch, tagged: Part) -> bytes:
        opens = self._names_sources and batch.ids is None and not self._is_open
        self._is_open |= opens
        opening = source_element(batch) if opens else b""
        return opening + self._rows(batch, rows.without_empty(tagged))

    def end(self, last: bool) -> bytes:
        return b"</text>\n" * self._is_open

    def _rows(self, batch: Batch, tagged: Part) -> bytes:
        cells = [*rows.separated(self._cells(batch, tagged), "\t"), "\n"]
        lines: dict[int, str] = defaultdict(str)
        for row, line in self.marks(batch, tagged):
            lines[row] += line + "\n"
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


class TableMarkupWriter(TreeTaggerWriter):
    """Keeps a table's markup, but not its comments or its other columns."""

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        marks, row = [], 0
        for block in batch.kept or ():
            asides = sorted(set(range(len(block.lines))).difference(block.places))
            for n, place in enumerate(asides):
                line = block.lines[place].strip()
                if line[:1] == "<" and line[-1] == ">":
                    marks.append((row + place - n, line))
            row += len(block.places)
        return marks


class TextMarkupWriter(TreeTaggerWriter):
    """Puts back the markup that was lifted out of raw text, by its offsets."""

    def __init__(self, target: Target, marks_sentences: bool) -> None:
        super().__init__(target, marks_sentences)
        self.columns = tuple(dict.fromkeys((*self.columns, "start")))

    def marks(self, batch: Batch, tagged: Part) -> Marks:
        starts = rows.array_of(tagged, "start") + batch.start
        places = starts.searchsorted([offset for offset, _ in batch.kept]).tolist()
        return [(place, line) for place, (_, line) in zip(places, batch.kept, strict=True)]
