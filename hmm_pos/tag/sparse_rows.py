"""Sparse rows of log corrections: the form in which every distribution reaches the lattice."""

from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array

_ZERO = 1e-9  # stands for a probability of 0, so that the paths after one can still be ranked


class Rows(NamedTuple):
    """log P(column | row) = log P(column | the row it backs off to) + back-off + value."""

    backoffs: Array  # by row
    rows: Array  # `rows`, `columns` and `values` have one item for each seen event
    columns: Array
    values: Array

    def scaled(self, weight: float) -> "Rows":
        return self._replace(backoffs=weight * self.backoffs, values=weight * self.values)


def log(probabilities: Array) -> Array:
    logs: Array = np.log(np.where(probabilities > 0, probabilities, _ZERO))
    return logs


def corrections(
    rows: Array, columns: Array, probabilities: Array, lower: Array, backoffs: Array
) -> Rows:
    """Rows that give the seen events these `probabilities`, where backing off gives `lower`."""
    log_backoffs = log(backoffs)
    return Rows(log_backoffs, rows, columns, log(probabilities) - log(lower) - log_backoffs[rows])
