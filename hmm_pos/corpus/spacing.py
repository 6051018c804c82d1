"""Counts how a corpus writes its words and ends its sentences.

A run is the text between two spaces. No count spans two sentences or names the words of two runs,
digits are all 0, and an address is replaced by a stand-in. There are three tallies:

- "runs": (before, after, token, ...). `before` is "" at the start of a sentence, and otherwise
  the class of the last character and a space; `after` likewise. A run of many tokens is counted a
  few at a time, and then `before` and `after` hold the two characters next to those tokens.
- "gaps": (state, previous, left, right, following), the shapes of two runs on each side of a
  space, with "" for those beyond the sentence. `state` describes the sentence so far.
- "multiwords": (previous, token, word, ...), where `previous` is the part of speech of the word
  before, or "" at the start of a sentence.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.states import parse_token
from hmm_pos.text.redaction import FILE, URL, address_class

MOST_TOKENS = 4  # the most tokens of a run that one count keeps side by side
_CONTEXT = 2  # characters that are kept on each side of those tokens
_MOST_MARKS = 3  # the most punctuation marks in a shape
# `describe_end` groups sentences by their length in runs. Each group starts at one of these.
_LENGTHS = (1, 2, 3, 4, 6, 11, 22)
_LENGTH_CLASS = [max(n for n in _LENGTHS if n <= max(i, 1)) for i in range(_LENGTHS[-1] + 1)]
_DIGIT = re.compile(r"\d")


class _Run(NamedTuple):
    tokens: tuple[str, ...]
    head: str  # the shape of the run's start
    tail: str  # the shape of the run's end
    toggles: int  # 1 for an odd number of quotes, 2 for brackets
    small: bool  # whether the run starts with a lower-case letter


def _is_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character) in ("Mn", "Mc")


def class_of(character: str) -> str:
    """The character that stands for this one's class: upper, lower, caseless, digit or mark."""
    if character.isalpha():
        return "A" if character.isupper() else "a" if character.islower() else "א"
    return "0" if character.isalnum() else "א" if _is_word(character) else "*"


def _shape(text: str, step: int) -> str:
    """The marks at one end of a run, and a short word in the casing of the one next to them."""
    text = text.replace("\N{VARIATION SELECTOR-16}", "")[::step]
    start = next((i for i, c in enumerate(text) if _is_word(c)), len(text))
    end = next((i for i in range(start, len(text)) if not _is_word(text[i])), len(text))
    word = text[start:end][::step]
    if word:
        capitals = len(word) > 1 and word[0].isupper() and word[-1].isupper()
        word = "XXX" if capitals else {"A": "Xxx", "a": "xxx"}.get(c := class_of(word[0]), 3 * c)
    marks = text[: min(start, _MOST_MARKS)][::step]
    return marks + word if step == 1 else word + marks


def head_shape(text: str) -> str:
    return _shape(text, 1) or "*"


def tail_shape(text: str) -> str:
    return _shape(text, -1) or "*"


def _address_in(tokens: Sequence[str]) -> str:
    """The class of an address that is one of these tokens, or that they spell together; or ""."""
    return next(filter(None, map(address_class, ("".join(tokens), *tokens))), "")


@lru_cache(1 << 16)
def _describe(tokens: tuple[str, ...]) -> _Run:
    if address := _address_in(tokens):
        words = [i for i, token in enumerate(tokens) if any(map(str.isalnum, token))] or [0]
        stand_in = FILE if address == FILE else URL
        tokens = (*tokens[: words[0]], stand_in, *tokens[words[-1] + 1 :])
    tokens = tuple(_DIGIT.sub("0", token) for token in tokens)
    text = "".join(tokens)
    quotes, brackets = sum(map(text.count, '"“”„‟«»')), sum(map(text.count, "()（）"))
    toggles = quotes % 2 + brackets % 2 * 2
    return _Run(tokens, head_shape(text), tail_shape(text), toggles, text[0].islower())


class SpacingCounter:
    def __init__(self) -> None:
        self.runs: Counter[tuple[str, str, tuple[str, ...]]] = Counter()
        self.gaps: Counter[tuple[tuple[int, int, bool], str, str, str, str]] = Counter()
        self.multiwords: Counter[tuple[str, ...]] = Counter()

    def add(self, sentence: Sentence, number: int) -> None:
        if sentence.spaces is None and not sentence.multiwords:
            return
        _check_multiwords(sentence, number)
        forms = [token[0] for token in sentence]
        opening = next((i for i, form in enumerate(forms) if any(map(str.isalnum, form))), 0)
        for start, end, form in sentence.multiwords:
            words = [form, *forms[start:end]]
            if not (address_class(form) or _address_in(words[1:])):
                state = parse_token(sentence[start - 1], number)[1]
                previous = "" if start <= opening else state.upos or state.tag
                self.multiwords[(previous, *(_DIGIT.sub("0", word) for word in words))] += 1
            forms[start:end] = [form] + [""] * (end - start - 1)
        if sentence.spaces is None:
            return
        runs: list[_Run] = []
        tokens: list[str] = []
        for form, space in zip(forms, [*sentence.spaces[:-1], True], strict=False):
            for i, part in enumerate(form.split()):
                if i:
                    runs.append(_describe(tuple(tokens)))
                    tokens = []
                tokens.append(part)
            if space and tokens:
                runs.append(_describe(tuple(tokens)))
                tokens = []
        if runs:
            self._add_runs(runs)

    def _add_runs(self, runs: list[_Run]) -> None:
        texts, heads, tails, toggles, smalls = zip(*runs, strict=True)
        self.runs.update(zip(("", *tails), (*heads[1:], ""), texts, strict=False))
        lengths = _LENGTH_CLASS[1:] + _LENGTH_CLASS[-1:] * len(runs)
        states = zip(
            lengths, accumulate(toggles, int.__xor__), accumulate(smalls, max), strict=False
        )
        heads = (*heads, "", "")
        self.gaps.update(zip(states, ("", *tails), tails, heads[1:], heads[2:], strict=False))
        self.gaps[(0, 0, False), "", "", heads[0], heads[1]] += 1

    def tallies(self) -> dict[str, Counter[tuple[str, ...]]]:
        runs: Counter[tuple[str, ...]] = Counter()
        for (tail, head, tokens), count in self.runs.items():
            first, last = tail and class_of(tail[-1]) + " ", head and " " + class_of(head[0])
            if len(tokens) <= MOST_TOKENS:
                runs[(first, last, *tokens)] += count
                continue
            # A long run is divided from its end, so that the last word keeps the marks after it.
            for end in range(len(tokens), 0, -MOST_TOKENS):
                start = max(0, end - MOST_TOKENS)
                before = "".join(tokens[max(0, start - _CONTEXT) : start])[-_CONTEXT:] or first
                after = "".join(tokens[end : end + _CONTEXT])[:_CONTEXT] or last
                runs[(before, after, *tokens[start:end])] += count
        gaps: Counter[tuple[str, ...]] = Counter()
        for ((length, toggles, small), *shapes), count in self.gaps.items():
            gaps[(f"{length} {toggles + 4 * small}", *shapes)] += count
        return {"runs": runs, "gaps": gaps, "multiwords": self.multiwords}


def _check_multiwords(sentence: Sentence, number: int) -> None:
    spaces, done = sentence.spaces, 0
    for start, end, form in sentence.multiwords:
        if not done <= start < end <= len(sentence) or (spaces and any(spaces[start : end - 1])):
            raise ValueError(
                f"the multiword tokens of sentence {number:,} do not fit its words, at {form!r}; "
                "change them too, or pass list(sentence) to train without them"
            )
        done = end
