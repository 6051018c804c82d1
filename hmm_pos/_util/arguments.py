"""Checks on what callers pass, and on the packages that they need."""

import math
from collections.abc import Iterable, Iterator, Mapping
from importlib import import_module
from reprlib import repr as brief
from typing import Any


def _in_order(items: object) -> bool:
    """False for things that iterate, but not as a sequence of tokens would."""
    iterable = isinstance(items, Iterable) or hasattr(items, "__getitem__")
    return iterable and not isinstance(items, str | bytes | Mapping | set | frozenset)


def as_words(words: Any) -> list[str]:
    if type(words) is not list and not _in_order(words):
        fix = "tokenise the text first" if isinstance(words, str) else "pass one sentence"
        raise TypeError(
            f"expected a list of strings, got {_describe(words)}; {fix}, as in ['a', 'cat']"
        )
    return list(words)


def as_strings(words: Any) -> list[str]:
    """Like `as_words`, but also checks each word, for callers that never hand them to a worker."""
    checked = as_words(words)
    for position, word in enumerate(checked):
        if not isinstance(word, str):
            raise not_a_word(word, position)
    return checked


def as_sentences(sentences: Any) -> Iterable[Any]:
    if not _in_order(sentences):
        raise not_sentences(sentences)
    checked: Iterable[Any] = sentences
    return checked


def not_sentences(value: object) -> TypeError:
    return TypeError(
        f"expected a list of sentences, each a list of tokens, got {_describe(value)}; "
        "wrap a single sentence in a list, or read a tagged file with hmm_pos.read_corpus(path)"
    )


def each_sentence(sentences: Any) -> Iterator[Any]:
    """Yield the sentences. A string among them is an error: the caller passed one sentence."""
    for sentence in as_sentences(sentences):
        if isinstance(sentence, str):
            raise not_sentences(sentence)
        yield sentence


def not_a_word(token: object, position: int) -> TypeError:
    fix = "pass a list of strings, as in ['a', 'cat']"
    if isinstance(token, list | tuple):
        fix += ", without tags; to tag several sentences, use tag_sents"
    elif hasattr(token, "text"):
        fix = "pass [token.text for token in doc]"
    return TypeError(f"token {position} is {_describe(token)}, not a string; {fix}")


def not_one_of(what: str, value: object, choices: Iterable[object]) -> ValueError:
    listed = [repr(choice) for choice in choices]
    more = f" and {len(listed) - 60} more" if len(listed) > 60 else ""
    return ValueError(f"unknown {what} {brief(value)}; choose from {', '.join(listed[:60])}{more}")


def _describe(value: object) -> str:
    if isinstance(value, str):
        return f"a string, {brief(value)}"
    return "None" if value is None else f"the {type(value).__name__} {brief(value)}"


def check_number(name: str, value: Any, low: float, high: float, whole: bool) -> None:
    numeric = hasattr(value, "__index__" if whole else "__float__") and not isinstance(value, bool)
    if not (numeric and low <= value <= high):
        bounds = f", at least {low:,}" if high == math.inf else f" from {low:,} to {high:,}"
        raise ValueError(f"{name} must be a {'whole ' * whole}number{bounds}; got {value!r}")


def check_whole(name: str, value: Any, low: int, high: float = math.inf) -> None:
    check_number(name, value, low, high, whole=True)


def is_int64(value: object) -> bool:
    """Whether a column of 64-bit integers can hold this value, such as a record's id."""
    return type(value) is int and abs(value) < 1 << 63


def require_package(package: str, purpose: str, extra: str = "") -> Any:
    """Import an optional package, or say how to install it, or the `extra` that has it."""
    try:
        return import_module(package)
    except ModuleNotFoundError as error:
        fix = f"install it with `python -m pip install {package}`"
        if extra:
            fix = f'install the `{extra}` extra: in the clone, `python -m pip install ".[{extra}]"`'
        raise ModuleNotFoundError(f"{purpose} needs {package}; {fix}", name=package) from error
