"""Reading the commonest tables a chunk at a time and with no Python object for a word."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np

from hmm_pos._util.arrays import starts_of
from hmm_pos.annotation.columns import Spans
from hmm_pos.formats.core.base import MAX_SENTENCE, Batch
from hmm_pos.formats.core.grid import ByteGrid
from hmm_pos.formats.core.source import Chunk
from hmm_pos.formats.table.line_parser import DOUBTFUL_STARTS, LineParser

_FIRST_BYTES = np.isin(np.arange(256), [(start or " ").encode()[0] for start in DOUBTFUL_STARTS])


def in_bulk(
    chunks: Iterator[Chunk],
    parser: LineParser,
    width: int,
    by_line: Callable[[Iterable[Chunk]], Iterator[Batch]],
) -> Iterator[Batch]:
    """Batches that keep their `ByteGrid`. Chunks with irregular lines are left to `by_line`.

    The table has tabs, no header, and the word first, so no line depends on another.
    """
    held = Chunk("", 1)
    for chunk in chunks:
        held = held._replace(text=held.text + chunk.text)
        if not held.text.endswith("\n"):
            continue
        lines = _Lines(held, parser, width)
        ends = np.flatnonzero(lines.ends_sentence) + 1
        if np.diff(ends, prepend=0, append=len(lines.is_word)).max() >= MAX_SENTENCE:
            break
        if count := int(ends[-1]) if len(ends) else 0:
            rest = lines.grid.cut_after(count)
            whole = held._replace(text=held.text[: len(held.text) - len(rest)])
            yield from [lines.batch(count)] if lines.is_regular else by_line([whole])
            held = Chunk(rest, held.line + count)
    yield from by_line(chain([held] if held.text else [], chunks))


class _Lines:
    """What each line of a chunk is. If `is_regular`, a word's line only needs our cells added."""

    def __init__(self, chunk: Chunk, parser: LineParser, width: int) -> None:
        self.grid = grid = ByteGrid(chunk.text)
        self.ends_sentence = grid.starts == grid.ends
        self.is_word, self.is_regular = ~self.ends_sentence, True
        self._respelt: dict[int, bytes] = {}  # by line: the word, if it was quoted or escaped
        doubtful = _FIRST_BYTES[grid.bytes[grid.starts]]
        marks = (grid.bytes == ord(" ")) | (grid.bytes == ord('"')) | (grid.bytes == ord("&"))
        doubtful[grid.ends.searchsorted(np.flatnonzero(marks))] = True

        numbers = np.flatnonzero(doubtful & self.is_word)
        lines, kinds = grid.lines(numbers), {}
        for line, number in dict(zip(lines[::-1], numbers[::-1].tolist(), strict=True)).items():
            cells, _, ends = parser.classify(chunk.line + number, line)
            word = cells[0] if cells and cells[0] != line.partition("\t")[0] else ""
            self.is_regular &= not (cells and line.endswith(" "))
            kinds[line] = bool(cells), ends, word.encode("utf-8", "surrogatepass")
        if lines:
            is_word, closes, words = zip(*map(kinds.__getitem__, lines), strict=True)
            self.is_word[numbers], self.ends_sentence[numbers] = is_word, closes
            self._respelt = {int(numbers[i]): word for i, word in enumerate(words) if word}
        self.is_regular &= bool((grid.widths[self.is_word] == width).all())

    def batch(self, count: int) -> Batch:
        """The batch of the first `count` lines, after which the grid has been cut."""
        grid, is_word = self.grid, self.is_word[:count]
        grid.choose(is_word, self.ends_sentence[:count])
        content, (starts, ends) = grid.content, grid.spans(0)
        if respelt := {line: word for line, word in self._respelt.items() if line < count}:
            rows = np.cumsum(is_word)[list(respelt)] - 1
            bounds = len(content) + starts_of(np.array([*map(len, respelt.values())]))
            starts[rows], ends[rows] = bounds[:-1], bounds[1:]
            content += b"".join(respelt.values())
        return Batch(Spans(content, starts, ends, grid.stops), grid=grid)
