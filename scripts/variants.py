"""Ways of writing that the sources lack, made by rule from their tagged sentences."""

import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import takewhile

from conventions import Tokens

_IMPERATIVE = ("VB", "VERB", "Mood=Imp|VerbForm=Fin")
_OPENERS = [
    ("Please", "UH", "INTJ", ""),
    ("Just", "RB", "ADV", ""),
    ("Now", "RB", "ADV", "PronType=Dem"),
    ("Then", "RB", "ADV", "PronType=Dem"),
]
_PHRASE_ENDS = frozenset([".", ",", ":", "CC", "''", "-LRB-", "-RRB-"])
_FINITE = frozenset(["VBZ", "VBP", "VBD", "MD"])
_MOST_ORDERS = 12  # for each verb
_LONGEST_ORDER = 7
_CURRENCIES = "€€€£$¥"


def _draw(sentence: Tokens, choices: int) -> int:
    """A number below `choices` that looks random, and depends on the words alone."""
    return zlib.crc32(" ".join(token[0] for token in sentence).encode()) % choices


def imperatives(sentences: Iterable[Tokens]) -> Iterator[Tokens]:
    """Infinitive phrases as orders: "They will paint the fence" gives "Paint the fence."."""
    made: Counter[str] = Counter()
    for sentence in sentences:
        for i, (verb, *state) in enumerate(sentence):
            if state != ["VB", "VERB", "VerbForm=Inf"] or made[verb] >= _MOST_ORDERS:
                continue
            rest = list(takewhile(lambda token: token[1] not in _PHRASE_ENDS, sentence[i + 1 :]))
            if (
                verb.islower()
                and 0 < len(rest) < _LONGEST_ORDER
                and not any(t[1] in _FINITE for t in rest)
            ):
                made[verb] += 1
                draw = _draw(rest, 16)
                order = [(verb.capitalize(), *_IMPERATIVE)]
                if draw < len(_OPENERS):
                    order = [_OPENERS[draw], (verb, *_IMPERATIVE)]
                yield [*order, *rest, (".", ".", "PUNCT", "")][: None if draw % 3 else -1]


def with_whole_compounds(sentence: Tokens) -> Tokens:
    """Half of the sentences keep "well-known" as one token, as NLTK's tokenizer does."""
    if _draw(sentence, 2):
        return sentence
    groups: list[Tokens] = []
    for i, token in enumerate(sentence):
        around = sentence[max(i - 1, 0) : i + 2]
        if (
            token[:2] == ("-", "HYPH")
            and len(around) == 3
            and around[0][0].isalnum()
            and around[2][0].isalnum()
        ) or (groups and len(groups[-1]) % 2 == 0):
            groups[-1].append(token)
        else:
            groups.append([token])
    following = [group[0][1] for group in groups[1:]] + [""]
    return [_compound(parts, tag) for parts, tag in zip(groups, following, strict=True)]


def _compound(parts: Tokens, following: str) -> tuple[str, ...]:
    if len(parts) == 1:
        return parts[0]
    word, first, last = "".join(part[0] for part in parts), parts[0][1], parts[-1][1]
    modifies = following.startswith(("NN", "JJ"))
    if first == last in ("NNP", "CD") or (last.startswith("NN") and not modifies):
        return word, *parts[-1][1:]
    if not modifies and (last == "RP" or (first, last) == ("NN", "VBG")):
        return word, "NN", "NOUN", "Number=Sing"
    if not modifies and last in ("VB", "VBZ", "VBP", "VBD", "RB"):
        return word, *parts[-1][1:]
    return word, "JJ", "ADJ", "Degree=Pos"


def with_currency_last(sentence: Tokens) -> Tokens:
    """A quarter of the sentences write "$ 20" as much of Europe does, with various signs."""
    draw, result = _draw(sentence, 4 * len(_CURRENCIES)), list(sentence)
    for i in range(len(sentence) - 1) if draw < len(_CURRENCIES) else ():
        if result[i][1] == "$" and result[i + 1][1] == "CD":
            result[i : i + 2] = result[i + 1], (_CURRENCIES[draw], *result[i][1:])
    return result


def with_citation(sentence: Tokens) -> Tokens:
    """One sentence in 50 gets back a reference, as "[3]": the sources had them taken out."""
    draw = _draw(sentence, 50 * 24)
    if draw >= 24 or sentence[-1][1] != ".":
        return sentence
    number = str(draw // 2 + 1), "CD", "NUM", "NumForm=Digit|NumType=Card"
    citation = [("[", "-LRB-", "PUNCT", ""), number, ("]", "-RRB-", "PUNCT", "")]
    place = len(sentence) - draw % 2
    return [*sentence[:place], *citation, *sentence[place:]]
