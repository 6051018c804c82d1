"""The languages that can be loaded by name, and the treebanks of each."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from hmm_pos.data import rows_by_key, rows_of

SMALL = 15_000  # a language with fewer words to train on is marked as small
# A language tag or a locale, as in "pt-BR", "zh-Hant-TW" and "de_AT.UTF-8".
_TAG = r"([a-z]{2,3})( (latn|cyrl|hans|hant))?( [a-z]{2}| \d{3})?(\.utf ?8)?"


class TreebankListing(NamedTuple):
    """What the catalogue knows of a treebank before any download.

    `words` counts a main treebank's training split, and the whole of any other. `lacks` may have
    "lemmas", "features" and "splits". `later_name` is set if UD renamed it after our release.
    """

    name: str
    words: int
    licence: str
    genres: list[str]
    lacks: list[str]
    later_name: str


class Language(NamedTuple):
    """A language that `load` takes by its `code` or its `name`.

    Attributes:
        code: Its code, such as "de".
        name: Its English name.
        treebank: The name of its main treebank.
        size: The number of words in that treebank's training split.
        licence: That treebank's licence.
    """

    code: str
    name: str
    treebank: str
    size: int
    licence: str

    @property
    def treebanks(self) -> list[TreebankListing]:
        """The main treebank, and then the further ones."""
        return _listings(self.code)

    @property
    def genres(self) -> list[str]:
        return sorted({genre for listing in self.treebanks for genre in listing.genres})

    @property
    def scripts(self) -> list[str]:
        _, scripts, _, _ = rows_by_key("languages.tsv")[self.code][0]
        return scripts.split()

    @property
    def tag_set(self) -> str:
        """What a word's `tag` is: "UPOS", or the name of the main treebank's own tag set."""
        _, _, tag_set, _ = rows_by_key("languages.tsv")[self.code][0]
        return tag_set

    @property
    def is_small(self) -> bool:
        return sum(listing.words for listing in self.treebanks) < SMALL


def languages() -> list[Language]:
    """The languages that `load` takes by code or by name. Listing them downloads nothing.

    Returns:
        A record of each language.
    """
    return list(dict.fromkeys(_by_name().values()))


def language_named(name: str) -> Language | None:
    """The language with this code, language tag, English name or own name, in any case."""
    if not isinstance(name, str):
        raise TypeError(f"a language is named by a string, such as 'deu'; got {name!r}")
    tag = re.fullmatch(_TAG, folded := _folded(name))
    return _by_name().get(folded) or _by_name().get(tag[1] if tag else "")


def hint_for(name: str) -> str:
    """What to tell someone who has mistyped a language."""
    from difflib import get_close_matches

    if name.startswith("UD_") or any(name == row[1] for row in rows_of("treebanks.tsv")):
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
    """A name in small letters, without accents, and with spaces between its parts."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("_", " ").replace("-", " "))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _listings(code: str) -> list[TreebankListing]:
    return [
        TreebankListing(name, int(words), licence, genres.split(), lacks.split(), later_name)
        for name, words, licence, genres, lacks, later_name in rows_by_key("treebanks.tsv")[code]
    ]


@cache
def _by_name() -> dict[str, Language]:
    found: dict[str, Language] = {}
    for code, name, _, _, others in rows_of("languages.tsv"):
        main = _listings(code)[0]
        language = Language(code, name, main.name, main.words, main.licence)
        found |= dict.fromkeys(map(_folded, [code, name, *others.split(",")]), language)
    return found
