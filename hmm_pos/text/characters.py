"""What splitting needs to know of one character: its kind, and its plain spelling."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from hmm_pos.text.facts import facts

# Unicode's Sentence_Terminal is not in `unicodedata`, but the names of such marks give them away.
_TERMINAL_NAMES = ("FULL STOP", "QUESTION MARK", "EXCLAMATION MARK", "DANDA", "INTERROBANG")
_KINDS = facts("kind")
_KINDS_BY_SCRIPT = facts("kind by script")
_KINDS_BY_CATEGORY = facts("kind by category")
_FOLDED = facts("folded")


@lru_cache(1 << 12)
def kind_of(character: str) -> str:
    """The character's kind, as the name of a member of `hmm_pos.split.graphemes.Kind`."""
    if character.isspace():
        return "SPACE"
    if character in _KINDS:
        return _KINDS[character]
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category in ("Lo", "Lm"):
        return _KINDS_BY_SCRIPT.get(name.removeprefix("HALFWIDTH ").partition(" ")[0], "LETTER")
    if category == "Po" and any(part in name for part in _TERMINAL_NAMES):
        return "OPENER" if "INVERTED" in name else "STOP"
    return _KINDS_BY_CATEGORY.get(category, "SYMBOL")


@lru_cache(1 << 12)
def script_of(character: str) -> str:
    """The script of a letter, as its Unicode name begins: "Latin", "Cyrillic" and so on; or ""."""
    name = unicodedata.name(unicodedata.normalize("NFKC", character)[0], "")
    first = name.partition(" ")[0].partition("-")[0].title()
    return {"Cjk": "Han", "Ideographic": "Han"}.get(first, first) * character.isalpha()


def is_vowel_sign(character: str) -> bool:
    """Whether this is a mark that spells the vowel after a consonant, as in Tamil and Hindi."""
    return kind_of(character) == "MARK" and "VOWEL SIGN" in unicodedata.name(character, "")


def is_raised_digit(character: str) -> bool:
    return character.isdigit() and unicodedata.decomposition(character).startswith("<super>")


def folded(character: str) -> str:
    """The character decomposed and in lower case. A digit is "0", and an invisible one is ""."""
    if kind_of(character) in ("INVISIBLE", "JOINER", "BREAK"):
        return ""
    parts = unicodedata.normalize("NFKD", _FOLDED.get(character, character))
    return "".join("0" if c.isdecimal() else _FOLDED.get(c, c) for c in parts.casefold())


def has_dotless_i(words: Sequence[str]) -> bool:
    """Whether the small I of these words' language is the dotless one, as in Turkish."""
    return sum("ı" in word for word in words) > 0.02 * len(words)
