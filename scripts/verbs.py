"""Orders and statements, made by rule from the sources' verb phrases.

"She watered the roses" gives "Water the roses." and "We water the roses." A verb's forms thus
share what follows them, and a word that is mostly a noun can still open a sentence as a verb.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from itertools import cycle, islice, takewhile

from conventions import Tokens
from variants import draw_for

_IMPERATIVE = ("VB", "VERB", "Mood=Imp|VerbForm=Fin")
_PRESENT = "Mood=Ind|Number={}|Person={}|Tense=Pres|VerbForm=Fin"
_SUBJECTS = [("I", "Sing", 1), ("We", "Plur", 1), ("You", "Sing", 2), ("They", "Plur", 3)]
_OPENERS = [
    ("Please", "UH", "INTJ", ""),
    ("Just", "RB", "ADV", ""),
    ("Now", "RB", "ADV", "PronType=Dem"),
    ("Then", "RB", "ADV", "PronType=Dem"),
]
_LINKS = [(",", ",", "PUNCT", ""), ("and", "CC", "CCONJ", "")]
_STOP = (".", ".", "PUNCT", "")
_PHRASE_ENDS = frozenset([".", ",", ":", "CC", "''", "-LRB-", "-RRB-"])
_FINITE = frozenset(["VBZ", "VBP", "VBD", "MD"])
_OBJECTS = frozenset(["DT", "PRP", "PRP$"])
_LONGEST = 6  # words after the verb
_MOST_PHRASES = 12  # for each verb
_LEAST_SHARE = 0.02  # of a word's tokens, for the orders that open with it
_LINKED = 4


def _phrases(
    sentences: list[Tokens], lemmas: Mapping[str, Mapping[str, str]]
) -> dict[str, list[Tokens]]:
    """By verb: what follows its infinitive, and the objects of its other active forms."""
    found = defaultdict(list)
    for sentence in sentences:
        for i, (word, tag, upos, feats, *_) in enumerate(sentence):
            if upos != "VERB" or not word.islower() or "Voice=Pass" in feats:
                continue
            verb = word if tag == "VB" else lemmas.get(word, {}).get(tag)
            rest = list(takewhile(lambda token: token[1] not in _PHRASE_ENDS, sentence[i + 1 :]))
            if (
                verb
                and 0 < len(rest) <= _LONGEST
                and (tag == "VB" or rest[0][1] in _OBJECTS)
                and _FINITE.isdisjoint(token[1] for token in rest)
            ):
                found[verb].append([token[:4] for token in rest])
    return {
        verb: sorted(own, key=lambda rest: draw_for(rest, 1 << 30)) for verb, own in found.items()
    }


def _ended(tokens: Tokens) -> Tokens:
    return [*tokens, _STOP] if draw_for(tokens, 3) else tokens


def rephrased(sentences: list[Tokens], lemmas: Mapping[str, Mapping[str, str]]) -> Iterator[Tokens]:
    """`lemmas` is {form: {tag: lemma}}."""
    totals = Counter(token[0] for sentence in sentences for token in sentence)
    opening = Counter(s[0][0].lower() for s in sentences if s[0][1] == "VB")
    last: Tokens = []
    for verb, phrases in sorted(_phrases(sentences, lemmas).items()):
        for rest in phrases[:_MOST_PHRASES]:
            draw, order = draw_for([(verb,), *rest], 16), [(verb, *_IMPERATIVE), *rest]
            if draw < len(_OPENERS):
                yield _ended([_OPENERS[draw], *order])
            elif draw < len(_OPENERS) + _LINKED:
                yield _ended([*last, _LINKS[draw % 2], *order])
            else:
                last = [(verb.capitalize(), *_IMPERATIVE), *rest]
                opening[verb] += 1
                yield _ended(last)
            if draw % 2 or len(phrases) < 3:
                subject, number, person = _SUBJECTS[draw_for(order, len(_SUBJECTS))]
                feats = f"Case=Nom|Number={number}|Person={person}|PronType=Prs"
                present = verb, "VBP", "VERB", _PRESENT.format(number, person)
                yield _ended(
                    [
                        (subject, "PRP", "PRON", feats.replace("Number=Sing|Person=2", "Person=2")),
                        present,
                        *rest,
                    ]
                )
        objects = [rest for rest in phrases if rest[0][1] in _OBJECTS]
        lacking = min(round(_LEAST_SHARE * totals[verb]), 10 * len(objects)) - opening[verb]
        for rest in islice(cycle(objects), max(lacking, 0)):
            yield _ended([(verb.capitalize(), *_IMPERATIVE), *rest])
