"""The languages that can be loaded by name, and the treebank of each."""

from functools import cache
from typing import NamedTuple

from hmm_pos.data import rows_of


class Language(NamedTuple):
    """`size` is the number of words in the treebank's training split."""

    code: str
    name: str
    treebank: str
    size: int
    licence: str


def languages() -> list[Language]:
    """What `load` takes by code or by name."""
    return list(dict.fromkeys(_by_name().values()))


def language_named(name: str) -> Language | None:
    """The language with this code of two or three letters, or this English name, in any case."""
    if not isinstance(name, str):
        raise TypeError(f"a language is named by a string, such as 'deu'; got {name!r}")
    return _by_name().get(_folded(name))


def hint_for(name: str) -> str:
    """What to tell someone who has mistyped a language, or written a locale such as "de_AT"."""
    from difflib import get_close_matches

    if name.startswith("UD_") or any(name == own.treebank for own in languages()):
        return f"for a treebank, write ud:{name.removeprefix('UD_')}"
    near = get_close_matches(folded := _folded(name), _by_name(), 1, 0.82)
    if meant := language_named(folded.partition(" ")[0]) or language_named("".join(near)):
        return f"for {meant.name}, write {meant.code}"
    return "`hmm-pos languages` lists the languages"


def licence_terms(licence: str) -> str:
    """A licence's name, and in plain words whether it rules out commercial use."""
    return f"{licence}, which forbids commercial use" if is_non_commercial(licence) else licence


def is_non_commercial(licence: str) -> bool:
    return "-NC" in licence


def _folded(name: str) -> str:
    return name.casefold().replace("_", " ").replace("-", " ")


@cache
def _by_name() -> dict[str, Language]:
    found: dict[str, Language] = {}
    for code, name, treebank, size, licence, others in rows_of("languages.tsv"):
        language = Language(code, name, treebank, int(size), licence)
        found |= dict.fromkeys(map(_folded, [code, name, *others.split(",")]), language)
    return found
