"""Which sentences to correct next.

A word's doubt is 1 minus the probability of its tag. A sentence's worth is the doubt of its words,
divided by the number of tokens that the annotator has to read. A word counts for more if it is
common in the text, and for little once it is in a chosen sentence.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from hmm_pos._util.arguments import check_whole
from hmm_pos.corpus.sampling import greedy_order
from hmm_pos.corpus.states import Token
from hmm_pos.tagger import Tagger, engine_of
from hmm_pos.text.redaction import concealed
from hmm_pos.training import Untagged, as_texts, sentences_of

_OVERHEAD = 25  # what starting on a sentence costs, in tokens
_REPEATED = 0.1  # what is left of a word's worth each time that it is chosen
# The choice is made from a pool of the least sure sentences: this many, or this multiple of `n`.
_LEAST_POOL, _POOL_RATIO = 10_000, 10
_BATCH = 500


class Doubtful(NamedTuple):
    """A sentence that is worth correcting.

    Attributes:
        number: Its number in the text, from 1.
        tokens: The tagger's analysis of it.
    """

    number: int
    tokens: list[Token]


class _Candidate(NamedTuple):
    rank: float
    number: int
    words: tuple[str, ...]
    doubts: list[float]


def worth_correcting(tagger: Tagger, untagged: Untagged, n: int = 50) -> list[Doubtful]:
    """Choose the sentences whose correction would teach a tagger most.

    Args:
        tagger: The tagger to improve.
        untagged: As for `train`. It is read once, and memory grows only with its vocabulary.
        n: The most sentences to choose.

    Returns:
        Sentences that differ in their doubtful words, the least sure first.
    """
    check_whole("n", n, 1)
    pool: list[_Candidate] = []
    pooled: set[tuple[str, ...]] = set()
    doubt: Counter[str] = Counter()  # about each word, over the whole text
    for candidate in _candidates(tagger, sentences_of(as_texts(untagged), tagger)):
        for word, amount in zip(candidate.words, candidate.doubts, strict=True):
            doubt[_key(word)] += amount  # type: ignore[assignment]
        if candidate.words not in pooled:
            pooled.add(candidate.words)
            heapq.heappush(pool, candidate)
            if len(pool) > max(_LEAST_POOL, _POOL_RATIO * n):
                pooled.remove(heapq.heappop(pool).words)
    chosen = list(islice(_varied(pool, doubt), n))
    chosen.sort(key=lambda each: (-sum(each.doubts) / len(each.doubts), each.number))
    return [Doubtful(each.number, tagger.analyze(each.words)) for each in chosen]


def _key(word: str) -> str:
    return concealed(word).lower()


def _candidates(tagger: Tagger, sentences: Iterable[list[str]]) -> Iterator[_Candidate]:
    annotator = engine_of(tagger).annotator(["probability"])
    numbered = enumerate(filter(None, sentences), 1)
    while batch := list(islice(numbered, _BATCH)):
        tagged = annotator.sentences([words for _, words in batch])
        for (number, words), chances in zip(batch, tagged.lists("probability"), strict=True):
            doubts = [1 - chance for chance in chances]
            yield _Candidate(sum(doubts) / (len(words) + _OVERHEAD), number, tuple(words), doubts)


def _varied(pool: list[_Candidate], doubt: Counter[str]) -> Iterator[_Candidate]:
    """Yield the sentences greedily by worth."""
    pool = sorted(pool, key=lambda candidate: candidate.number)
    weights = {_key(word): 1 + math.log1p(doubt[_key(word)]) for c in pool for word in c.words}

    def worth(i: int) -> float:
        doubts = dict(sorted(zip(map(_key, pool[i].words), pool[i].doubts, strict=True)))
        total = sum(amount * weights[key] for key, amount in doubts.items())
        return total / (len(pool[i].words) + _OVERHEAD)

    for i in greedy_order(len(pool), worth):
        yield pool[i]
        for key in set(map(_key, pool[i].words)):
            weights[key] *= _REPEATED
