"""Checking the tagger and the gold sentences, for `evaluate` and `evaluate_raw` alike."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from hmm_pos._util.arguments import as_sentences
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.corpus.states import lemma_of, parse_token
from hmm_pos.tagger import Tagger

_LEAST_MISMATCHES = 20  # fewer mismatched tokens are no proof of a different tag set
NO_GOLD = "no gold sentences to evaluate on; check that the data is not empty"


def as_tagger(tagger: Any) -> Tagger:
    tagger = getattr(tagger, "model", tagger)  # the NLTK wrapper keeps its tagger in `model`
    if not isinstance(tagger, Tagger):
        raise TypeError("evaluate takes a tagger from hmm_pos.train or hmm_pos.load, then the gold")
    return tagger


def parsed(sentences: Iterable[Any]) -> Iterator[Sentence]:
    """The sentences that are not empty, as (word, tag, upos, feats, lemma), with their spacing."""
    for number, given in enumerate(as_sentences(sentences), 1):
        tokens: list[Any] = [given] if isinstance(given, str) else list(given)
        pairs = [parse_token(token, number) for token in tokens]
        sentence = given if isinstance(given, Sentence) else Sentence(tokens)
        sentence.check_lengths(number)
        lemmas = sentence.lemmas or map(lemma_of, tokens)
        whole = [(word, *state, lemma) for (word, state), lemma in zip(pairs, lemmas, strict=True)]
        if whole:
            yield replace(sentence, tokens=whole, lemmas=None, tags_are_xpos=False)


def check_tag_sets(confusion: Counter[tuple[str, str]]) -> None:
    """Refuse (gold, predicted) pairs that mostly come from two tag sets."""
    expected, found = ({pair[side] for pair in confusion} for side in (0, 1))
    apart = sum(n for (a, b), n in confusion.items() if a not in found and b not in expected)
    if apart > max(confusion.total() / 2, _LEAST_MISMATCHES):
        a, b = min((p for p in confusion if p[0] != p[1]), key=lambda p: (-confusion[p], p))
        raise ValueError(
            f"the gold tags, such as {a!r}, are from another tag set than the tagger's, such as "
            f"{b!r}; choose another model, column or tagset"
        )
