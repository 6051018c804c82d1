"""Rescorers learn from passages that their first pass has never counted."""

import random
from itertools import product

import pytest

import hmm_pos
from hmm_pos.corpus.sentence import Sentence
from hmm_pos.pipeline.runtime import Runtime
from hmm_pos.pipeline.train.held_out import held_out_folds
from hmm_pos.storage import model_file

from support.speech import speech


@pytest.mark.parametrize("repeats", [1, 2])
def test_a_first_pass_knows_the_words_of_the_other_fold_only(repeats):
    nouns = {"".join(letters) for letters in product("bdgklmn", repeat=3)}
    corpus = [[("the", "DT"), (noun, "NN")] for noun in sorted(nouns)]
    counts = sum(hmm_pos.Counts(corpus) for _ in range(repeats))
    tagger = hmm_pos.train(counts, rescore=False)
    model = model_file.decode(tagger.to_bytes(), "")
    folds = held_out_folds(model, counts, tagger.options, least=200)

    first, second = ({sentence[1][0] for sentence in fold.sentences} for fold in folds)
    assert first and second == nouns - first
    for fold, others in zip(folds, (second, first), strict=True):
        assert set(fold.other_counts.words) == {"the", *others}
        assert set(filter(Runtime(fold.first_pass, tagger.options, "").knows, nouns)) == others


@pytest.mark.parametrize(("share", "n_sentences"), [(0.42, 2), (0.1, 1)])
def test_an_unmarked_sentence_end_needs_less_than_even_odds(share, n_sentences):
    """Two clauses stand on either side of "na", which starts a sentence in this share of cases."""
    generator, corpus = random.Random(0), []
    for first, second in zip(speech(3000, 0), speech(3000, 1), strict=True):
        second = [("na", "CCONJ"), *second]
        parts = [first, second] if generator.random() < share else [[*first, *second]]
        corpus += [Sentence(list(part), spaces=[True] * len(part)) for part in parts]
    tagger = hmm_pos.train(corpus)

    pairs = zip(speech(100, 2), speech(100, 3), strict=True)
    texts = [" na ".join(" ".join(word for word, _ in part) for part in pair) for pair in pairs]
    assert sum(len(tagger.tokenize(text)) == n_sentences for text in texts) > 70
