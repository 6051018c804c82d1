"""Choosing sentences by a hash of their words, so that every run chooses the same ones."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from hashlib import blake2b
from typing import Any

from hmm_pos._util.arguments import as_strings

_LEAST_TO_HOLD_OUT = 100  # sentences; a smaller corpus needs them all
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.08, 20_000  # of the words; words
_POOL = 4  # a sample is chosen from this many times as much text
_SEPARATOR = "\0"


def key_of(words: Iterable[str]) -> bytes:
    return blake2b(_SEPARATOR.join(words).encode("utf-8", "surrogatepass"), digest_size=16).digest()


def held_out(sentences: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The tagged sentences to train on, and those to score on. Equal sentences stay together."""
    if len(sentences) < _LEAST_TO_HOLD_OUT:
        return list(sentences), []
    keys = [key_of(token[0] for token in sentence) for sentence in sentences]
    sizes = Counter[bytes]()
    for key, sentence in zip(keys, sentences, strict=True):
        sizes[key] += len(sentence)
    room, chosen = min(_HELD_OUT_SHARE * sizes.total(), _MOST_HELD_OUT), set()
    for key in sorted(sizes):
        if 0 < sizes[key] <= room:
            chosen.add(key)
            room -= sizes[key]
    pairs = list(zip(keys, sentences, strict=True))
    return [s for key, s in pairs if key not in chosen], [s for key, s in pairs if key in chosen]


def sampled(
    sentences: Iterable[list[str]], most_words: int, known: Container[str]
) -> list[list[str]]:
    """Distinct sentences with at most so many words, chosen for their frequent new words.

    `known` has the words, in small letters, that are not new. Memory does not grow with the text.
    """
    pool = _random_sample(sentences, _POOL * most_words)
    small = [[word.lower() for word in words] for words in pool]
    counts = Counter(word for words in small for word in words if word not in known)
    taken = Counter[str]()

    def worth(i: int) -> float:
        """Each time that a word is taken, its next token is worth half as much."""
        return sum(
            math.log1p(counts[word]) / 2.0 ** min(taken[word], 50) for word in set(small[i])
        ) / len(small[i])

    chosen = []
    for i in greedy_order(len(pool), worth):
        if len(pool[i]) <= most_words:
            chosen.append(i)
            taken.update(small[i])
            most_words -= len(pool[i])
    return [pool[i] for i in sorted(chosen)]


def greedy_order(count: int, worth: Callable[[int], float]) -> Iterator[int]:
    """Yield the numbers below `count`, each time the one that is worth most; the lowest wins a tie.

    A number's worth may fall as others are taken, but not rise, so only the leader's is updated.
    """
    queue = sorted((-worth(i), i) for i in range(count))
    while queue:
        old, i = heapq.heappop(queue)
        if (new := -worth(i)) > old:
            heapq.heappush(queue, (new, i))
        else:
            yield i


def _random_sample(sentences: Iterable[list[str]], most_words: int) -> list[list[str]]:
    """The distinct sentences with the lowest keys, in the order of their keys."""
    kept: dict[int, list[str]] = {}
    heap: list[int] = []  # of negated keys, so that the highest comes first
    n_words = 0
    for words in filter(None, map(as_strings, sentences)):
        key = -int.from_bytes(key_of(words))
        if key in kept or (n_words >= most_words and key < heap[0]):
            continue
        kept[key], n_words = words, n_words + len(words)
        heapq.heappush(heap, key)
        while n_words - len(kept[heap[0]]) >= most_words:
            n_words -= len(kept.pop(heapq.heappop(heap)))
    return [kept[key] for key in sorted(kept, reverse=True)]
