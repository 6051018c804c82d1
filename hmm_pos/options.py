"""Training options and presets."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

from hmm_pos._util.arguments import not_one_of
from hmm_pos._util.method import Method, check_numbers, number
from hmm_pos.smoothing import MLE, Smoothing, WittenBell
from hmm_pos.unknown import GoodTuringUnknown, LogLinear, UnknownWords

# The default weights suit the context terms. Without those terms, the model is a plain HMM.
_PLAIN = {"lexicalized": False, "transition_weight": 1, "temperature": 1, "agreement": False}
_CLASSICAL = _PLAIN | {"smoothing": "interpolation", "known_smoothing": 0, "recase": False}
# The options that `strict` fixes. A strict model never uses its unknown-word method.
_STRICT: dict[str, Any] = _CLASSICAL | {
    "order": 2,
    "smoothing": MLE(),
    "unknown": GoodTuringUnknown(),
    "beam": None,
    "max_candidates": None,
    "capital_states": False,
    "respell": False,
    "rescore": False,
}
_WIDE_BEAM = 6.908  # a ratio of 1,000, in natural logs

PRESETS: dict[str, dict[str, Any]] = {
    "default": {},
    "textbook": {
        **_CLASSICAL,
        "unknown": "good-turing-suffix",
        "end_transition": False,
        "beam": None,
        "candidate_ratio": 0,
    },
    "tnt": {**_CLASSICAL, "unknown": "suffix", "capital_states": True, "beam": _WIDE_BEAM},
}


@dataclass(frozen=True)
class Options:
    """The resolved options of a model. The manual's page "Options" describes each."""

    order: int = number(3, low=1, high=3)
    smoothing: Smoothing = field(default_factory=WittenBell)
    unknown: UnknownWords = field(default_factory=LogLinear)
    lexicalized: bool = True
    beam: float | None = number(3.5, low=0)
    max_candidates: int | None = number(20, low=1)
    candidate_ratio: float = number(0.003, low=0, high=1)
    known_smoothing: float = number(1.0, low=0, high=1000)
    # These three ranges keep the exponential of any edge score within a double.
    transition_weight: float = number(0.75, low=0, high=2)
    context_weight: float = number(0.72, low=0, high=2)
    temperature: float | None = number(None, low=0.25, high=100)
    end_transition: bool = True
    capital_states: bool = False
    agreement: bool = True
    respell: bool = True
    recase: bool = True
    strict: bool = False
    rescore: bool = True

    def __post_init__(self) -> None:
        object.__setattr__(self, "smoothing", Smoothing.parse(self.smoothing))
        object.__setattr__(self, "unknown", UnknownWords.parse(self.unknown))
        check_numbers(self)
        for name in (each.name for each in fields(self) if each.type is bool):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False; got {getattr(self, name)!r}")
        for name, value in _STRICT.items() if self.strict else ():
            if getattr(self, name) != value:
                raise ValueError(f"strict=True is an unsmoothed bigram HMM; leave {name} out")

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> "Options":
        """Options from keywords, which override those of their `preset`."""
        names = [each.name for each in fields(cls)]
        for name in given.keys() - {"preset", *names}:
            error = not_one_of("option", name, ["preset", *names])
            raise ValueError(f"{error}. A method's parameters go with it, as in AddLambda(0.5)")
        preset = given.get("preset") or "default"
        if not isinstance(preset, str) or preset not in PRESETS:
            raise not_one_of("preset", preset, PRESETS)
        implied: dict[str, Any] = (
            (_STRICT | {"end_transition": False}) if given.get("strict") else {}
        )
        options = PRESETS[preset] | implied | {name: given[name] for name in names if name in given}
        resolved = cls(**_PLAIN | options if options.get("lexicalized") is False else options)
        # The narrow beam was tuned for the default methods. Others give sharper scores.
        methods = type(resolved.smoothing), type(resolved.unknown), resolved.lexicalized
        is_default = methods == (WittenBell, LogLinear, True)
        if "beam" not in options and not is_default:
            resolved = replace(resolved, beam=_WIDE_BEAM)
        # Other methods get no rescorer by default, so that a comparison measures the methods.
        if "rescore" not in options and not (is_default and resolved.order == cls.order):
            resolved = replace(resolved, rescore=False)
        return resolved

    def temperature_for(self, n_tagged: int, n_untagged: int) -> float:
        """The given temperature, or one for the sizes of the corpus and the untagged text.

        A model of a small corpus is overconfident, and more so if it learnt from its own tags.
        """
        small = 1.15 + 0.21 / (1 + (n_tagged / 20_000) ** 2)
        self_taught = 0.55 / (1 + n_tagged / 3000) * n_untagged / (n_untagged + n_tagged)
        return self.temperature or round(small * (1 + self_taught), 2)

    def to_json(self) -> dict[str, Any]:
        """Plain data that `train` accepts as keywords."""
        return {k: v.to_json() if isinstance(v, Method) else v for k, v in vars(self).items()}
