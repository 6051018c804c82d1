"""The letters and marks that a corpus writes, and how it would spell a word that has others."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from string import digits

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.lazy import lazy
from hmm_pos._util.tables import Tables
from hmm_pos.text import typography
from hmm_pos.text.characters import kind_of, script_of
from hmm_pos.text.facts import facts

ALPHABET_END = 0x3000  # an alphabet leaves later characters alone: Chinese, Japanese and Korean

# Shares of the corpus's distinct words that have a character.
_STRAY_SHARE = 0.002  # below this, the character is no part of the corpus's spelling
_OCCASIONAL_SHARE = 0.1  # below this, the corpus writes a mark on some words only

_VARIANTS = facts("letter variants")
_ASCII_PUNCTUATION = "!\"'(),-.:;?[]{}"
_SIGNS = "#%&*/@\\_§¶‰٪"
_NUMBER = re.compile(r"[-+]?\d+([.,:/ ]\d+)*")
_ELONGATIONS = "\N{ARABIC TATWEEL}\N{NKO LAJANYALAN}"
_LENGTH_MARKS = "\N{COMBINING MACRON}\N{COMBINING BREVE}"
_VOWELS = "aeiouyæ\N{GREEK SMALL LETTER ALPHA}\N{GREEK SMALL LETTER IOTA}υ"
_OFTEN_KEPT_ON_CAPITALS = "\N{COMBINING DIAERESIS}\N{COMBINING CEDILLA}"


def alphabet_tables(words: Iterable[str]) -> Tables:
    """The characters of these plain spellings, in lower case, and the share of words with each.

    An accented letter also counts for its accent. Of ASCII, only the digits and punctuation that
    the corpus lacks are listed, with the share 0. The default words "0", "." and "," are no proof
    that it has any (see `hmm_pos.tag.emissions.from_word_list`).
    """
    distinct = {word.lower() for word in words}
    counts = Counter(c for word in distinct if not word.isascii() for c in set(word))
    for character, count in list(counts.items()):
        counts.update(dict.fromkeys(_decomposed(character)[1], count))
    marks = set("".join(filter(_is_punctuation, distinct)))
    lacked = set(_ASCII_PUNCTUATION) - (marks if marks - {".", ","} else set())
    if not any(map(str.isdecimal, distinct - {"0"})):
        lacked.update(digits)
    characters = sorted([*lacked, *(c for c in counts if 0x80 <= ord(c) < ALPHABET_END)])
    counts.subtract({c: counts[c] for c in lacked})
    return {
        "alphabet": np.array([ord(c) for c in characters], "u2"),
        "alphabet_shares": np.array([counts[c] / len(distinct) for c in characters], "f4"),
    }


class Alphabet:
    """Respells words as one corpus would, given its `alphabet_tables`.

    `unchanged` has 1 at each code point that the corpus writes and that is never respelt, so that
    compiled code can pass over most words without calling this class.
    """

    def __init__(self, tables: Tables) -> None:
        characters = map(chr, tables["alphabet"].tolist())
        shares = tables["alphabet_shares"].tolist()
        self._shares: dict[str, float] = dict(zip(characters, shares, strict=True))
        self._replace = lru_cache(ALPHABET_END)(self._replacements)

    @lazy
    def unchanged(self) -> Array:
        flags = (np.arange(ALPHABET_END) < 0x80).astype("u1")
        for small, share in self._shares.items():
            for character in small + small.upper():
                if ord(character) < ALPHABET_END:
                    is_kept = self._replace(character) == (character,) * 2
                    flags[ord(character)] = is_kept and share > 0
        return flags

    @lazy
    def _unchanged_letters(self) -> frozenset[str]:
        """The letters and marks of the corpus that no spelling changes or gives a class."""
        kept = map(chr, np.flatnonzero(self.unchanged).tolist())
        letters = (c for c in kept if unicodedata.category(c)[0] in "LM" and not c.isascii())
        return frozenset(c for c in letters if typography.plain(c) == c)

    @lazy
    def _scripts(self) -> frozenset[str]:
        written = (c for c, share in self._shares.items() if share >= _STRAY_SHARE)
        return frozenset(["Latin", *filter(None, map(script_of, written))])

    def respellings(self, word: str) -> tuple[str, str]:
        """The corpus's spelling of a plain word, and a barer spelling.

        The first has the corpus's letter variants, and no optional mark that the corpus does not
        write. It holds for any word. The second also lacks the marks that the corpus writes only
        at times, and the accent of any letter that it never writes. It holds only for a word
        that the corpus has, since a foreign name keeps its accents. A word in another script
        is left as it is, since its marks may be its vowels.
        """
        if word.isascii() or self._unchanged_letters.issuperset(word):
            return word, word
        if self._scripts.isdisjoint(map(script_of, word)) and any(map(script_of, word)):
            return word, word
        usual, bare = map("".join, zip(*map(self._replace, word), strict=True))
        return usual or word, bare or word

    def spellings(self, word: str) -> tuple[str, ...]:
        """The spellings to try for a word that the vocabulary lacks, the corpus's own first."""
        if self._unchanged_letters.issuperset(word) and typography.composed(word) == word:
            return (word,)
        plain, *stand_ins = typography.spellings(word)
        if not (plain.isascii() and all(map(self.unchanged.__getitem__, plain.encode()))):
            stand_ins += _default_words(plain)
        usual, bare = self.respellings(plain)
        return (plain, *stand_ins) if bare == plain else (usual, plain, bare, *stand_ins)

    def _replacements(self, character: str) -> tuple[str, str]:
        """What stands for a character in each of the two `respellings`."""
        if not 0x80 <= ord(character) < ALPHABET_END:
            return character, character
        small = character.lower()[0]
        usual, bare = (
            character if new == small else new.upper() if character.isupper() else new
            for new in self._replace_small(small)
        )
        return usual, bare

    def _replace_small(self, character: str) -> tuple[str, str]:
        share = self._share(character)
        # A mark that composing has left apart from its letter is a vowel point or a stress mark.
        if unicodedata.combining(character) or character in _ELONGATIONS:
            return (
                character if share >= _STRAY_SHARE else "",
                character if share >= _OCCASIONAL_SHARE else "",
            )
        if share >= _STRAY_SHARE:
            return character, character
        variants = next((letters for letters in _VARIANTS if character in letters), character)
        commonest = max(variants, key=self._share)
        if self._share(commonest) >= _STRAY_SHARE:
            return commonest, commonest
        letter, accents = _decomposed(character)
        kept = [a for a in accents if a not in _LENGTH_MARKS or self._share(a) >= _STRAY_SHARE]
        usual = _composed(letter, kept) if letter in _VOWELS else character
        return usual, usual if share else letter

    def _share(self, character: str) -> float:
        return self._shares.get(character, 0.0)


