"""The raw text that speed is measured on: Brown's training split, put back together."""

import gc
import re
from functools import cache
from typing import NamedTuple

import suite

import hmm_pos
from hmm_pos.integrations.nltk import peers

DOC_SENTENCES = 20


class Half(NamedTuple):
    docs: list[str]
    sentences: list[list[str]]  # as the bundled model splits the docs
    n_tokens: int


def as_text(words: list[str]) -> str:
    return re.sub(r" ([.,;:?!)])", r"\1", " ".join(words))


def _half(sentences: list[list[str]]) -> Half:
    starts = range(0, len(sentences), DOC_SENTENCES)
    docs = [" ".join(map(as_text, sentences[i : i + DOC_SENTENCES])) for i in starts]
    split = [sentence for doc in docs for sentence in hmm_pos.load().tokenize(doc)]
    return Half(docs, split, sum(map(len, split)))


class Brown:
    """Its odd and its even sentences, and the yardstick: a unigram tagger trained on both."""

    def __init__(self) -> None:
        tagged = suite.load("brown", "train")
        words = suite.words_of(tagged)
        self.first, self.second = _half(words[::2]), _half(words[1::2])
        self.unigram = peers.unigram(tagged)
        gc.freeze()  # or each full collection, during anyone's turn, would walk the corpus


brown = cache(Brown)
