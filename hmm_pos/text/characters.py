"""What splitting needs to know of one character: its kind, and its plain spelling."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

# Unicode's Sentence_Terminal is not in `unicodedata`, but the names of such marks give them away.
_TERMINAL_NAMES = ("FULL STOP", "QUESTION MARK", "EXCLAMATION MARK", "DANDA", "INTERROBANG")
_KINDS = {
    character: kind
    for kind, characters in {
        "PERIOD": ".",
        "TERMINAL": "!?",
        "STOP": "။។៕།᱾᱿꯫．",
        "ELLIPSIS": "…‥",
        "COMMA": ",;:，、；：،؛\N{GREEK QUESTION MARK}",
        "HYPHEN": "-‐‑－־",
        "APOSTROPHE": "'’ʼ´＇",
        "QUOTE": '"“”„‟«»‹›‘‚`＂',
        "OPENER": "¿¡",
        "BULLET": "•‣⁃◦▪▫●○■□►▸",
        "KATAKANA": "ーｰ",
        "IDEOGRAPH": "々〇",
        "JOINER": "\N{ZERO WIDTH JOINER}",
        "BREAK": "\N{ZERO WIDTH SPACE}",
        "MARK": "՛՜՞׳״ﾞﾟ",  # Armenian and Hebrew write these inside words
        "EMOJI": "‼⁉",
    }.items()
    for character in characters
}
_RANGES = (
    (0x1160, 0x11FF, "MARK"),  # the vowels and finals of a decomposed Hangul syllable
    (0xFE00, 0xFE0F, "INVISIBLE"),
    (0xE0100, 0xE01EF, "INVISIBLE"),
    (0x1F1E6, 0x1F1FF, "FLAG"),
    (0x1F3FB, 0x1F3FF, "MARK"),  # skin tones
    (0x1F000, 0x1FAFF, "EMOJI"),
    (0x2600, 0x2767, "EMOJI"),
    (0x2794, 0x27BF, "EMOJI"),
    (0x2B00, 0x2B55, "EMOJI"),
    (0x231A, 0x231B, "EMOJI"),
    (0x23E9, 0x23FA, "EMOJI"),
    (0x2194, 0x2199, "EMOJI"),
)
_SCRIPTS = {
    "CJK": "IDEOGRAPH",
    "HIRAGANA": "HIRAGANA",
    "KATAKANA": "KATAKANA",
    **dict.fromkeys(("THAI", "LAO", "KHMER", "MYANMAR", "TIBETAN"), "UNSPACED"),
}
_CATEGORIES = {
    "Ll": "LOWER", "Lu": "UPPER", "Lt": "UPPER", "Nd": "DIGIT", "Nl": "LETTER", "No": "DIGIT",
    "Mn": "MARK", "Mc": "MARK", "Me": "MARK", "Cf": "INVISIBLE",
    "Pd": "DASH", "Ps": "OPENER", "Pe": "CLOSER", "Pi": "QUOTE", "Pf": "QUOTE", "Sc": "CURRENCY",
}  # fmt: skip
_PLAIN = {
    **dict.fromkeys("’‘‚ʼ´", "'"),
    **dict.fromkeys("“”„‟", '"'),
    **dict.fromkeys("‐‑", "-"),
    "İ": "i",
}


def kind_of(character: str) -> str:
    """The character's kind, as the name of a member of `hmm_pos.split.graphemes.Kind`."""
    if character.isspace():
        return "SPACE"
    if character in _KINDS:
        return _KINDS[character]
    for first, last, kind in _RANGES:
        if first <= ord(character) <= last:
            return kind
    category, name = unicodedata.category(character), unicodedata.name(character, "")
    if category in ("Lo", "Lm"):
        return _SCRIPTS.get(name.removeprefix("HALFWIDTH ").partition(" ")[0], "LETTER")
    if category == "Po" and any(part in name for part in _TERMINAL_NAMES):
        return "OPENER" if "INVERTED" in name else "STOP"
    return _CATEGORIES.get(category, "SYMBOL")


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
    parts = unicodedata.normalize("NFKD", _PLAIN.get(character, character))
    return "".join("0" if c.isdecimal() else _PLAIN.get(c, c) for c in parts.casefold())


def has_dotless_i(words: Sequence[str]) -> bool:
    """Whether the small I of these words' language is the dotless one, as in Turkish."""
    return sum("ı" in word for word in words) > 0.02 * len(words)
