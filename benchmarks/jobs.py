"""The texts that speed is measured on. docs/explanation/speed.md has the method."""

import gc
import gzip
import json
import os
import random
import re
import sys
from collections import Counter
from functools import cache, cached_property
from pathlib import Path

import suite

import hmm_pos
from hmm_pos.data import BUNDLED
from hmm_pos.evaluation.raw import raw_text
from hmm_pos.integrations.nltk import peers, tagged_sentences

DOC_SENTENCES = 20
HEAPS_EXPONENT = 0.6  # a vocabulary grows as this power of the text's length


class Job:
    """Documents, the model for them, and the yardstick: a unigram tagger."""

    def __init__(self, docs: list[str], model: bytes, unigram) -> None:
        self.docs, self.model, self.unigram = docs, model, unigram

    def fresh(self, rescore: bool = True) -> hmm_pos.Tagger:
        """The model, just loaded."""
        tagger = hmm_pos.Tagger.from_bytes(self.model)
        return tagger if rescore else hmm_pos.tagger.without_rescorers(tagger)

    @cached_property
    def sentences(self) -> list[list[str]]:
        """The words, as the model splits the documents."""
        tagger = self.fresh()
        sentences = [sentence for doc in self.docs for sentence in tagger.tokenize(doc)]
        gc.freeze()  # or each full collection, during anyone's turn, would walk the corpus
        return sentences

    @cached_property
    def n_tokens(self) -> int:
        return len(self.fresh().annotate(self.docs, ["start"]))


def as_text(words: list[str]) -> str:
    return re.sub(r" ([.,;:?!)])", r"\1", " ".join(words))


def _documents(sentences: list) -> list[list]:
    return [sentences[i : i + DOC_SENTENCES] for i in range(0, len(sentences), DOC_SENTENCES)]


@cache
def english() -> Job:
    """Brown, and any passages in the folder that HMM_POS_ENGLISH names."""
    brown = list(tagged_sentences("brown"))
    texts = [list(map(as_text, suite.words_of(brown)))]
    if folder := os.environ.get("HMM_POS_ENGLISH"):
        for path in sorted(Path(folder).glob("*.jsonl.gz")):
            with gzip.open(path, "rt", encoding="utf-8") as file:
                texts.append([json.loads(line)["text"] for line in file])
    docs = [" ".join(doc) for passages in texts for doc in _documents(passages)]
    random.Random(0).shuffle(docs)
    return Job(docs, Path(BUNDLED).read_bytes(), peers.unigram(brown))


@cache
def slovak() -> Job:
    """A model from the first eighth of the treebank that HMM_POS_SLOVAK names, and the rest."""
    path = os.environ.get("HMM_POS_SLOVAK") or sys.exit(
        "Set HMM_POS_SLOVAK: see docs/explanation/speed.md"
    )
    sentences = list(hmm_pos.read_corpus(path))
    training, rest = sentences[: len(sentences) // 8], sentences[len(sentences) // 8 :]
    unigram = peers.unigram([[token[:2] for token in sentence] for sentence in training])
    return Job(list(map(raw_text, _documents(rest))), hmm_pos.train(training).to_bytes(), unigram)


def grown(job: Job, times: int) -> Job:
    """The job's text, many times over. In each copy, words that occur once give way to new ones.

    Their share falls from copy to copy, so that the vocabulary grows by Heaps' law.
    """
    word, generator = re.compile(r"[^\W\d_]{4,}"), random.Random(0)
    counts = Counter(found for doc in job.docs for found in word.findall(doc))
    docs = list(job.docs)
    for copy in range(2, times + 1):

        def respelt(match: re.Match[str], copy: int = copy) -> str:
            old = match[0]
            if counts[old] > 1 or generator.random() > (copy / 2) ** (HEAPS_EXPONENT - 1):
                return old
            return old[0] + generator.choice("aeiou") + generator.choice("bcdfglmnprstv") + old[1:]

        docs += (word.sub(respelt, doc) for doc in job.docs)
    return Job(docs, job.model, job.unigram)
