"""The arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer

from hmm_pos.catalogue import treebanks
from hmm_pos.catalogue.languages import language_named
from hmm_pos.formats import detect

from ..sources import Reading
from .console import say

Sources = Annotated[
    list[str],
    typer.Argument(metavar="SOURCE...", help="Files, folders, de, ud:German-GSD or nltk:brown."),
]
MODEL_HELP = "A model file, a language (de, German) or ud:German-GSD. By default, English."
Model = Annotated[str | None, typer.Option("--model", "-m", metavar="MODEL", help=MODEL_HELP)]
_ENCODING_HELP = "The input's encoding. By default, what it declares, or UTF-8."
Encoding = Annotated[str | None, typer.Option(help=_ENCODING_HELP)]
WordColumn = Annotated[
    str | None, typer.Option(help="The words: a heading or number in a table, or a JSON field.")
]
Force = Annotated[bool, typer.Option("--force", help="Replace the output, whatever it holds.")]
Tagset = Annotated[
    str | None, typer.Option(metavar="upos|universal", help="Map the model's tags to this tag set.")
]
Lang = Annotated[
    str | None,
    typer.Option(metavar="CODE", help="Cut raw text into words with spaCy's tokenizer instead."),
]
NoRescore = Annotated[
    bool, typer.Option("--no-rescore", help="Do not reconsider doubtful tags and sentence ends.")
]
Inputs = Annotated[
    list[str] | None,
    typer.Argument(metavar="[PATH...]", help="Files or folders. By default, standard input."),
]
_OUTPUT_HELP = "A file, or a folder for an output for each input. By default, standard output."
Output = Annotated[str | None, typer.Option("--output", "-o", metavar="PATH", help=_OUTPUT_HELP)]
InputFormat = Annotated[
    str | None,
    typer.Option(
        metavar="FORMAT",
        help=f"One of {', '.join(detect.INPUT_FORMATS)}. "
        "By default, from the extension and the first lines, or else text.",
    ),
]
TextColumn = Annotated[
    str | None,
    typer.Option(help="The raw text of each record: a heading, number or field (meta.body)."),
]
IdColumn = Annotated[str | None, typer.Option(help="The id of each record.")]
Select = Annotated[
    str | None,
    typer.Option(metavar="NAME,...", help="In HTML or XML, tag only these: main,article."),
]
Lines = Annotated[bool, typer.Option("--lines", help="Make each line of raw text one sentence.")]
Lexicon = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Lines of a word and the tags it may take.")
]
LexiconEncoding = Annotated[str, typer.Option(help="The lexicon's encoding.")]
_JOBS_HELP = "Threads to use. By default, one for each core, up to 8."
Jobs = Annotated[int | None, typer.Option("--jobs", "-j", min=1, max=256, help=_JOBS_HELP)]
KeepGoing = Annotated[
    bool, typer.Option("--keep-going", help="Name each bad file or record, and leave it out.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON instead of tables.")]

_READING: dict[str, str] = {
    "format": "conllu, columns, csv, slash, jsonl and so on. By default, as the file shows.",
    "column": "The tags: all, xpos, upos or upos+feats in CoNLL-U; a heading or number in a table.",
    "word_column": "The words: a heading or number in a table, or a JSON field.",
    "split": "The split of a treebank to read: train, dev, test or all.",
    "encoding": _ENCODING_HELP,
}
_METHOD = "Parameters follow colons, as in"
_TRAINING: dict[str, tuple[type, str]] = {
    "preset": (str, "default, textbook or tnt. Other options override it."),
    "order": (
        int,
        "1, 2 or 3. The default is 3, or 2 if a model of many states loses little by it.",
    ),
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
    "beam": (str, "The beam's width in natural logs, or none for exact decoding."),
    "max_candidates": (str, "The most states tried for a word, or none."),
    "candidate_ratio": (float, "Drop unseen candidates less likely than this times the best."),
    "known_smoothing": (float, "How freely a known word takes tags it was never seen with."),
    "transition_weight": (float, "The weight of the transition term."),
    "context_weight": (float, "The weight of the two context terms."),
    "temperature": (float, "Divides all scores. By default it suits the size of the corpus."),
    "end_transition": (bool, "Score the end of the sentence."),
    "capital_states": (bool, "Make capitalisation part of the state, as TnT does."),
    "agreement": (bool, "In a small corpus, learn from the parts of tags such as NOUN|Case=Nom."),
    "respell": (bool, "Look words up under typographic variants too."),
    "recase": (bool, "Ignore case in headings, capitals and all-lower-case sentences."),
    "rescore": (
        bool,
        "Reconsider doubtful tags and sentence ends, as learnt from real passages. On by default.",
    ),
    "strict": (bool, "An unsmoothed bigram HMM: unseen words and transitions are impossible."),
}


def with_reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the flags for reading corpora; the command gets them as `reading`."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: value for name in _READING if (value := arguments.pop(name)) is not None}
        # Downloads come first, so that their progress bars do not fight with the command's.
        lists = (value for value in arguments.values() if isinstance(value, list))
        for source in filter(treebanks.is_named, chain.from_iterable(lists)):
            treebanks.ensure_downloaded(source)
        command(**arguments, reading=Reading(**given, report=say))

    return _with_flags(wrapper, "reading", {name: (str, text) for name, text in _READING.items()})


def with_training_options(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command a flag for each training option; it gets the given ones as `options`."""

    @wraps(command)
    def wrapper(**arguments: Any) -> None:
        given = {name: value for name in _TRAINING if (value := arguments.pop(name)) is not None}
        for name in given.keys() & {"beam", "max_candidates"}:
            given[name] = _value(given[name])
        for name in given.keys() & {"smoothing", "unknown"}:
            given[name] = _method(given[name])
        command(**arguments, options=given)

    return _with_flags(wrapper, "options", _TRAINING)


def check_lang(lang: str | None, model: str | None) -> None:
    """Refuse to tag another language's words with the English model."""
    if model is None and lang is not None and lang not in ("en", "xx"):
        language = language_named(lang)
        fix = f"write -m {language.code} instead" if language else "give a --model too"
        raise ValueError(f"--lang chooses only a tokenizer, and the model would be English; {fix}")


def with_held_out(options: dict[str, Any], reading: Reading) -> dict[str, Any]:
    """The options for `hmm_pos.train`, once the source named by --held-out has been read."""
    options = dict(options)
    if "held_out" in options:
        sentences = replace(reading, split=None, purpose="dev").read([options.pop("held_out")])
        smoothing = options.get("smoothing", {"name": "interpolation"})
        options["smoothing"] = smoothing | {"held_out": list(sentences)}
    return options


def _with_flags(
    wrapper: Callable[..., None], gathered: str, flags: dict[str, tuple[type, str]]
) -> Callable[..., None]:
    """Show Typer these flags in place of the parameter that gathers them."""
    parameters = [p for p in inspect.signature(wrapper).parameters.values() if p.name != gathered]
    for name, (kind, text) in flags.items():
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
    """Parse none, a number or a list of numbers. Other text is left for the option to refuse."""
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
