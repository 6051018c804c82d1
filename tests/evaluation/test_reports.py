"""Evaluations and trellises."""

import math
from xml.etree import ElementTree

import pytest

import hmm_pos

from support.helpers import TOY, tagged


def test_an_evaluation_worked_by_hand():
    tagger = hmm_pos.train(tagged("a/X b/Y c/Y\na/X"), preset="textbook", order=1)
    result = hmm_pos.evaluate(tagger, iter(tagged("a/X b/Y\na/Y new/Y old/Z")))
    assert (result.n_tokens, result.n_unknown, result.n_sentences) == (5, 2, 2)
    scores = (
        result.accuracy,
        result.known_accuracy,
        result.unknown_accuracy,
        result.sentence_accuracy,
    )
    assert scores == pytest.approx((3 / 5, 2 / 3, 1 / 2, 1 / 2))
    assert result.per_tag["X"] == pytest.approx((1 / 2, 1, 2 / 3, 1))
    assert result.confusions() == [("Y", "X", 1), ("Z", "Y", 1)]
    assert result.calibration_error == pytest.approx(2 / 5)
    assert math.isnan(result.upos_accuracy)
    assert sum([result, result]).n_tokens == 10


def test_upos_and_features_are_scored_apart_from_the_tag():
    a, b = ("a", "X", "NOUN", "Number=Sing"), ("b", "Y", "VERB", "")
    gold = [
        [a, b, ("a", "Y", "NOUN", "Number=Plur"), ("a", "X", "NOUN", "")],
        [("b", "Y", "AUX", "Mood=Ind"), ("b", "Y")],  # a bare token counts for neither
    ]
    result = hmm_pos.evaluate(hmm_pos.train([[a, b]], preset="textbook", order=1), gold)
    scores = result.accuracy, result.upos_accuracy, result.feats_accuracy
    assert scores == pytest.approx((5 / 6, 4 / 5, 2 / 5))
    featureless = hmm_pos.train([[(*a[:3], ""), b]])
    assert math.isnan(hmm_pos.evaluate(featureless, gold).feats_accuracy)


def test_the_interval_is_wilsons_and_widens_when_errors_cluster():
    tagger = hmm_pos.train(tagged("a/X"))
    apart = hmm_pos.evaluate(tagger, tagged("a/X\n" * 81 + "a/Y\n" * 182))
    assert apart.confidence_interval == pytest.approx((0.2553, 0.3662), abs=2e-4)  # Newcombe (1998)
    together = hmm_pos.evaluate(tagger, tagged(("a/X " * 9 + "\n") * 9 + ("a/Y " * 13 + "\n") * 14))
    assert together.accuracy == apart.accuracy
    assert together.confidence_interval[1] > 0.45


def test_cross_validation_never_tests_on_its_training_data():
    folds = hmm_pos.cross_validate([[(f"w{i}", "X"), ("a", "Y")] for i in range(7)], 3, order=2)
    assert [(fold.n_sentences, fold.n_unknown) for fold in folds] == [(2, 2), (2, 2), (3, 3)]
    with pytest.raises(ValueError, match="folds must"):
        hmm_pos.cross_validate(TOY, 11)


def test_gold_in_another_tag_set(english):
    layered = [[("Dogs", "sb", "NOUN", ""), ("bark", "vb", "VERB", "")]] * 20
    with pytest.raises(ValueError, match="another tag set"):
        hmm_pos.evaluate(english, layered)
    assert hmm_pos.evaluate(english, layered, "upos").per_tag["NOUN"].recall == 1


def test_empty_gold_is_an_error(toy):
    with pytest.raises(ValueError, match="no gold"):
        hmm_pos.evaluate(toy, [])


def test_the_trellis_shows_the_winning_path_and_its_terms(toy):
    words = ["They", "can", "fish", "."]
    trellis = toy.explain(words)
    assert trellis.score == pytest.approx(toy.log_score(words, ["PRP", "MD", "VB", "."]), abs=1e-4)
    row = str(trellis).splitlines()[2].split()
    assert row[:2] == ["can", "MD"] and "VBP" in row
    assert f"{trellis.steps[1].emission:.2f}" in row


def test_tokens_stay_text(toy, tmp_path):
    words = ["<b>", "&", "]]>", "\x1b[31m", "\ud800", "</svg>"] * 6
    trellis = toy.explain(words)
    trellis.save(tmp_path / "t.svg")
    root = ElementTree.parse(tmp_path / "t.svg").getroot()
    assert {"<b>", "&", "</svg>"} <= {element.text for element in root}
    assert int(root.get("width")) <= 1000
    assert "\x1b" not in str(trellis)
    assert trellis._repr_svg_() == (tmp_path / "t.svg").read_text("utf-8")
