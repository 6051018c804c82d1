"""Replacing e-mail addresses, URLs and phone numbers with invented ones of the same shape."""

import hashlib
import re
import string

# Parts that identify nobody, and that the guesser needs to see.
_GENERIC = re.compile(
    r"(https?|ftp|www|mailto|com|org|net|edu|gov|html?|php|aspx?|pdf|co|uk)", re.I
)
_DOMAINS = "com|org|net|edu|gov|mil|info|biz|int|uk|ca|au|de|fr|ru|cn|nl|nz|za|ie|tv|ly|fm|gl|hk|jp"
_ADDRESS = re.compile(
    rf"\w@|@\w|://|\w\?\w+[=&]|^www\.|^mailto:|\w\.({_DOMAINS})\b|\w\.[a-z]{{2,4}}/\w|^\d+(\.\d+){{3}}",
    re.I,
)
# A whole number, or a piece of one that was cut at a space or a bracket.
_PHONE = re.compile(
    r"(?<![\d.,])\d{3}[-./ )]{1,2}\d{4}(?!\d)|\d{3}[-./]\d{3}|\d{7}|^x?\d-\d{4}$|^x\d{4,}$"
)
_PHONE_PIECE = re.compile(r"[\d\-./()+]+")
_LEAST_PHONE_DIGITS = 7


def is_contact(word: str) -> bool:
    return bool(_ADDRESS.search(word) or _PHONE.search(word))


class Inventor:
    """Gives each real string one invented string, which no other gets and no source has."""

    def __init__(self, real_words: set[str]) -> None:
        self._taken = set(real_words)
        self._invented: dict[str, str] = {}

    def replace(self, words: list[str]) -> list[str]:
        private = [is_contact(word) for word in words]
        # Tokenisers cut phone numbers up: look at each run of digits and separators as a whole.
        start = 0
        for end in range(len(words) + 1):
            if end == len(words) or not _PHONE_PIECE.fullmatch(words[end]):
                run = words[start:end]
                digits = sum(char.isdigit() for char in "".join(run))
                if digits >= _LEAST_PHONE_DIGITS and re.search(
                    r"(?<!\d)\d{3}\D{1,3}\d{4}(?!\d)|\d{3}\D+\d{3}\D+\d{3}", " ".join(run)
                ):
                    private[start:end] = [len(word) > 2 for word in run]
                start = end + 1
        return [
            self._invent(word) if hide else word for word, hide in zip(words, private, strict=True)
        ]

    def _invent(self, word: str) -> str:
        if word not in self._invented:
            # Seeded by a serial number, so the result says nothing about the original.
            candidates = (
                _scramble(word, f"{len(self._invented)}/{attempt}") for attempt in range(99)
            )
            self._invented[word] = next(
                (new for new in candidates if new not in self._taken), None
            ) or _scramble(word, "")
            self._taken.add(self._invented[word])
        return self._invented[word]


def _scramble(word: str, seed: str) -> str:
    noise = iter(hashlib.shake_128(seed.encode()).digest(len(word)))

    def scramble(match: re.Match[str]) -> str:
        if _GENERIC.fullmatch(match[0]):
            return match[0]
        letters = string.ascii_lowercase
        alphabets = (
            string.digits if c.isdigit() else letters.upper() if c.isupper() else letters
            for c in match[0]
        )
        return "".join(alphabet[next(noise) % len(alphabet)] for alphabet in alphabets)

    return re.sub(r"[^\W_]+", scramble, word)
