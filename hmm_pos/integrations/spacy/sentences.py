"""Where a doc's sentences are."""

import re

from spacy.attrs import SENT_START
from spacy.tokens import Doc

_FINAL = re.compile(r"(?!\.\.+$)[.!?。！？؟।]+")
_CLOSERS = frozenset(")]}”’»") | {"''"}
_STRAIGHT_QUOTES = ('"', "'")


def interrupts(word: str) -> bool:
    """Whether a word is whitespace, or may end a sentence."""
    return word.isspace() or _FINAL.fullmatch(word) is not None


def split(doc: Doc, words: list[str]) -> list[list[int]]:
    """The positions of each sentence's tokens, without whitespace.

    A doc with no boundaries of its own is split at final punctuation and at blank lines.
    """
    starts = doc.to_array(SENT_START).tolist()
    given = any(starts[1:])
    sentences: list[list[int]] = []
    ended = True
    after_final = False
    for i, word in enumerate(words):
        ended |= starts[i] == 1  # "no" is 2**64 - 1
        if word.isspace():
            ended |= not given and word.count("\n") > 1
            continue
        if not given:
            final = _FINAL.fullmatch(word) is not None
            if after_final and not final:
                closes = word in _CLOSERS or (
                    word in _STRAIGHT_QUOTES and not doc[i - 1].whitespace_
                )
                ended |= not closes
                final = closes
            after_final = final
        if ended:
            sentences.append([])
            ended = False
        sentences[-1].append(i)
    return sentences
