"""Other ways to write the same token in any corpus, used for lookup only."""

import re
import unicodedata

from hmm_pos.text.facts import facts
from hmm_pos.text.redaction import classes_of

_WHOLE_TOKENS = facts("plain token")
_COMPATIBLE = {form: unicodedata.normalize("NFKC", form) for form in facts("compatibility form")}
_CHARACTERS = str.maketrans(facts("plain character") | _COMPATIBLE)
_STAND_INS = facts("stand-in")
_FACE = re.compile("[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]|[:;]-?[()DP]+$")  # emoji, emoticons
_FACE_STAND_INS = (":)", ":-)", "--", ",")  # a face, or else a mark that can stand anywhere
# A contraction left whole, in a corpus that splits them, is most like its first part.
_CONTRACTION = re.compile(
    r"(?i)([a-z]+?)(?:n't|'m|'re|'ve|'ll|'d)$|(it|he|she|that|there|here|what|who|let)'s$"
)
_LONGEST_NORMALIZED = 1000  # normalising is quadratic in a run of combining marks


def plain(word: str) -> str:
    """The spelling that a word's typographic variants share. Left and right quotes stay apart."""
    whole = _WHOLE_TOKENS.get(word.upper() if len(word) == 5 else word)
    if whole is not None:
        return whole
    return composed(word.translate(_CHARACTERS).replace("\\/", "/").replace("\\*", "*"))


def composed(word: str) -> str:
    """The word in Unicode's normal form C."""
    return unicodedata.normalize("NFC", word) if len(word) <= _LONGEST_NORMALIZED else word


def spellings(word: str) -> tuple[str, ...]:
    """The spellings to try for a word that the vocabulary lacks, the plain one first."""
    spelling = plain(word)
    if classes := classes_of(spelling):
        return spelling, *classes
    if _FACE.match(spelling):
        return spelling, *_FACE_STAND_INS
    if "'" in spelling[1:] and (match := _CONTRACTION.match(spelling)):
        return spelling, match[1] or match[2]
    return (spelling, _STAND_INS[spelling]) if spelling in _STAND_INS else (spelling,)


def as_written(word: str) -> tuple[str, ...]:
    """The spellings to try if `respell` is off: the word, and its classes if it is an address."""
    return word, *classes_of(word)
