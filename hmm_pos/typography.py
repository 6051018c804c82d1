"""Other ways to write the same token, used for lookup only."""

import re
import unicodedata

_WHOLE_TOKENS = {
    "-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}",
    "“": "``", "„": "``", "”": "''", "‘": "`", "‚": "`",
}  # fmt: skip
_CHARACTERS = str.maketrans({
    "’": "'", "‘": "'", "ʼ": "'", "´": "'", "“": '"', "”": '"', "„": '"', "«": '"', "»": '"',
    "—": "--", "―": "--", "–": "-", "‐": "-", "‑": "-", "‒": "-", "−": "-", "…": "...",
    "\N{NO-BREAK SPACE}": " ", "\N{SOFT HYPHEN}": None, "\N{ZERO WIDTH SPACE}": None,
    "\N{ZERO WIDTH NO-BREAK SPACE}": None, "ﬁ": "fi", "ﬂ": "fl",
})  # fmt: skip
# What a corpus that lacks a spelling may have instead, best first.
_STAND_INS = {"``": ('"',), "''": ('"',), "`": ("'",), "--": ("-",), "-": ("--",)}
_EMOJI = re.compile("[\u2600-\u27bf\u2b50\U0001f000-\U0001faff]")
_EMOJI_STAND_INS = (":)", ":-)", "!")
_LONGEST_NORMALIZED = 1000  # normalising is quadratic in a run of combining marks


def plain(word: str) -> str:
    """One spelling for typographic variants. Opening and closing quotes stay apart."""
    whole = _WHOLE_TOKENS.get(word.upper() if len(word) == 5 else word)
    if whole is not None:
        return whole
    if len(word) <= _LONGEST_NORMALIZED:
        word = unicodedata.normalize("NFC", word)
    return word.translate(_CHARACTERS).replace("\\/", "/").replace("\\*", "*")


def stand_ins(spelling: str) -> tuple[str, ...]:
    return _STAND_INS.get(spelling, ())


def spellings(word: str) -> tuple[str, ...]:
    """The spellings to try for a word that the vocabulary lacks, the plain one first."""
    spelling = plain(word)
    return spelling, *(_EMOJI_STAND_INS if _EMOJI.match(spelling) else stand_ins(spelling))
