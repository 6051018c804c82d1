"""A set of named arrays, and the checks that each stage makes on its own."""

from hmm_pos._util.arrays import Array

Tables = dict[str, Array]


def within(array: Array, low: float, high: float) -> bool:
    return array.size == 0 or bool(low <= array.min() and array.max() <= high)


def require(condition: bool, name: str, what: str) -> None:
    if not condition:
        raise ValueError(f"{name} has the wrong {what}")
