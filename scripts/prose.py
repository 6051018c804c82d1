"""Well-formed sentences from edited text, to teach where a sentence does not end.

EWT is web text, in which a sentence often ends with no mark. The other sources show that edited
prose does not. They do not say where their sentences end, so only what is beyond doubt is used.
"""

import random
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import accumulate

from hmm_pos.corpus.passages import Passage

# Each passage of these is one sentence, even if it has an abbreviation before a capital.
SINGLE_SENTENCES = ("homographs", "masc", "questions")
_SENTENCES_TOGETHER = 10
_ABBREVIATED_READINGS = 4  # of a sentence that ends in an abbreviation, each before another

_PLAIN_END = re.compile(r"(?<=\b[a-z]{3})(?<![ce]tc)[a-z]*[.?!][\"”’]? +(?=[\"“‘]?[A-Z])")
_POSSIBLE_END = re.compile(r"[.?!…][\"”’')\]]* +[\"“‘'(\[]*[^a-z\d]")
_ABBREVIATION = r"(?:(?:[A-Z]\.)+[A-Z]|[ap]\.m|Inc|Corp|Co|Ltd|Jr|Sr|St|Ave|Rd|Dr|etc)\."
_ENDS_ABBREVIATED = re.compile(rf" {_ABBREVIATION}$")
# Few sentences end in an abbreviation, so more are made by stopping at one that ends a phrase.
_LAST_IN_PHRASE = re.compile(
    rf"(?<=.{{20}} ){_ABBREVIATION}"
    r"(?=,| (?:after|and|as|at|because|before|but|for|from|in|on|to|when|where|with) )"
)
_TIME = re.compile(r"\d [ap]\.m\.(?=,| [a-z])")
_AFTER_TIME = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday EST GMT Eastern"
_QUOTABLE = re.compile(r"[A-Z][\w ,'’]{3,60}[?!]")
_SPEAKERS = "I I I Mother Ada Ben Clara David Emma Farid Grace Henry Ines Jack Kofi Lucy Oskar"
_SAYING = (
    "said asked cried shouted replied called whispered yelled demanded exclaimed answered added "
    "wondered muttered screamed snapped gasped says asks"
)
_DOING = (
    "stood up, shook the box, looked away, opened the door, ran outside, took a step back, "
    "was tired, had no idea, turned to the window, picked up the bag, sat down, "
    "pulled at the gate, knew the answer, put down the cup, walked on, "
    "could not move, dropped the key, pointed north"
)
_END = "\t"  # between two made sentences that must follow one another
_AFTER_SAYING = "", "", "", " again", " softly", " at last", ", turning round", " from the door"
_WELL_FORMED = re.compile(r"[\"“‘(]?[A-Z].* .*[^.][.?!][\"”’')]*")


def sentences_in(text: str, source: str) -> Iterator[str]:
    """The parts of a passage that are surely one whole sentence each, and some made from them."""
    ends = [match.end() for match in _PLAIN_END.finditer(text)]
    for start, end in zip([0, *ends], [*ends, len(text)], strict=True):
        sentence = re.sub(r" (?=[.?!]$)", "", " ".join(text[start:end].split()))
        is_one = source in SINGLE_SENTENCES and not ends
        if _WELL_FORMED.fullmatch(sentence) and (is_one or not _POSSIBLE_END.search(sentence)):
            yield sentence
            if abbreviation := _LAST_IN_PHRASE.search(sentence):
                yield sentence[: abbreviation.end()]
            if _QUOTABLE.fullmatch(sentence):
                yield from _quoted(sentence)
            if _TIME.search(sentence):  # as in "at 5 p.m. Monday", which is no end
                yield from (_TIME.sub(rf"\g<0> {name}", sentence) for name in _AFTER_TIME.split())


def _quoted(sentence: str) -> Iterator[str]:
    """At times, the sentence as a quotation: alone, with its speaker, or before a deed."""
    choose = random.Random(sentence).choice
    quotation = choose(['"{}"', "“{}”"]).format(sentence)
    speaker = choose(_SPEAKERS.split())
    reported = f"{quotation} {speaker} {choose(_SAYING.split())}{choose(_AFTER_SAYING)}."
    narrated = f"{quotation}{_END}{speaker} {choose(_DOING.split(', '))}."
    yield from choose([[quotation], [reported], [narrated], [], []])


def passages(sentences: Iterable[str]) -> Iterator[Passage]:
    """The sentences in an order that looks random, joined by spaces."""
    placed = sorted(
        (zlib.crc32(f"{reading}{text}".encode()), text)
        for text in set(sentences)
        for reading in range(_ABBREVIATED_READINGS if _ENDS_ABBREVIATED.search(text) else 1)
    )
    ordered = [text for _, text in placed]
    for first in range(0, len(ordered), _SENTENCES_TOGETHER):
        part = _END.join(ordered[first : first + _SENTENCES_TOGETHER]).split(_END)
        starts = [0, *accumulate(len(sentence) + 1 for sentence in part[:-1])]
        yield Passage(" ".join(part), starts)
