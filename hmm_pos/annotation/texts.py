"""What callers pass as texts, cut into pieces of work."""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy
from reprlib import repr as brief
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arguments import is_int64
from hmm_pos.split.scanner import Scanner, Splitter

_PIECE = 1 << 19  # characters: enough to keep a thread busy, and few enough to share out evenly
_LEAST_WEIGHT = 16  # an empty text is as much work as this many characters


class TextBatch(NamedTuple):
    texts: list[str]
    doc: int  # the number of the first text
    start: int = 0  # for a part of a long text, its offset in that text


def as_text(value: Any, doc: int | None = None) -> str:
    """The value as a string, or "" for a dataframe's missing value."""
    if hasattr(value, "as_py"):  # an Arrow scalar
        value = value.as_py()
    if isinstance(value, str):
        return value
    is_nan = isinstance(value, float) and value != value
    if value is None or is_nan or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, bytes):
        fix = "decode it first, as in content.decode('utf-8')"
    elif isinstance(value, list | tuple):
        fix = "for words that are already split, use tag or tag_sents"
    else:
        fix = "pass the text itself, as a string"
    which = "the text" if doc is None else f"text {doc:,}"
    raise TypeError(f"{which} is the {type(value).__name__} {brief(value)}, not a string; {fix}")


def as_ids(ids: Any) -> Any:
    """The ids as a column of pandas or Arrow, whose type is kept, or else as a NumPy array."""
    ids = _in_order(ids, "id")
    if hasattr(ids, "to_numpy") or isinstance(ids, np.ndarray):
        return copy(ids)
    ids = list(ids)
    return np.fromiter(ids, "i8" if all(map(is_int64, ids)) else object, len(ids))


def _in_order(values: Any, what: str) -> Any:
    """A list or a column as it is, and a single value in a list. Tables and sets are refused."""
    if hasattr(values, "columns") or isinstance(values, Mapping | set | frozenset):
        raise TypeError(
            f"expected {what}s in order, got a {type(values).__name__}; "
            f"pass a list, or one column, as in frame[{what!r}]"
        )
    is_single = isinstance(values, str | bytes) or not isinstance(values, Iterable)
    return [values] if is_single else values


def pieces(texts: Any, splitter: Splitter, lines: bool) -> Iterator[TextBatch]:
    """Group the texts into one or more batches. A long text is cut where no result changes."""
    piece, size = TextBatch([], 0), 0
    for doc, text in enumerate(_in_order(texts, "text")):
        if type(text) is not str:
            text = as_text(text, doc)
        if len(text) > 2 * _PIECE:
            yield piece
            yield from _parts(text, doc, Scanner(splitter), lines)
            piece, size = TextBatch([], doc + 1), 0
            continue
        piece.texts.append(text)
        size += len(text) + _LEAST_WEIGHT
        if size > _PIECE:
            yield piece
            piece, size = TextBatch([], doc + 1), 0
    yield piece


def _parts(text: str, doc: int, scanner: Scanner, lines: bool) -> Iterator[TextBatch]:
    content, offset, start = text.encode("utf-8", "surrogatepass"), 0, 0
    while offset < len(content):
        cut = scanner.next_cut(content, min(offset + _PIECE, len(content)), lines)
        cut = len(content) if cut < 0 else cut
        part = content[offset:cut].decode("utf-8", "surrogatepass")
        yield TextBatch([part], doc, start)
        offset, start = cut, start + len(part)
