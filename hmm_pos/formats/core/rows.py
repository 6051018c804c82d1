"""Making a file's rows from coded columns, with no Python object for a word."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.escaping import printable
from hmm_pos.annotation.columns import Coded, each_string
from hmm_pos.annotation.columns import RowPart as RowPart
from hmm_pos.annotation.columns import grouped as grouped
from hmm_pos.annotation.columns import joined as joined
from hmm_pos.annotation.strings import decimals, from_objects, to_objects
from hmm_pos.annotation.table import Part
from hmm_pos.formats.core.base import Batch, one_line


def as_attribute(value: object) -> str:
    return printable(escape(one_line(value)))


def separated(cells: Sequence[RowPart], separator: str) -> list[RowPart]:
    return [part for cell in cells for part in (separator, cell)][1:]


def strings(values: Sequence[str]) -> Coded:
    return Coded.of(values, np.arange(len(values), dtype="i4"))


def numbers(values: Array) -> Coded:
    return each_string(*decimals(np.ascontiguousarray(values, "i8")))


def spans(content: bytes, starts: Array, ends: Array) -> Coded:
    offsets = np.append(np.column_stack([starts, ends]), 0)
    return Coded(
        np.frombuffer(content, "u1"), offsets, np.arange(0, 2 * len(starts), 2, dtype="i4")
    )


def taken(column: Coded, rows: Array) -> Coded:
    return Coded(column.content, column.offsets, column.codes[rows])


def replaced(column: Coded, rows: Array | Sequence[int], new: Coded) -> Coded:
    """The column, with the values of `new` in these rows."""
    if not len(new.codes):
        return column
    codes = column.codes.astype("i4")
    codes[rows] = new.codes.astype("i4") + len(column.offsets)
    offsets = np.concatenate([column.offsets, new.offsets + len(column.content)])
    return Coded(np.concatenate([column.content, new.content]), offsets, codes)


def same(value: str, size: int) -> Coded:
    return Coded.of([value], np.zeros(size, "i4"))


def mapped(column: Coded, change: Callable[[str], str], only_with: bytes | None = None) -> Coded:
    """The column after `change`, called once for each string, or each with a byte `only_with`."""
    size = len(column.content)
    if only_with and len(column.content.tobytes().translate(None, only_with)) == size:
        return column  # no string has one of those bytes
    chosen = np.zeros(len(column.offsets), bool)
    if only_with is None:
        chosen[column.codes] = True
    else:
        is_special = np.zeros(256, bool)
        is_special[list(only_with)] = True
        places = np.flatnonzero(is_special.take(column.content))
        chosen[np.searchsorted(column.offsets, places, "right") - 1] = True
    if not len(old := np.flatnonzero(chosen)):
        return column
    new = strings(list(map(change, grouped([column._replace(codes=old)]).strings().tolist())))
    return taken(replaced(each_string(column.content, column.offsets), old, new), column.codes)


def relabelled(column: Coded, change: Callable[[str], str]) -> Coded:
    """Like `mapped`, for a column of labels, whose few strings are the same in every batch."""
    return Coded(
        *_changed(column.content.tobytes(), column.offsets.tobytes(), change), column.codes
    )


@lru_cache(64)
def _changed(content: bytes, offsets: bytes, change: Callable[[str], str]) -> tuple[Array, Array]:
    labels = to_objects(np.frombuffer(content, "u1"), np.frombuffer(offsets, "i8"))
    return from_objects(list(map(change, labels)))


def spliced(content: bytes, changes: Sequence[tuple[Array, Array, Sequence[RowPart]]]) -> bytes:
    """`content` with spans replaced. A change has starts, ends and new cells, left to right."""
    last_ends = changes[-1][1]
    if not len(last_ends):
        return content
    cells: list[RowPart] = []
    previous = np.append(0, last_ends[:-1])
    for starts, ends, new in changes:
        cells += spans(content, previous, starts), *new
        previous = ends
    return joined(cells) + content[last_ends[-1] :]


def column_of(tagged: Part, name: str) -> Coded:
    """One of the annotator's columns, as text even if it holds numbers."""
    values = tagged.columns[name]
    if isinstance(values, Coded):
        return values
    if name == "probability":
        return _probabilities()._replace(codes=np.rint(values * 10_000).astype("i4"))
    if name == "known":
        return Coded.of(["false", "true"], values.astype("i4"))
    return numbers(values)


def offsets_of(batch: Batch, tagged: Part, name: str) -> Array:
    """The column "start" or "end", counted from the start of the record or else of the file."""
    offsets = array_of(tagged, name) + batch.start
    return offsets if batch.runs is None else batch.runs.in_file(offsets, are_ends=name == "end")


@cache
def _probabilities() -> Coded:
    return strings([f"{n / 10_000:.4f}" for n in range(10_001)])


def array_of(tagged: Part, name: str) -> Array:
    values = tagged.columns[name]
    assert not isinstance(values, Coded)
    return values


def sizes_of(tagged: Part) -> Array:
    sizes = tagged.stops.copy()
    sizes[1:] -= tagged.stops[:-1]
    return sizes


def without_empty(tagged: Part) -> Part:
    """The tagged part, without the sentences that have no words."""
    kept = sizes_of(tagged) > 0
    return (
        tagged if kept.all() else tagged._replace(stops=tagged.stops[kept], docs=tagged.docs[kept])
    )
