"""Checking the tagger and the gold sentences, for `evaluate` and `evaluate_raw` alike."""

from collections import Counter
from collections.abc import Iterable, Iterator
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
        tokens = [given] if isinstance(given, str) else list(given)
        pairs = [parse_token(token, number) for token in tokens]
        carried = given if isinstance(given, Sentence) else Sentence()
        lemmas = carried.lemmas or list(map(lemma_of, tokens))
        for name, values in ("lemmas", lemmas), ("spaces", carried.spaces):
            if values is not None and len(values) != len(tokens):
                raise ValueError(
                    f"sentence {number:,} has {len(tokens)} tokens but {len(values)} {name}; "
                    "change them too, or pass list(sentence) to do without them"
                )
        if tokens:
            yield Sentence(
                [(word, *state, lemma) for (word, state), lemma in zip(pairs, lemmas, strict=True)],
                spaces=carried.spaces,
                multiwords=carried.multiwords,
                starts_paragraph=carried.starts_paragraph,
            )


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
