"""The unknown-word methods."""

import itertools
import math
import statistics
from dataclasses import dataclass

import pytest

import hmm_pos
from hmm_pos.smoothing import Smoothing
from hmm_pos.smoothing.base import interpolate

from support.helpers import SMOOTHING, TOY, UNKNOWN, tagged, tags_of


def emission(tagger, word, tag):
    return math.exp(tagger.explain([word], allowed={0: tag}).steps[0].emission)


def test_good_turing_gives_the_worked_numbers():
    corpus = [
        [(f"{tag}{i}" if i < singletons else tag, tag) for i in range(total)]
        for tag, singletons, total in [("A", 150, 3000), ("B", 100, 1000), ("C", 2, 5000)]
    ]
    tagger = hmm_pos.train(corpus, preset="textbook", unknown=hmm_pos.GoodTuringUnknown(n0=10))
    found = [emission(tagger, "new", tag) for tag in "ABC"]
    assert found == pytest.approx([1 / 200, 1 / 100, 1 / 25_000], rel=1e-5)


@pytest.mark.parametrize("unknown", ["good-turing", "good-turing-suffix", "weischedel"])
def test_a_singleton_is_a_word_seen_once_with_a_tag_whatever_other_tags_it_had(unknown):
    text = "a/A " * 20 + "a/B b/A b/B c/A d/A a/C e/C e/C"
    tagger = hmm_pos.train(tagged(text), preset="textbook", order=1, unknown=unknown)
    expected = {"A": 3 / 6, "B": 2 / 6, "C": 1 / 6}
    assert tagger.analyze(["zzz"])[0].alternatives == pytest.approx(expected, rel=1e-5)


def test_without_singletons_good_turing_uses_the_tag_prior():
    tagger = hmm_pos.train(tagged("a/A a/A a/A b/B b/B"), preset="textbook", order=1)
    assert tagger.analyze(["new"])[0].alternatives == pytest.approx({"A": 0.6, "B": 0.4})


RARE = tagged("ab/X cb/X db/Y de/Y fe/Y g-e/X Hb/Y")


def posterior(word, unknown):
    tagger = hmm_pos.train(RARE, preset="textbook", order=1, unknown=unknown)
    return tagger.analyze([word])[0].alternatives["X"]


def test_tnts_suffix_model_worked_by_hand():
    theta = statistics.stdev([3 / 7, 4 / 7])
    assert posterior("zb", "suffix") == pytest.approx((2 / 3 + theta / 2) / (1 + theta), rel=1e-5)
    shorter = (2 / 3 + theta / 2) / (1 + theta)
    assert posterior("zab", "suffix") == pytest.approx(
        (1 + theta * shorter) / (1 + theta), rel=1e-5
    )


def test_good_turing_suffix_worked_by_hand():
    assert posterior("ze", "good-turing-suffix") == pytest.approx(
        (1 + 2 * 3 / 7) / (3 + 2), rel=1e-5
    )


def test_weischedel_worked_by_hand():
    x = 3 * (0.5 / 4) * (1.5 / 4)  # singletons, capitalised, hyphenated; the ending is unseen
    y = 4 * (1.5 / 5) * (0.5 / 5)
    assert posterior("Q-z", "weischedel") == pytest.approx(x / (x + y), rel=1e-5)


@pytest.mark.parametrize(("smoothing", "unknown"), list(itertools.product(SMOOTHING, UNKNOWN)))
@pytest.mark.parametrize("preset", ["default", "textbook", "tnt"])
def test_an_unknown_noun_leaves_the_rest_unharmed(preset, smoothing, unknown):
    tagger = hmm_pos.train(TOY, preset=preset, smoothing=smoothing, unknown=unknown)
    words = ["The", "zorblat", "was", "on", "the", "table", "."]
    tags = tags_of(tagger.tag(words))
    assert tags[:1] + tags[2:] == ["DT", "VBD", "IN", "DT", "NN", "."]
    assert tags[1] == "NN"


def test_mle_recovers_after_an_impossible_transition():
    tagger = hmm_pos.train(TOY, preset="textbook", smoothing="mle")
    assert tags_of(tagger.tag(["on", "on", "They", "like", "the", "can", "."]))[-3:] == [
        "DT",
        "NN",
        ".",
    ]


def test_order_one_textbook_is_the_most_frequent_tag():
    tagger = hmm_pos.train(TOY, preset="textbook", order=1)
    assert tags_of(tagger.tag(["the", "can", "fish"])) == ["DT", "MD", "NN"]


def test_a_new_method_is_one_small_class(monkeypatch):
    monkeypatch.setattr(Smoothing, "registry", dict(Smoothing.registry))

    @dataclass(frozen=True)
    class Dirichlet(Smoothing):
        name = "dirichlet"
        mass: float = 5.0

        def smooth(self, level, lower):
            return interpolate(level, level.counts, 0 * level.totals + self.mass, lower)

    tagger = hmm_pos.train(TOY, smoothing={"name": "dirichlet", "mass": 2})
    assert hmm_pos.Tagger.from_bytes(tagger.to_bytes()).options.smoothing == Dirichlet(2)
    assert tagger.tag(["The", "cat"]) == TOY[0][:2]
    del Smoothing.registry["dirichlet"]
    with pytest.raises(hmm_pos.ModelFileError, match="import the class"):
        hmm_pos.Tagger.from_bytes(tagger.to_bytes())
