"""Cross-validation."""

from collections.abc import Iterator
from typing import Any

from hmm_pos.corpus.counts import Counts, TaggedSentences
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.evaluation.tags import Evaluation, compare, parsed
from hmm_pos.tagger import Tagger
from hmm_pos.training import train


def cross_validate(sentences: TaggedSentences, folds: int = 10, **options: Any) -> list[Evaluation]:
    """Test on each of `folds` consecutive parts, training on the others.

    Parts are consecutive so that a document's words seldom fall on both sides.

    Args:
        sentences: Tagged sentences.
        folds: The number of parts, from 2 to the number of sentences.
        **options: As for `train`.

    Returns:
        The scores of each part. `sum` gives those of the whole.
    """
    return [compare(tagger, part) for tagger, part in trained_folds(sentences, folds, options)]


def trained_folds(
    sentences: TaggedSentences, folds: int, options: dict[str, Any]
) -> Iterator[tuple[Tagger, list[Sentence]]]:
    """For each consecutive part of the sentences: a tagger trained on the others, and the part."""
    data = list(parsed(sentences))
    if not isinstance(folds, int) or not 2 <= folds <= len(data):
        raise ValueError(
            f"folds must be from 2 to the number of sentences ({len(data):,}); got {folds!r}"
        )
    parts = [data[len(data) * i // folds : len(data) * (i + 1) // folds] for i in range(folds)]
    counts = [Counts(part) for part in parts]
    for i, part in enumerate(parts):
        yield train(sum(counts[:i] + counts[i + 1 :], Counts()), **options), part
