"""Matching the words of two analyses of one text, as the CoNLL 2018 shared task defined it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple


class PlacedWord(NamedTuple):
    """A word, with the span of its token."""

    start: int
    end: int
    in_multiword: bool
    form: str


def align(gold: Sequence[PlacedWord], found: Sequence[PlacedWord]) -> Iterator[tuple[int, int]]:
    """The positions of the words that match: by span or, around multiword tokens, by form."""
    i = j = 0
    while i < len(gold) and j < len(found):
        left, right = gold[i], found[j]
        if left.in_multiword or right.in_multiword:
            end = left.end if left.in_multiword else right.end
            if not left.in_multiword and left.start < right.start:
                i += 1
            elif not right.in_multiword and right.start < left.start:
                j += 1
            stops = _stretch(gold, found, i, j, end)
            for a, b in _common(_forms(gold[i : stops[0]]), _forms(found[j : stops[1]])):
                yield i + a, j + b
            i, j = stops
        elif left[:2] == right[:2]:
            yield i, j
            i, j = i + 1, j + 1
        elif left.start <= right.start:
            i += 1
        else:
            j += 1


def _stretch(
    gold: Sequence[PlacedWord], found: Sequence[PlacedWord], i: int, j: int, end: int
) -> tuple[int, int]:
    """Each side's first position after the text up to `end`, which multiword tokens extend."""

    def inside(words: Sequence[PlacedWord], at: int) -> bool:
        if at >= len(words):
            return False
        return words[at].start < end if words[at].in_multiword else words[at].end <= end

    while inside(gold, i) or inside(found, j):
        if j >= len(found) or (i < len(gold) and gold[i].start <= found[j].start):
            word, i = gold[i], i + 1
        else:
            word, j = found[j], j + 1
        if word.in_multiword:
            end = max(end, word.end)
    return i, j


def _forms(words: Sequence[PlacedWord]) -> list[str]:
    return [(w.form if w.in_multiword else "".join(w.form.split())).lower() for w in words]


def _common(left: list[str], right: list[str]) -> Iterator[tuple[int, int]]:
    """The positions of a longest common subsequence."""
    best = [[0] * (len(right) + 1) for _ in range(len(left) + 1)]
    for i in reversed(range(len(left))):
        for j in reversed(range(len(right))):
            same = left[i] == right[j]
            best[i][j] = best[i + 1][j + 1] + 1 if same else max(best[i + 1][j], best[i][j + 1])
    i = j = 0
    while i < len(left) and j < len(right):
        if left[i] == right[j]:
            yield i, j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1
