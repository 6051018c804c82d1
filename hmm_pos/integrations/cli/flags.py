"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from ..sources import read_sources

Sources = Annotated[
    list[str],
    typer.Argument(metavar="SOURCE...", help="Files, folders, nltk:treebank or nltk:brown."),
]
Model = Annotated[
    Path | None,
    typer.Option(
        "--model", "-m", metavar="MODEL", help="A model file; by default, bundled English."
    ),
]
Format = Annotated[
    str | None,
    typer.Option(metavar="conllu|columns|csv|slash", help="By default, from the extension."),
]
Column = Annotated[
    str | None,
    typer.Option(
        help="The tags: all, xpos, upos or upos+feats in CoNLL-U; a heading or number in a table."
    ),
]
Encoding = Annotated[str, typer.Option(help="Of all input files that have no byte-order mark.")]
Tagset = Annotated[
    str | None, typer.Option(metavar="upos|universal", help="Map the model's tags to these.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]

_METHOD = "Parameters follow colons, as in"
_TRAINING: dict[str, tuple[type, str]] = {
    "preset": (str, "default, textbook or tnt. Other options override it."),
    "order": (int, "1, 2 or 3 (trigrams, the default)."),
    "smoothing": (
        str,
        "witten-bell (default), mle, add-lambda, good-turing, katz, interpolation or kneser-ney. "
        f"{_METHOD} add-lambda:lam=0.5 or interpolation:weights=0.1,0.3,0.6.",
    ),
    "held_out": (str, "A source on which EM fits the interpolation weights."),
    "unknown": (
        str,
        "log-linear (default), good-turing, good-turing-suffix, weischedel or suffix. "
        f"{_METHOD} suffix:max_length=5:rare=10.",
    ),
    "lexicalized": (bool, "Learn which tags stand next to each word."),
    "beam": (str, "In natural logs, or none for exact decoding."),
    "max_candidates": (str, "The most states tried for a word, or none."),
    "candidate_ratio": (float, "Drop unseen candidates less likely than this times the best."),
    "known_smoothing": (float, "How freely a known word takes tags it was never seen with."),
    "transition_weight": (float, "The weight of the transition term."),
    "context_weight": (float, "The weight of the two context terms."),
    "temperature": (float, "Divides all scores; higher gives less confident probabilities."),
    "end_transition": (bool, "Score the end of the sentence."),
    "capital_states": (bool, "Make capitalisation part of the state, as TnT does."),
    "agreement": (bool, "In a small corpus, learn from the parts of tags such as NOUN|Case=Nom."),
    "respell": (bool, "Look words up under typographic variants too."),
    "recase": (bool, "Ignore case in headings, capitals and all-lower-case sentences."),
}


def with_training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each training option; it gets those used as `options`."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: value for name in _TRAINING if (value := arguments.pop(name)) is not None}
        for name in given.keys() & {"beam", "max_candidates"}:
            given[name] = _value(given[name])
        for name in given.keys() & {"smoothing", "unknown"}:
            given[name] = _method(given[name])
        if "held_out" in given:
            reading = (arguments[name] for name in ("format", "column", "encoding"))
            held_out = list(read_sources([given.pop("held_out")], *reading))
            given["smoothing"] = given.get("smoothing", {"name": "interpolation"}) | {
                "held_out": held_out
            }
        command(**arguments, options=given)

    parameters = [p for p in inspect.signature(command).parameters.values() if p.name != "options"]
    for name, (kind, text) in _TRAINING.items():
        annotation: Any = Annotated[kind | None, typer.Option(help=text, show_default=False)]
        parameters.append(
            inspect.Parameter(
                name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
            )
        )
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _method(text: str) -> dict[str, Any]:
    name, *settings = text.split(":")
    pairs = (setting.partition("=") for setting in settings)
    return {"name": name} | {key.replace("-", "_"): _value(value) for key, _, value in pairs}


def _value(text: str) -> Any:
    """None, a number or a list of them. Anything else is left for the option to refuse."""
    if text.lower() == "none":
        return None
    if "," in text:
        return [_value(part) for part in text.split(",")]
    for number in int, float:
        try:
            return number(text)
        except ValueError:
            continue
    return text
