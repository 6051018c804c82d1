"""A chunk of a tab-separated file as arrays of byte offsets, which is faster than splitting it."""

from collections.abc import Sequence

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos.annotation.columns import Coded
from hmm_pos.annotation.strings import to_sentences
from hmm_pos.formats.core import rows
from hmm_pos.formats.core.cells import RANGE


class ByteGrid:
    """`text` ends with a newline. Once `choose` has said which lines are words, they are rows."""

    def __init__(self, text: str) -> None:
        self.content = text.encode("utf-8", "surrogatepass")
        self.bytes = np.frombuffer(self.content, "u1")
        # Cell i lies between bounds[i] and bounds[i + 1].
        self._bounds = np.append(-1, np.flatnonzero(self.bytes - 9 < 2))  # tabs and newlines
        ends = np.flatnonzero(self.bytes[self._bounds[1:]] == 10) + 1
        self.widths = np.diff(ends, prepend=0)  # by line: the number of cells
        self._cells = ends - self.widths  # the first cell of each line; after `choose`, of each row
        self.starts, self.ends = self._bounds[self._cells] + 1, self._bounds[ends]  # by line
        self.stops = ends[:0]  # by sentence: where its rows end

    def has_loose_cells(self) -> bool:
        """Whether a space stands at the edge of any cell."""
        ends = self._bounds[1:]
        return bool(
            (self.bytes[ends - 1] == 32).any() or (self.bytes[self._bounds[:-1] + 1] == 32).any()
        )

    def lines(self, numbers: Array) -> list[str]:
        stops = np.array([len(numbers)], "i8")
        return to_sentences(self.content, self.starts[numbers], self.ends[numbers], stops)[0]

    def cut_after(self, count: int) -> str:
        """Keep the first `count` lines, and return the text of the others."""
        size = self.ends[count - 1] + 1
        self.content, rest = self.content[:size], self.content[size:]
        self._cells = self._cells[:count]
        return rest.decode("utf-8", "surrogatepass")

    def choose(self, is_word: Array, ends_sentence: Array) -> None:
        """Set the rows and sentences from two flags for each line. The last line ends one too."""
        counts = np.cumsum(is_word, dtype="i8")
        stops = np.append(counts[ends_sentence], counts[-1])
        self._cells, self.stops = self._cells[is_word], stops[np.diff(stops, prepend=0) > 0]

    def spans(self, column: int) -> tuple[Array, Array]:
        return self._bounds[self._cells + column] + 1, self._bounds[self._cells + (column + 1)]

    def holds(self, column: int, character: str) -> Array:
        """By row: whether the cell is empty, or just this character."""
        starts, ends = self.spans(column)
        found: Array = ends - starts == (self.bytes[starts] == ord(character))
        return found

    def column(self, column: int) -> Coded:
        return rows.spans(self.content, *self.spans(column))

    def sentences(self, column: int) -> list[list[str]]:
        return to_sentences(self.content, *self.spans(column), self.stops)


def of_lines(lines: Sequence[str | list[str]]) -> ByteGrid:
    """A grid from each word's cells, and each other line whole. An empty line ends a sentence."""
    grid = ByteGrid("".join((x if isinstance(x, str) else "\t".join(x)) + "\n" for x in lines))
    grid.choose(np.array([isinstance(line, list) for line in lines]), grid.starts == grid.ends)
    return grid


def of_tidy_conllu(text: str) -> ByteGrid | None:
    """A grid of CoNLL-U, or None if the text has anything that the reader must tidy or report."""
    if not text.endswith("\n\n"):
        return None
    grid = ByteGrid(text)
    is_blank, first = grid.starts == grid.ends, grid.bytes[grid.starts]
    is_row = ~is_blank & (first != ord("#"))
    if (
        is_blank[0]
        or (is_blank[1:] & is_blank[:-1]).any()
        or (grid.widths[is_row] != 10).any()
        or (grid.bytes[grid.ends - 1] == 9).any()
        or grid.has_loose_cells()
    ):
        return None
    # Most IDs have one digit or two.
    sizes, second = grid.spans(0)[1] - grid.starts, grid.bytes.take(grid.starts + 1, mode="clip")
    is_word = (first - 48 < 10) & ((sizes == 1) | (sizes == 2) & (second - 48 < 10))
    others = np.flatnonzero(is_row & ~is_word)
    for i, line in zip(others.tolist(), grid.lines(others), strict=True):
        place = line.partition("\t")[0]
        is_word[i] = place.isdecimal()
        if not (place.isdecimal() or RANGE.fullmatch(place)):
            return None
    grid.choose(is_word, is_blank)
    is_stray = ((sizes == 1) & (first == ord("1")))[is_word]
    is_stray[grid.stops - np.diff(grid.stops, prepend=0)] = False
    return None if is_stray.any() or np.equal(*grid.spans(1)).any() else grid
