"""The contact details that counting does not conceal by itself (see hmm_pos/text/redaction.py)."""

import hashlib
import re
import string
from itertools import groupby

from hmm_pos.text.redaction import HOST, LEAST_DIGITS, concealed

_HANDLE = re.compile(r"@\w|\w@")
_QUERY = re.compile(r"\w\?\w+[=&]|\w\.(com|org|net|edu|gov|uk|ca|au|de|fr|ru)\b|://", re.I)
_EXTENSION = re.compile(r"x?\d-\d{4}|x\d{4,}|\(?\d{3}[-./)]\d{3}-?", re.I)
_PIECE = re.compile(r"[\d\-./()+]+")
_CUT_NUMBER = re.compile(r"(?<!\d)\d{3}\D{1,3}\d{4}(?!\d)|\d{3}\D+\d{3}\D+\d{3}")


class Concealer:
    """Zeroes the digits of telephone numbers, and gives each handle an invented one."""

    def __init__(self) -> None:
        self._handles: dict[str, str] = {}

    def replace(self, words: list[str]) -> list[str]:
        replaced = []
        # Tokenisers cut telephone numbers up: look at each run of digits and marks as a whole.
        for numeric, group in groupby(words, lambda word: bool(_PIECE.fullmatch(word))):
            run = list(group)
            text = " ".join(run)
            if numeric and sum(map(str.isdigit, text)) >= LEAST_DIGITS and _CUT_NUMBER.search(text):
                replaced += map(_zeroed, run)
            else:
                replaced += map(self._word, run)
        return replaced

    def _word(self, word: str) -> str:
        if word.isalpha() or concealed(word) != word:
            return word
        if _HANDLE.search(word):
            return self._handles.setdefault(word, _invented(word, len(self._handles)))
        if _QUERY.search(word):
            return HOST
        return _zeroed(word) if _EXTENSION.fullmatch(word) else word


def _zeroed(word: str) -> str:
    return re.sub(r"\d", "0", word)


def _invented(handle: str, serial: int) -> str:
    """Of the same shape, for the guesser to learn from. Its letters follow the serial alone."""
    noise = iter(hashlib.shake_128(str(serial).encode()).digest(len(handle)))

    def other(match: re.Match[str]) -> str:
        letter = string.ascii_lowercase[next(noise) % 26]
        return "0" if match[0].isdigit() else letter.upper() if match[0].isupper() else letter

    return re.sub(r"[^\W_]", other, handle)
