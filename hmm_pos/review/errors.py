"""Finding a corpus's likely errors: tags that a model of the rest of the corpus rejects."""

import heapq
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from hmm_pos._util.arguments import as_sentences, check_whole
from hmm_pos.corpus.counts import Counts, TaggedSentences
from hmm_pos.corpus.sentence import place_of
from hmm_pos.corpus.typos import warn_of_typos
from hmm_pos.evaluation.folds import trained_folds

_CONTEXT = 4  # words on each side
# Added to the probability of the corpus's tag, which is 0 if the model never tried that tag.
# It is first divided by the word's frequency, because the model knows little of a rare word.
_LEAST_CHANCE = 0.05


class Suspect(NamedTuple):
    """A tag that is likely to be wrong.

    Attributes:
        file: Where the word was read, or "" if the sentence did not come from `read_corpus`.
        line: Its line in that file, or None.
        sentence: The sentence's position in the corpus, from 0.
        position: The word's position in the sentence, from 0.
        word: The word.
        tag: Its tag in the corpus.
        suggestion: The tag that the model prefers.
        probability: The probability of the suggestion.
        context: The word in brackets, between its neighbours.
    """

    file: str
    line: int | None
    sentence: int
    position: int
    word: str
    tag: str
    suggestion: str
    probability: float
    context: str


def likely_errors(
    sentences: TaggedSentences, n: int = 50, folds: int = 10, **options: Any
) -> list[Suspect]:
    """Find the tags of a corpus that a model of its other sentences most firmly rejects.

    Args:
        sentences: Tagged sentences, at least two.
        n: The most tags to list.
        folds: The number of parts, each of which is checked by a model of the others.
        **options: As for `train`.

    Returns:
        The likely errors, the likeliest first.
    """
    check_whole("n", n, 1)
    corpus = [s if isinstance(s, list | str) else list(s) for s in as_sentences(sentences)]
    counts = Counts(corpus, sample=False)  # refuses what is not a corpus
    warn_of_typos(counts, counts.first_seen)
    if counts.n_sentences < 2:
        raise ValueError("each sentence is checked against the others, so give at least two")
    ranked = heapq.nsmallest(n, _suspects(corpus, min(folds, counts.n_sentences), options))
    return [suspect for _, suspect in ranked]


def _suspects(
    corpus: list[Any], folds: int, options: dict[str, Any]
) -> Iterator[tuple[tuple[float, int, int], Suspect]]:
    # Sentences are dealt out in turn, so that the rest of a document can vouch for its words.
    numbers = [number for number, sentence in enumerate(corpus) if sentence]
    dealt = [number for fold in range(folds) for number in numbers[fold::folds]]
    bare = ([token[:4] for token in corpus[number]] for number in dealt)  # without lemmas
    order = iter(dealt)
    seen = Counter(token[0].lower() for sentence in corpus for token in sentence)
    for tagger, part in trained_folds(bare, folds, options):
        for gold, number in zip(part, order, strict=False):
            words = [token[0] for token in gold]
            for i, token in enumerate(tagger.analyze(words)):
                best, chance = next(iter(token.alternatives.items()))
                gold_chance = token.alternatives.get(gold[i][1], 0.0)
                if chance > gold_chance:
                    odds = (gold_chance + _LEAST_CHANCE / seen[words[i].lower()]) / chance
                    place = *place_of(corpus[number], i), number, i
                    found = Suspect(*place, words[i], gold[i][1], best, chance, _context(words, i))
                    yield (odds, number, i), found


def _context(words: list[str], i: int) -> str:
    before, after = words[max(i - _CONTEXT, 0) : i], words[i + 1 : i + 1 + _CONTEXT]
    return " ".join([*before, f"[{words[i]}]", *after])
