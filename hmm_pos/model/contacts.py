"""The words that a model never stores as written: addresses and long numbers."""

import re

EMAIL, URL, HOST = "name@example.com", "http://example.com/", "example.com"
LEAST_DIGITS = 7  # the shortest whole telephone numbers
_LONGEST = 4096  # of a longer word, only so much is searched for an address

_DOMAINS = "com|org|net|edu|gov|mil|info|biz|int|io|eu|(?:co|ac|org|gov|com|net|edu)\\.[a-z]{2}"
_COUNTRY = "(?!py|js|md|gz|sh|rb)[a-z]{2}"  # those are mostly files
_EMAIL = re.compile(r"\w@[^\W_][\w-]*(?:\.\w|$)|^mailto:", re.IGNORECASE)
_URL = re.compile(r"://\w|^www\d?\.\w|\w\w\.[a-z]{2,12}(?::\d+)?/[\w~?#]", re.IGNORECASE)
_HOST = re.compile(rf"\w\.(?:{_DOMAINS})/?$|\w{{3}}\.{_COUNTRY}/?$", re.IGNORECASE)
_SUSPECT = re.compile(r"[@:.\d]")
_DIGIT = re.compile(r"\d")


def concealed(word: str) -> str:
    """The word under which this one is counted and looked up: itself, or its class.

    A long number keeps its shape, with every digit as 0.
    """
    if len(word) < 5 or not _SUSPECT.search(word):
        return word
    head = word[:_LONGEST]
    # Without a dot, "word@word" may be a corpus's own mark-up, as CHILDES's "doggie@c" is.
    if (match := _EMAIL.search(head)) and ("." in head or len(match[0]) > 4) and "://" not in head:
        return EMAIL
    if _URL.search(head):
        return URL
    if _HOST.search(head):
        return HOST
    zeroed, digits = _DIGIT.subn("0", word)
    return zeroed if digits >= LEAST_DIGITS else word


def is_class(word: str) -> bool:
    """Whether a stored word stands for a class."""
    return word in (EMAIL, URL, HOST) or word.count("0") >= LEAST_DIGITS


def classes_of(word: str) -> tuple[str, ...]:
    """The classes to look a word up under, if it has one: its own, and then those most like it."""
    own = concealed(word)
    if own in (EMAIL, URL, HOST):
        return own, URL, EMAIL
    return () if own == word else (own,)
