"""The sample of passages that counts carry, and counts less some of their sentences."""

import pickle
import random

import pytest

from hmm_pos import Counts
from hmm_pos.corpus import passages

from support.helpers import random_corpus
from support.speech import speech


def sampled(counts):
    return [passage.sentences() for passage in counts.passages.values()]


def test_a_small_corpus_is_sampled_whole_and_in_stretches_of_its_order():
    corpus = speech(300)
    found = sampled(pickle.loads(pickle.dumps(Counts(corpus))))
    assert len(found) > 5
    assert sorted(sentence for passage in found for sentence in passage) == sorted(corpus)
    for passage in found:
        assert any(corpus[i : i + len(passage)] == passage for i in range(len(corpus)))


def test_the_sample_is_bounded_and_samples_merge(monkeypatch):
    monkeypatch.setattr(passages, "MOST_TOKENS", 1000)
    corpus = speech(3000)
    whole = Counts(corpus)
    assert 1000 <= sum(passage.n_tokens for passage in whole.passages.values()) < 2000
    last_of_a_passage = sampled(whole)[0][-1]
    cut = corpus.index(last_of_a_passage, 1000) + 1
    merged = Counts(corpus[cut:]) + Counts(corpus[:cut])
    assert merged.passages == whole.passages
    assert whole == whole.without_passages() and not whole.without_passages().passages


@pytest.mark.parametrize("seed", range(10))
def test_subtracting_a_part_leaves_the_counts_of_the_rest(seed):
    generator = random.Random(seed)
    part, rest = random_corpus(generator, 4, 9), random_corpus(generator, 2, 4, 3) + speech(5)
    part += speech(5, seed + 1)
    assert Counts(part + rest).without(Counts(part)) == Counts(rest)
