"""What a column holds, by its heading or by its first cells."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from hmm_pos.corpus.tagsets import UPOS_TAGS

# Headings, as `plain` spells them, in order of preference.
WORD = ("word", "words", "token", "tokens", "form", "wordform", "headword", "text")
TAG = ("tag", "tags", "xpos", "pos", "postag", "postags", "partofspeech", "upos", "label")
LEMMA = ("lemma", "lemmas")
TEXT = ("text", "sentence")
_UNITS = ("sentence", "sent", "doc", "document", "paragraph", "par", "utterance", "file")
GROUP = tuple(u + end for u in _UNITS for end in ("id", "", "no", "nr", "num", "number", "idx"))
POSITION = ("tokenid", "wordid", "tid", "id")
_OTHER = ("gloss", "translation", "note", "notes", "ner", "chunk", "index", "probability")
KNOWN = frozenset(TAG + LEMMA + GROUP + POSITION + _OTHER)

_ENTITY = re.compile(r"O|[BIESLU][-_].+|[BI]")
_PENN = re.compile(r"NNP?S?|VB[DGNPZ]?|(JJ|RB)[RS]?|PRP\$?|W(DT|P\$?|RB)|DT|IN|CC|CD|MD|TO|RP|POS")
_ID = re.compile(r"([a-z_]{1,8}|[A-Za-z]_?|Sent\w*?)?\d+([-._:]\d+)*")
_SENTENCE = re.compile(r" \S+ \S+ | [^\W\d]{3,}[.!?]$|\w{3}[!?]$|\w{4}[。！？]")
PROBABILITY = re.compile(r"[01]\.\d{4}")
RANGE = re.compile(r"\d+[-.]\d+")  # a multiword token's or an empty node's

Cells = Sequence[str]


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def find(header: Cells, headings: Iterable[str]) -> list[int]:
    """The columns that have these headings, in the order of the headings."""
    names = list(map(plain, header))
    return [i for heading in headings for i, name in enumerate(names) if name == heading]


def named(header: Cells, name: str) -> int | None:
    if name in header:
        return header.index(name)
    return next(iter(find(header, [plain(name)])), None)


def record_ids(header: Cells) -> list[int]:
    """The columns that may name a record: `id`, those such as `review_id`, or pandas' index."""
    others = [i for i, name in enumerate(header) if re.search(r"([\W_](?i:id)|I[dD])$", name)]
    index = [0] if header and header[0] in ("", "Unnamed: 0") else []
    return find(header, ["id", "docid", "uid", "uuid", "idx"])[:1] or others or index


def share(cells: Cells, test: Callable[[str], object]) -> float:
    return sum(bool(test(cell)) for cell in cells) / len(cells) if cells else 0.0


def are_entities(cells: Cells) -> bool:
    """Labels of named entities or chunks, such as B-PER and O."""
    return share(cells, _ENTITY.fullmatch) == 1


def are_known_tags(cells: Cells) -> bool:
    """Penn or universal tags."""
    names = [cell for cell in cells if cell[:1].isalpha()]
    return share(names, lambda cell: cell in UPOS_TAGS or _PENN.fullmatch(cell)) > 0.7


def are_capitals(cells: Cells) -> bool:
    return share([cell for cell in cells if cell[:1].isalpha()], lambda c: c[:2].isupper()) > 0.9


def are_filler(cells: Cells) -> bool:
    """Nothing, R's NA, or the same mark in every row, as in "kettle : NN"."""
    return len(set(cells)) <= 1 and all(c == "NA" or not c[:1].isalnum() for c in cells)


def are_ids(cells: Cells) -> bool:
    return share(cells, _ID.fullmatch) == 1


def are_runs(cells: Cells) -> bool:
    """The same value for row after row, as a sentence's or a document's name is."""
    return len(cells) > 2 and 2 * sum(a == b for a, b in pairwise(cells)) >= len(cells) - 1


def are_counting(cells: Cells) -> bool:
    """1, 2, 3 and so on, which may start again."""
    numbers = [int(cell) for cell in cells if cell.isdecimal() and len(cell) < 19]
    steps = [b == a + 1 or b <= min(a, 1) for a, b in pairwise(numbers)]
    return bool(numbers) and sum(steps) >= 0.9 * len(steps) and not are_runs(cells)


def are_prose(cells: Cells) -> bool:
    """Sentences, and not tokens of which some have a space."""
    long = share(cells, _SENTENCE.search)
    return long > 0.25 or (len(cells) > 1 and share(cells, lambda cell: " " in cell) > 0.6)


def are_utterances(cells: Cells, speakers: Cells) -> bool:
    """Phrases that vary more than the column before them does, as tags and glosses do not."""
    phrases = share(cells, lambda cell: " " in cell or cell[-1] in ".!?")
    return len(set(cells)) >= 1.5 * len(set(speakers)) and phrases > 0.3 and not are_capitals(cells)


def are_lemmas(cells: Cells, words: Cells) -> bool:
    if "<unknown>" in cells:  # TreeTagger's
        return True
    pairs = [
        (word.lower(), cell.lower())
        for word, cell in zip(words, cells, strict=True)
        if word[:1].isalpha() and cell != "_"
    ]
    alike = sum(word[:1] == cell[:1] for word, cell in pairs)
    stems = any(word.startswith(cell) for word, cell in pairs if cell)
    return stems and 2 * alike > len(pairs) and (not are_capitals(cells) or are_capitals(words))
