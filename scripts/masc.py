"""MASC's text.

Its own tags and token boundaries follow other conventions than EWT's, so both are discarded,
and each sentence is put back together.
"""

import re

_JOINS_LEFT = re.compile(r"[.,;:!?%)\]}”’…]+|n['’]t|['’](s|re|ve|ll|d|m)|'", re.IGNORECASE)
_SPLIT_CLITIC = re.compile(r"(?<=\w)’ (s|t|re|ve|ll|d|m)\b", re.IGNORECASE)  # as in "won’ t"
_JOINS_RIGHT = frozenset("([{$#“‘")


def _as_text(words: list[str]) -> str:
    pieces: list[str] = []
    joined, quoted = True, False
    for word in words:
        closes = word == '"' and quoted
        pieces.append(word if joined or closes or _JOINS_LEFT.fullmatch(word) else " " + word)
        quoted ^= word == '"'
        joined = word in _JOINS_RIGHT or (word == '"' and quoted)
    return _SPLIT_CLITIC.sub(r"’\1", "".join(pieces))


def texts() -> list[str]:
    """Each distinct sentence, once."""
    from nltk.corpus import masc_tagged

    files = [name for name in masc_tagged.fileids() if "/wsj_" not in name]  # as in the Treebank
    found = {_as_text(" ".join(sentence).split()) for sentence in masc_tagged.sents(files)}
    return sorted(found - {""})
