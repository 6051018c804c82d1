"""A set of named arrays, and the checks of their types, shapes and ranges."""

from typing import NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array


class Spec(NamedTuple):
    """What an array must be like. Arrays that name the same axis have the same length."""

    dtype: str
    axis: str  # what its first axis runs over
    width: int | None = None  # the size of its second axis, if it has one
    # Its least and its greatest value. The name of an axis stands for the last index of that axis.
    values: tuple[float, float | str] | None = None
    sums_to: str = ""  # the axis whose size its values add up to


Tables = dict[str, Array]
Schema = dict[str, Spec]


def typed(tables: Tables, schema: Schema) -> Tables:
    return {name: np.ascontiguousarray(array, schema[name].dtype) for name, array in tables.items()}


def check_schema(tables: Tables, schema: Schema, **sizes: int) -> dict[str, int]:
    """The size of each axis. Raises ValueError unless the arrays fit the schema and any `sizes`."""
    for name, (dtype, axis, width, *_) in schema.items():
        array = tables.get(name)
        if array is None or array.dtype != dtype or array.ndim == 0:
            raise ValueError(f"{name} is missing or has the wrong type")
        size = sizes.setdefault(axis, len(array))
        require(array.shape == ((size,) if width is None else (size, width)), name, "shape")
    for name, spec in schema.items():
        if spec.sums_to:
            require(tables[name].sum(dtype="i8") == sizes[spec.sums_to], name, "sum")
        if spec.values:
            low, high = spec.values
            high = sizes[high] - 1 if isinstance(high, str) else high
            require(within(tables[name], low, high), name, "values")
    return sizes


def within(array: Array, low: float, high: float) -> bool:
    return array.size == 0 or bool(low <= array.min() and array.max() <= high)


def require(condition: bool, name: str, what: str) -> None:
    if not condition:
        raise ValueError(f"{name} has the wrong {what}")
