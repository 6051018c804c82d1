"""NLTK's own taggers, set up as their users would, for comparisons."""

import random
from collections import Counter
from collections.abc import Callable
from typing import Any

from nltk import tag
from nltk.probability import LidstoneProbDist

TrainingPairs = list[list[tuple[str, str]]]


def _default(sentences: TrainingPairs) -> Any:
    tags = Counter(label for sentence in sentences for _, label in sentence)
    return tag.DefaultTagger(tags.most_common(1)[0][0])


def unigram(sentences: TrainingPairs) -> Any:
    return tag.UnigramTagger(sentences, backoff=_default(sentences))


def backoff_chain(sentences: TrainingPairs) -> Any:
    tagger = tag.AffixTagger(sentences, backoff=_default(sentences))
    for order in 1, 2, 3:
        tagger = tag.NgramTagger(order, sentences, backoff=tagger)
    return tagger


def tnt(sentences: TrainingPairs) -> Any:
    tagger = tag.TnT(C=True)
    tagger.train(sentences)
    return tagger


def hmm(sentences: TrainingPairs) -> Any:
    return tag.HiddenMarkovModelTrainer().train_supervised(
        sentences, estimator=lambda counts, bins: LidstoneProbDist(counts, 0.1, bins)
    )


def perceptron(sentences: TrainingPairs) -> Any:
    tagger = tag.PerceptronTagger(load=False)
    state = random.getstate()
    random.seed(0)  # the perceptron shuffles with the global generator
    try:
        tagger.train(sentences)
    finally:
        random.setstate(state)
    return tagger


Trainer = Callable[[TrainingPairs], Any]
QUICK: dict[str, Trainer] = {
    "NLTK unigram": unigram,
    "NLTK backoff chain": backoff_chain,
    "NLTK TnT": tnt,
}
SLOW: dict[str, Trainer] = {"NLTK HMM": hmm, "NLTK perceptron": perceptron}
