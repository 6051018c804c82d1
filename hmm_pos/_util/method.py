"""What smoothing and unknown-word methods have in common: a name, and parameters."""

import math
from dataclasses import dataclass, field, fields
from types import NoneType
from typing import Any, ClassVar, TypeVar, get_args

from hmm_pos._util.arguments import check_number, not_one_of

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
    """Check each `number` of a frozen dataclass, and store it as a plain int or float.

    A field's type says whether it is whole, and whether it may be None.
    """
    for each in fields(owner):
        allowed, value = get_args(each.type) or [each.type], getattr(owner, each.name)
        if "range" not in each.metadata or (value is None and NoneType in allowed):
            continue
        low, high = each.metadata["range"]
        check_number(each.name, value, low, high, whole=int in allowed)
        if abs(value) >= 1e18:  # an option must be finite, and fit in 64 bits
            raise ValueError(f"{each.name} must be a number below 1e18; got {value!r}")
        object.__setattr__(owner, each.name, int(value) if int in allowed else float(value))
