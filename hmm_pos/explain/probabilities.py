"""A labelled table of probabilities."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from hmm_pos._util.display import html_table
from hmm_pos._util.escaping import printable, shortened
from hmm_pos.explain.layout import LONGEST_TAG, LONGEST_WORD, wrapped

START, END = "(start)", "(end)"
MOST_SHOWN = 64  # the most rows, and the most columns, that are printed


class SparseRow(dict[str, float]):
    def __missing__(self, column: str) -> float:
        return 0.0


@dataclass(eq=False, repr=False)
class ProbabilityTable(Mapping[str, dict[str, float]]):
    """`table[row][column]`, which is 0 where there is no entry. Print it, or let Jupyter show it.

    A big table is shown in part. A table of chosen words is shown without its rows of zeros.
    """

    title: str
    _rows: dict[str, SparseRow]
    columns: list[str]
    _chosen: bool = False

    def __getitem__(self, row: str) -> dict[str, float]:
        return self._rows[row]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def to_pandas(self) -> Any:
        """The whole table as a `pandas.DataFrame`."""
        import pandas as pd

        return pd.DataFrame(list(self.values()), list(self), self.columns, float).fillna(0.0)

    def __str__(self) -> str:
        rows, note = self._cells()
        return printable(self.title) + "\n" + "\n\n".join(wrapped(rows)) + (note and "\n" + note)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        rows, note = self._cells()
        return html_table(rows, printable(self.title) + (note and ". " + note), heading_columns=1)

    def _cells(self) -> tuple[list[list[str]], str]:
        """The part that is shown, and a note if that is not all."""
        names = list(self)[:MOST_SHOWN]
        if self._chosen:
            names = [name for name, row in self.items() if any(row.values())]
        columns = self.columns[: None if self._chosen else MOST_SHOWN]
        rows = [["", *(shortened(column, LONGEST_WORD) for column in columns)]]
        for name in names:
            rows.append([shortened(name, LONGEST_TAG), *(f"{self[name][c]:.5g}" for c in columns)])
        if (len(names), len(columns)) == (len(self), len(self.columns)):
            return rows, ""
        if self._chosen:
            return rows, "All other rows are 0."
        return rows, (
            f"Shown: {len(names):,} of {len(self):,} rows, and {len(columns):,} of "
            f"{len(self.columns):,} columns."
        )