def _default_words(word: str) -> list[str]:
    """What stands in for a number or for punctuation that has a character new to the corpus."""
    if _NUMBER.fullmatch(word):
        return ["0"]
    if _is_punctuation(word):
        return ["." if kind_of(word[-1]) in ("PERIOD", "TERMINAL", "STOP") else ","]
    return []


def _is_punctuation(word: str) -> bool:
    """Unicode also counts some signs as punctuation, such as % and §, and those are left out."""
    return bool(word) and all(unicodedata.category(c)[0] == "P" and c not in _SIGNS for c in word)


def unaccented_capitals(words: Iterable[str]) -> dict[str, dict[str, str]]:
    """The spellings that these words have in capitals that drop their accents.

    The result maps each spelling, such as "ECOLE" or "Ecole", to the words that it stands for,
    and each of those to its accented capitals. It leaves out a spelling that is one of the words
    in any casing, since the corpus then tells the two apart.
    """
    words = list(words)
    accented = [word for word in words if not word.isascii() and word.upper() != word.lower()]
    taken = {word.upper() for word in words} if accented else set()
    found: dict[str, dict[str, str]] = {}
    for word in accented:
        for capitals in word.upper(), word[0].upper() + word[1:]:
            for dropped in _without_accents(capitals):
                if dropped.upper() not in taken:
                    found.setdefault(dropped, {})[word] = capitals
    return found


def _without_accents(capitals: str) -> list[str]:
    """The other spellings of a word whose capitals lose all their marks, or only their accents."""
    capitals = unicodedata.normalize("NFC", capitals)
    spellings = (capitals.translate(table) for table in _capital_tables())
    return [spelling for spelling in dict.fromkeys(spellings) if spelling != capitals]


@cache
def _capital_tables() -> list[dict[int, str]]:
    """Only Latin and Greek capitals drop their marks. Cyrillic's short I, for one, never does."""
    capitals = {
        code: _decomposed(chr(code))
        for code in range(0x80, ALPHABET_END)
        if chr(code).isupper() and unicodedata.name(chr(code), "").startswith(("LATIN", "GREEK"))
    }
    return [
        {
            code: _composed(letter, [mark for mark in marks if mark in kept])
            for code, (letter, marks) in capitals.items()
        }
        for kept in ("", _OFTEN_KEPT_ON_CAPITALS)
    ]


def _decomposed(character: str) -> tuple[str, str]:
    """A letter without its accents, and the accents. Any other character has none."""
    parts = unicodedata.normalize("NFD", character)
    if character.isalpha() and all(map(unicodedata.combining, parts[1:])):
        return parts[0], parts[1:]
    return character, ""


def _composed(letter: str, accents: list[str]) -> str:
    return unicodedata.normalize("NFC", letter + "".join(accents))
