"""Paths that start badly and end well, which too narrow a search would lose."""

import pytest

import hmm_pos

from support.helpers import tagged, tags_of

COUNTED = {"smoothing": "mle", "order": 2, "candidate_ratio": 0, "known_smoothing": 0}


@pytest.mark.parametrize("options", [{"preset": "tnt"}, {"lexicalized": False}])
def test_classical_methods_keep_a_path_that_is_hundreds_of_times_behind(options):
    corpus = tagged("a/X c/Z\n" * 700 + "a/Y b/W")
    assert tags_of(hmm_pos.train(corpus, **options, **COUNTED).tag(["a", "b"])) == ["Y", "W"]
    narrow = hmm_pos.train(corpus, **options, **COUNTED, beam=3.5)
    assert tags_of(narrow.tag(["a", "b"]))[0] == "X"


def test_probabilities_count_paths_outside_the_beam():
    corpus = tagged("a/X c/Z\n" * 700 + "a/X b/W\n" * 3 + "a/Y b/W")
    tagger = hmm_pos.train(corpus, preset="textbook", **COUNTED, beam=3.5)
    assert tagger.analyze(["a", "b"])[0].alternatives == pytest.approx(
        {"X": 3 / 4, "Y": 1 / 4}, abs=1e-4
    )


def test_n_best_finds_tags_whose_probability_is_spread_over_many_states():
    def sentence(tag, form):
        return [("a", tag, "DET", ""), ("b", "Z", "NOUN", f"Form={form}")]

    rivals = [sentence(f"X{i}", 0) for i in range(25)] * 2
    spread = [sentence("Y", form) for form in range(1, 7)]
    tagger = hmm_pos.train(rivals + spread, preset="textbook", **COUNTED, max_candidates=None)
    ((tags, probability),) = tagger.n_best(["a", "b"], 1)
    assert (list(tags), probability) == (["Y", "Z"], pytest.approx(6 / 56, abs=1e-4))
