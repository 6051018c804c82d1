"""What the first cells of a column look like: tags, ids, sentences or lemmas."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from hmm_pos.corpus.tagsets import UPOS_TAGS

NEARLY_ALL = 0.9  # a share of the cells that allows for typing errors
MOST = 0.7  # a share that also allows for what a corpus adds, such as tags of its own
_PROSE_SHARE = 0.25  # many texts are too short to match `_SENTENCE`, but hardly any token does
_SPACED_SHARE = 0.6  # even in Vietnamese, fewer words than this hold a space

_ENTITY = re.compile(r"O|[BIESLU][-_].+|[BI]")
_PENN = re.compile(
    r"NNP?S?|VB[DGNPZ]?|(JJ|RB)[RS]?|PRP\$?|W(DT|P\$?|RB)|P?DT|IN|CC|CD|MD|TO|RP|POS|UH|EX|FW"
)
_ID = re.compile(r"([a-z_]{1,8}|[A-Za-z]_?|Sent\w*?)?\d+([-._:]\d+)*")
_SENTENCE = re.compile(r" \S+ \S+ | [^\W\d]{3,}[.!?]$|\w{3}[!?]$|\w{4}[。！？]")
PROBABILITY = re.compile(r"[01]\.\d{4}")  # as `--confidence` writes it
RANGE = re.compile(r"\d+[-.]\d+")  # the ID of a multiword token or of an empty node

Cells = Sequence[str]


def share(cells: Cells, test: Callable[[str], object]) -> float:
    return sum(bool(test(cell)) for cell in cells) / len(cells) if cells else 0.0


def are_entities(cells: Cells) -> bool:
    """Labels of named entities or chunks, such as B-PER and O."""
    return share(cells, _ENTITY.fullmatch) == 1


def are_known_tags(cells: Cells) -> bool:
    """Penn or universal tags."""
    names = [cell for cell in cells if cell[:1].isalpha()]
    return share(names, lambda cell: cell in UPOS_TAGS or _PENN.fullmatch(cell)) > MOST


def are_capitals(cells: Cells) -> bool:
    names = [cell for cell in cells if cell[:1].isalpha()]
    return share(names, lambda cell: cell[:2].isupper()) > NEARLY_ALL


def are_filler(cells: Cells) -> bool:
    """Nothing, R's NA, or the same mark in every row, as in "kettle : NN"."""
    return len(set(cells)) <= 1 and all(c == "NA" or not c[:1].isalnum() for c in cells)


def are_ids(cells: Cells) -> bool:
    return share(cells, _ID.fullmatch) == 1


def are_runs(cells: Cells) -> bool:
    """Cells that mostly repeat the one above, as a sentence's or a document's name does."""
    return len(cells) > 2 and 2 * sum(a == b for a, b in pairwise(cells)) >= len(cells) - 1


def are_counting(cells: Cells) -> bool:
    """1, 2, 3 and so on, which may start again."""
    numbers = [int(cell) for cell in cells if re.fullmatch(r"\d{1,18}", cell)]
    steps = [b == a + 1 or b <= min(a, 1) for a, b in pairwise(numbers)]
    return bool(numbers) and sum(steps) >= NEARLY_ALL * len(steps) and not are_runs(cells)


def are_prose(cells: Cells) -> bool:
    """Sentences, and not tokens of which some have a space."""
    spaced = len(cells) > 1 and share(cells, lambda cell: " " in cell) > _SPACED_SHARE
    return spaced or share(cells, _SENTENCE.search) > _PROSE_SHARE


def are_lemmas(cells: Cells, words: Cells) -> bool:
    """Cells that mostly start with their word's first letter, and of which one is its stem."""
    if "<unknown>" in cells:  # TreeTagger's lemma for a word that it does not know
        return True
    pairs = [
        (word.lower(), cell.lower())
        for word, cell in zip(words, cells, strict=True)
        if word[:1].isalpha() and cell != "_"
    ]
    alike = sum(word[:1] == cell[:1] for word, cell in pairs)
    has_stem = any(word.startswith(cell) for word, cell in pairs if cell)
    return has_stem and 2 * alike > len(pairs) and (not are_capitals(cells) or are_capitals(words))
