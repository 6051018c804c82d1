"""The result of `annotate`: one row a word."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arguments import not_one_of, require_package
from hmm_pos._util.arrays import Array, run_starts
from hmm_pos._util.display import aligned, html_table
from hmm_pos._util.escaping import shortened
from hmm_pos.annotation.columns import Coded

LABELS = ("tag", "upos", "universal", "feats")
_ROWS_SHOWN, _LONGEST_CELL = 20, 60


class Part(NamedTuple):
    """A stretch of whole sentences, as one worker decoded it."""

    stops: Array  # for each sentence, the row after its last word
    docs: Array  # for each sentence, the number of its text
    columns: dict[str, Array | Coded]

    def lists(self, name: str) -> list[list[Any]]:
        """One column's values, as a list for each sentence."""
        rows = _as_array(self.columns[name]).tolist()
        return [rows[start:stop] for start, stop in pairwise([0, *self.stops.tolist()])]


class Annotation:
    """A table with a row for each word or phrase. `table[name]` is a column, as a NumPy array.

    Printed, or in a notebook, the table shows its first 20 rows.

    Attributes:
        columns: The names of the columns.
    """

    def __init__(self, columns: Sequence[str], parts: Sequence[Part], ids: Any = None) -> None:
        self.columns, self._parts, self._ids = tuple(columns), parts, ids
        self._arrays: dict[str, Array] = {}

    def __len__(self) -> int:
        return sum(int(part.stops[-1]) for part in self._parts if len(part.stops))

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __getitem__(self, name: str) -> Array:
        if not isinstance(name, str) or name not in self.columns:
            error = not_one_of("column", name, self.columns)
            raise KeyError(f"{error}, or ask `annotate` for it with columns=[...]")
        if name not in self._arrays:
            self._arrays[name] = self._column(name)
            self._arrays[name].flags.writeable = False
        return self._arrays[name]

    def _column(self, name: str) -> Array:
        if name == "id":
            return _exact_array(self._ids).take(self._column("doc"))
        if name not in ("doc", "sentence"):
            return self._joined(lambda part: _as_array(part.columns[name]))
        numbers = self._joined(lambda part: part.docs)
        if name == "sentence":
            firsts = run_starts(numbers)
            sizes = np.diff(firsts, append=len(numbers))
            numbers = np.arange(len(numbers)) - np.repeat(firsts, sizes)
        return np.repeat(numbers, self._joined(lambda part: np.diff(part.stops, prepend=0)))

    def _joined(self, get: Callable[[Part], Array]) -> Array:
        arrays = list(map(get, self._parts))
        return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)

    def _coded(self, name: str) -> list[Coded]:
        columns = (part.columns.get(name) for part in self._parts)
        return [column for column in columns if isinstance(column, Coded)]

    def _labels(self, name: str) -> Coded:
        parts = self._coded(name)
        return parts[0]._replace(codes=np.concatenate([part.codes for part in parts]))

    def to_pandas(self) -> Any:
        """A `pandas.DataFrame`, with the labels as categories."""
        pandas = require_package("pandas", "to_pandas")

        def column(name: str) -> Any:
            if name == "id" and hasattr(self._ids, "iloc"):
                return self._ids.iloc[self._column("doc")].reset_index(drop=True)
            if name not in LABELS:
                # Given a dtype, pandas 2 may ignore `copy=True` and keep the read-only array.
                return pandas.Series(self[name].copy(), dtype=self[name].dtype, copy=False)
            labels = self._labels(name)
            return pandas.Categorical.from_codes(labels.codes, labels.strings())

        return pandas.DataFrame({name: column(name) for name in self.columns}, copy=False)

    def to_arrow(self) -> Any:
        """A `pyarrow.Table`, with the labels as dictionaries."""
        arrow = require_package("pyarrow", "to_arrow")

        def column(name: str) -> Any:
            if name == "id":
                ids = self._ids.to_arrow() if hasattr(self._ids, "to_arrow") else self._ids
                is_arrow = isinstance(ids, arrow.Array | arrow.ChunkedArray)
                ids = ids if is_arrow else arrow.array(ids)
                if str(ids.type) in ("string_view", "binary_view"):  # `take` lacks these
                    ids = ids.cast("large_" + str(ids.type).removesuffix("_view"))
                return ids.take(self._column("doc"))
            if name in LABELS:
                labels = self._labels(name)
                names = labels.arrow_strings().cast(arrow.string())
                return arrow.DictionaryArray.from_arrays(labels.codes, names)
            if parts := self._coded(name):
                return arrow.chunked_array([p.arrow_strings().take(p.codes) for p in parts])
            return self[name]

        return arrow.table({name: column(name) for name in self.columns})

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        """Arrow's stream protocol, through which Polars, DuckDB and others read the table."""
        return self.to_arrow().__arrow_c_stream__(requested_schema)

    def __repr__(self) -> str:
        return f"{aligned(self._head())}\n({self._size()})"

    def _repr_html_(self) -> str:
        return html_table(self._head(), self._size())

    def _size(self) -> str:
        unit = ("phrase" if "phrase" in self.columns else "word") + "s" * (len(self) != 1)
        return f"the first {_ROWS_SHOWN} of " * (len(self) > _ROWS_SHOWN) + f"{len(self):,} {unit}"

    def _head(self) -> list[Sequence[str]]:
        """The headings and the first rows, as printable cells. Later parts are not read."""
        sizes = np.cumsum([part.stops.max(initial=0) for part in self._parts])
        n_parts = int(sizes.searchsorted(_ROWS_SHOWN)) + 1
        head = Annotation(self.columns, self._parts[:n_parts], self._ids)
        columns = []
        for name in self.columns:
            values = head[name][:_ROWS_SHOWN].tolist()
            cells = (f"{value:.3f}" if name == "probability" else str(value) for value in values)
            columns.append([name, *(shortened(cell, _LONGEST_CELL) for cell in cells)])
        return list(zip(*columns, strict=True))


def _as_array(column: Array | Coded) -> Array:
    return column.objects() if isinstance(column, Coded) else column


def _exact_array(ids: Any) -> Array:
    """The ids for NumPy, which would round whole numbers if it met a null among them."""
    array: Array = np.asarray(ids)
    if array.dtype.kind != "f" or isinstance(ids, np.ndarray):
        return array
    return np.array(ids.to_pylist() if hasattr(ids, "to_pylist") else list(ids), object)
