"""A set of named arrays, and the checks of their types, shapes and ranges."""

from hmm_pos._util.arrays import Array

Tables = dict[str, Array]
# By an array's name: its dtype, what its first axis runs over, and its second axis if it has one.
Schema = dict[str, tuple[str, str, int | None]]


def axis_sizes(tables: Tables, schema: Schema, **sizes: int) -> dict[str, int]:
    """The size of each axis. Raises ValueError unless the arrays and any given sizes agree."""
    for name, (dtype, axis, width) in schema.items():
        array = tables.get(name)
        if array is None or array.dtype != dtype or array.ndim == 0:
            raise ValueError(f"{name} is missing or has the wrong type")
        size = sizes.setdefault(axis, len(array))
        require(array.shape == ((size,) if width is None else (size, width)), name, "shape")
    return sizes


def within(array: Array, low: float, high: float) -> bool:
    return array.size == 0 or bool(low <= array.min() and array.max() <= high)


def require(condition: bool, name: str, what: str) -> None:
    if not condition:
        raise ValueError(f"{name} has the wrong {what}")
