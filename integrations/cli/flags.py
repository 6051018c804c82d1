"""The arguments and flags that several commands share."""

import inspect
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import wraps
from itertools import chain
from typing import Annotated, Any

import typer

from hmm_pos.catalogue import treebanks
from hmm_pos.catalogue.languages import language_named

from ..sources import Reading
from .console import say

Command = Callable[..., None]

Sources = Annotated[
    list[str],
    typer.Argument(
        metavar="SOURCE...",
        help="Tagged files or folders, or a corpus by name: de, ud:German-GSD, nltk:brown.",
    ),
]
MODEL_HELP = "A model file, a language (de, German) or ud:German-GSD. By default, English."
ModelName = Annotated[str | None, typer.Option("--model", "-m", metavar="MODEL", help=MODEL_HELP)]
Force = Annotated[bool, typer.Option("--force", help="Replace the output, whatever it holds.")]
Tagset = Annotated[str | None, typer.Option(help="Map the model's tags to upos or universal.")]
Lang = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="Cut raw text into words with spaCy's tokenizer instead."),
]
NoRescore = Annotated[
    bool, typer.Option("--no-rescore", help="Do not reconsider doubtful tags and sentence ends.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]


def flag(kind: type, help: str, *names: str, **settings: Any) -> Any:
    """The annotation that declares a flag of a `group` to Typer."""
    return Annotated[kind | None, typer.Option(*names, help=help, show_default=False, **settings)]


def group(name: str, flags: dict[str, Any]) -> Callable[[Command], Command]:
    """Give a command these flags. Its parameter `name` gets a dictionary of those that are set."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def wrapper(**arguments: Any) -> None:
            given = {key: value for key in flags if (value := arguments.pop(key)) is not None}
            command(**arguments, **{name: given})

        # Typer reads a command's flags from its signature and annotations.
        parameters = [p for p in inspect.signature(command).parameters.values() if p.name != name]
        parameters += [
            inspect.Parameter(key, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=kind)
            for key, kind in flags.items()
        ]
        wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        wrapper.__annotations__ = {p.name: p.annotation for p in parameters}
        return wrapper

    return decorate


READING = {
    "format": flag(str, "The corpus's format, such as conllu or csv. By default, it is detected."),
    "column": flag(
        str, "The tags: all, xpos, upos or upos+feats in CoNLL-U; a heading or number in a table."
    ),
    "word_column": flag(str, "The words: a heading or number in a table, or a JSON field."),
    "split": flag(str, "The split of a treebank to read: train, dev, test or all."),
    "encoding": flag(str, "The input's encoding. By default, what it declares, or UTF-8."),
}
TRAINING = {
    "preset": flag(str, "A set of options: default, textbook or tnt. Other flags override it."),
    "order": flag(int, "Tags in an n-gram: 1, 2 or 3. By default 3, or 2 for some large tag sets."),
    "smoothing": flag(
        str,
        "How to smooth transitions: witten-bell (default), mle, add-lambda, good-turing, katz, "
        "interpolation or kneser-ney. Parameters follow colons, as in add-lambda:lam=0.5 or "
        "interpolation:weights=0.1,0.3,0.6.",
    ),
    "held_out": flag(str, "A tagged corpus on which EM fits the interpolation weights."),
    "unknown": flag(
        str,
        "How to tag unknown words: log-linear (default), good-turing, good-turing-suffix, "
        "weischedel or suffix. Parameters follow colons, as in suffix:max_length=5:rare=10.",
    ),
    "lexicalized": flag(bool, "Learn which tags stand next to each word."),
    "beam": flag(str, "The beam's width in natural logs, or none for exact decoding."),
    "max_candidates": flag(str, "The most states tried for a word, or none for no limit."),
    "candidate_ratio": flag(float, "Drop unseen candidates less likely than this times the best."),
    "known_smoothing": flag(float, "How freely a known word takes tags it was never seen with."),
    "transition_weight": flag(float, "The weight of the transition term."),
    "context_weight": flag(float, "The weight of the two context terms."),
    "temperature": flag(float, "Divide all scores by this. By default it suits the corpus's size."),
    "end_transition": flag(bool, "Score the end of the sentence."),
    "capital_states": flag(bool, "Make capitalisation part of the state, as TnT does."),
    "agreement": flag(bool, "In a small corpus, learn from the parts of tags like NOUN|Case=Nom."),
    "respell": flag(bool, "Look words up under typographic variants too."),
    "recase": flag(bool, "Ignore case in headings, capitals and all-lower-case sentences."),
    "rescore": flag(bool, "Learn to reconsider doubtful tags and sentence ends. On by default."),
    "strict": flag(bool, "Train an unsmoothed bigram HMM, in which anything unseen is impossible."),
}


def with_reading(command: Command) -> Command:
    """Give a command the `READING` flags, which it gets as a `Reading` named `reading`."""

    @group("reading", READING)
    @wraps(command)
    def wrapper(reading: dict[str, Any], **arguments: Any) -> None:
        # Downloads come first, so that their progress bars do not fight with the command's.
        lists = (value for value in arguments.values() if isinstance(value, list))
        for source in filter(treebanks.is_named, chain.from_iterable(lists)):
            treebanks.ensure_downloaded(source)
        command(**arguments, reading=Reading(**reading, report=say))

    return wrapper


def training_options(given: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """The keywords of `hmm_pos.train` for some `TRAINING` flags. This reads --held-out."""
    options = dict(given)
    for name in given.keys() & {"beam", "max_candidates"}:
        options[name] = _value(given[name])
    for name in given.keys() & {"smoothing", "unknown"}:
        options[name] = _method(given[name])
    if "held_out" in options:
        sentences = replace(reading, split=None, purpose="dev").read([options.pop("held_out")])
        options.setdefault("smoothing", {"name": "interpolation"})["held_out"] = list(sentences)
    return options


def check_lang(lang: str | None, model: str | None) -> None:
    """Refuse to tag another language's words with the English model."""
    if model is None and lang is not None and lang not in ("en", "xx"):
        language = language_named(lang)
        fix = f"write -m {language.code} instead" if language else "give a --model too"
        raise ValueError(f"--lang chooses only a tokenizer, and the model would be English; {fix}")


def _method(text: str) -> dict[str, Any]:
    name, *settings = text.split(":")
    pairs = (setting.partition("=") for setting in settings)
    return {"name": name} | {key.replace("-", "_"): _value(value) for key, _, value in pairs}


def _value(text: str) -> Any:
    """Parse none, a number or a list of numbers. Other text is left for the option to refuse."""
    if "," in text:
        return [_value(part) for part in text.split(",")]
    for number in int, float:
        with suppress(ValueError):
            return number(text)
    return None if text.lower() == "none" else text
