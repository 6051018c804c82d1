"""Showing users' text so that it stays text."""

import re
import unicodedata

# Control characters, those that reverse the direction of a line, and those that XML forbids.
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str, keep: str = "") -> str:
    """The text with its control characters, other than those in `keep`, written as escapes."""
    return _UNSAFE.sub(lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)


def shortened(text: str, length: int) -> str:
    return printable(text if len(text) <= length else text[: length - 1] + "…")


def width(text: str) -> int:
    """The number of terminal cells that printable text takes."""
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else not unicodedata.combining(char)
        for char in text
    )
