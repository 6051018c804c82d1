"""What smoothing and unknown-word methods have in common: a name, and parameters."""

import math
from dataclasses import dataclass, field, fields
from types import NoneType
from typing import Any, ClassVar, TypeVar, get_args

from hmm_pos._util.arguments import not_one_of

M = TypeVar("M", bound="Method")


class UnknownMethodError(ValueError):
    """No method has this name."""


@dataclass(frozen=True)
class Method:
    """Subclass a family as a frozen dataclass with a `name`, and that name becomes an option."""

    option: ClassVar[str]
    registry: ClassVar[dict[str, Any]]
    name: ClassVar[str]

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls.registry[cls.name] = cls

    def __post_init__(self) -> None:
        check_numbers(self)

    @classmethod
    def parse(cls: type[M], value: object) -> M:
        """Accept a method, its name, or a dictionary of its name and parameters."""
        if isinstance(value, cls):
            return value
        if isinstance(value, type) and issubclass(value, cls):
            return value()
        parameters = dict(value) if isinstance(value, dict) else {"name": value}
        name = parameters.pop("name", None)
        if not isinstance(name, str) or name not in cls.registry:
            error = not_one_of(f"value for {cls.option}:", name, sorted(cls.registry))
            raise UnknownMethodError(error)
        known = [each.name for each in fields(cls.registry[name])]
        for parameter in parameters.keys() - known:
            raise not_one_of(f"parameter for {name}:", parameter, ["name", *known])
        method: M = cls.registry[name](**parameters)
        return method

    def to_json(self) -> dict[str, Any]:
        return {"name": self.name} | {f.name: getattr(self, f.name) for f in fields(self)}


def number(default: float | None, low: float, high: float = math.inf) -> Any:
    """A dataclass's field, which `check_numbers` keeps in this range."""
    return field(default=default, metadata={"range": (low, high)})


def check_numbers(owner: Any) -> None:
    """Check each `number` of a frozen dataclass. Its type says if it is whole, or may be None."""
    for each in fields(owner):
        allowed = get_args(each.type) or [each.type]
        is_absent = getattr(owner, each.name) is None and NoneType in allowed
        if "range" in each.metadata and not is_absent:
            check_number(owner, each.name, *each.metadata["range"], whole=int in allowed)


def check_number(
    owner: object, name: str, low: float, high: float = math.inf, *, whole: bool = False
) -> None:
    """Check a field of a frozen dataclass, and store it as a plain int or float."""
    value = getattr(owner, name)
    numeric = hasattr(value, "__index__" if whole else "__float__") and not isinstance(value, bool)
    if not (numeric and low <= value <= high and abs(value) < 1e18):
        bounds = f"at least {low:g}" if high == math.inf else f"from {low:g} to {high:g}"
        kind = "a whole number" if whole else "a number"
        raise ValueError(f"{name} must be {kind}, {bounds}; got {value!r}")
    object.__setattr__(owner, name, int(value) if whole else float(value))
