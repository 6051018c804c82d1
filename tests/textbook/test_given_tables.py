"""Models from probability tables, against books, enumeration and NLTK."""

import itertools
import math
import pickle
import random
import re

import pytest

import hmm_pos
from hmm_pos import ImpossibleSentenceError, from_probabilities
from hmm_pos.tag import tables as layout

from support.helpers import HMM_POS, ROOT, TOY, python, run, tags_of, words_of
from support.tables import WEATHER, joint, paths, random_tables

# DT must be followed by NN, and only NN may end a sentence.
PHRASE = {
    "start": {"DT": 1},
    "transitions": {"DT": {"NN": 1}, "NN": {"NN": 0.5, "DT": 0}},
    "emissions": {"DT": {"the": 1, "dog": 0}, "NN": {"dog": 1}},
    "end": {"NN": 0.5},
}


def test_the_ice_creams():
    hmm, words = from_probabilities(**WEATHER), ["3", "1", "3"]
    assert tags_of(hmm.tag(words)) == ["HOT", "COLD", "HOT"]
    assert math.exp(hmm.log_score(words[:2])) == pytest.approx(0.0404 + 0.069, rel=1e-6)
    second = hmm.explain(words, grid=True).columns[1]
    assert [second[tag].probability for tag in ("HOT", "COLD")] == pytest.approx([0.0384, 0.064])


def test_an_excerpt_keeps_its_numbers():
    start, transitions = {"NNP": 0.2767, "MD": 0.0006}, {"NNP": {"MD": 0.011, "NN": 0.0584}}
    emissions = {"NNP": {"Janet": 0.000032}, "MD": {"will": 0.308431}, "NN": {"will": 0.0002}}
    with pytest.raises(ValueError, match=r"emissions\['MD'\] sums to 0.308431.*excerpt=True"):
        from_probabilities(start, transitions, emissions)
    for end in None, {"MD": 0.5, "NN": 0.5}:
        hmm = from_probabilities(start, transitions, emissions, end, excerpt=True)
        cell = hmm.explain(["Janet", "will"], grid=True).columns[1]["MD"]
        assert cell.probability / (0.2767 * 0.000032 * 0.011 * 0.308431) == pytest.approx(1, 1e-5)
        assert [tags for tags, _ in hmm.n_best(["Janet", "will"], 9)] == [
            ["NNP", "MD"],
            ["NNP", "NN"],
        ]


@pytest.mark.parametrize("seed", range(60))
def test_every_answer_agrees_with_enumeration(seed):
    generator = random.Random(seed)
    tables = random_tables(generator, zeros=seed % 3 > 0, end=seed % 2)
    hmm = from_probabilities(**tables)
    for _ in range(5):
        words = generator.choices("abc", k=generator.randint(1, 4))
        expected = {tags: p for tags, p in paths(tables, words).items() if p}
        total = sum(expected.values())
        assert math.exp(hmm.log_score(words)) == pytest.approx(total, rel=1e-5, abs=0)
        found = {tuple(tags): p * total for tags, p in hmm.n_best(words, 100)}
        assert found == pytest.approx(expected, rel=1e-5, abs=0)
        tags = generator.choices(hmm.tags, k=len(words))
        assert math.exp(hmm.log_score(words, tags)) == pytest.approx(
            joint(tables, words, tags), rel=1e-5, abs=0
        )
        if not expected:
            with pytest.raises(ImpossibleSentenceError):
                hmm.tag(words)
            continue
        best = expected[tuple(tags_of(hmm.tag(words)))]
        assert best == pytest.approx(max(expected.values()), rel=1e-5, abs=0)
        for i, token in enumerate(hmm.analyze(words)):
            for tag, share in token.alternatives.items():
                through = sum(p for tags, p in expected.items() if tags[i] == tag)
                assert share == pytest.approx(through / total, rel=1e-5, abs=0)


def test_a_zero_outweighs_any_lead():
    """A is ahead by 1e-200 a word, until a word that it cannot emit."""
    stay = {"A": {"A": 1}, "B": {"B": 1}}
    hmm = from_probabilities(
        {"A": 0.5, "B": 0.5}, stay, {"A": {"x": 1}, "B": {"x": 1e-200, "y": 1}}
    )
    words = ["x"] * 5000 + ["y"]
    assert set(tags_of(hmm.tag(words))) == {"B"}
    assert hmm.log_score(words) == pytest.approx(math.log(0.5) + 5000 * math.log(1e-200), rel=1e-6)
    assert hmm.analyze(words)[0].alternatives == pytest.approx({"B": 1, "A": 0})
    assert hmm.n_best(words, 2) == [(["B"] * 5001, pytest.approx(1))]
    assert re.search(r"\*5e-401 ←B", str(hmm.explain(["x", "x", "y"], grid=True)))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("the Dog", "no tag emits 'Dog', its word 2"),
        ("dog", "'dog', its word 1, can emit it at the start"),
        ("the dog the dog", "'the', its word 3, can emit it after 'dog'"),
        ("the", "its last word, 'the'"),
    ],
)
def test_an_impossible_sentence_is_refused_by_every_way_in(text, cause):
    hmm, words = from_probabilities(**PHRASE), text.split()
    assert hmm.log_score(words) == -math.inf and hmm.n_best(words, 3) == []
    for call in (
        lambda: hmm.tag(words),
        lambda: hmm.tag_sents([["the", "dog"], words]),
        lambda: hmm.analyze(words),
        lambda: hmm.explain(words, grid=True),
        lambda: hmm.tag_text(text),
        lambda: hmm.annotate(["the dog", text], threads=2),
    ):
        with pytest.raises(ImpossibleSentenceError, match=cause):
            call()
    assert hmm.tag_sents([[], ["the", "dog"]]) == [[], [("the", "DT"), ("dog", "NN")]]


def test_allowed_cannot_force_a_zero():
    hmm = from_probabilities(**PHRASE)
    with pytest.raises(ImpossibleSentenceError):
        hmm.tag(["dog", "dog"], allowed={0: "DT"})
    assert tags_of(hmm.tag(["the", "dog"], allowed={1: ["DT", "NN"]})) == ["DT", "NN"]
    assert hmm.with_lexicon({"cat": "NN"}).tag(["the", "cat"])[1] == ("cat", "NN")


def test_it_saves_and_is_rebuilt_from_its_counts(tmp_path, monkeypatch):
    hmm = from_probabilities(**PHRASE)
    hmm.save(tmp_path / "m.hmm")
    tagged = run(*HMM_POS, "tag", "-m", tmp_path / "m.hmm", stdin="the dog").stdout
    assert re.search(r"the\WDT\s+dog\WNN", tagged)
    refused = run(*HMM_POS, "tag", "-m", tmp_path / "m.hmm", stdin="the cat", check=False)
    assert refused.returncode and "'cat'" in refused.stderr and "Traceback" not in refused.stderr
    copies = [hmm_pos.load(tmp_path / "m.hmm"), pickle.loads(pickle.dumps(hmm))]
    monkeypatch.setattr(layout, "VERSION", layout.VERSION + 1)
    for copy in *copies, hmm_pos.load(tmp_path / "m.hmm"):
        assert copy.log_score(["the", "dog", "dog"]) == pytest.approx(math.log(0.25))
        assert copy.log_score(["dog"]) == -math.inf


def test_update_adds_to_a_thousand_observations():
    hmm = from_probabilities(**WEATHER).update([[("3", "COLD")]] * 1000)
    assert hmm.transition_table()["(start)"]["COLD"] == pytest.approx(0.6)
    assert hmm.emission_table()["COLD"]["3"] == pytest.approx(0.55)


def test_many_tags():
    tags = [f"T{i}" for i in range(150)]
    ring = {tag: {after: 1} for tag, after in itertools.pairwise([*tags, "T0"])}
    hmm = from_probabilities({"T7": 1}, ring, {tag: {"x": 1} for tag in tags})
    assert tags_of(hmm.tag(["x"] * 3)) == ["T7", "T8", "T9"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"start": {"HOT": 0.8, "COLD": 0.3}}, "start sums to 1.1"),
        ({"start": {"HOT": 0.33, "COLD": 0.66}}, "rounded"),
        ({"start": {"HOT": 80, "COLD": 20}}, r"start\['HOT'\] is 80"),
        ({"start": {"HOT": math.nan, "COLD": 1}}, "is nan"),
        ({"start": {"HOT": "0.8", "COLD": 0.2}}, "is '0.8'"),
        ({"start": {"HOT": 1.2, "COLD": -0.2}}, "from 0 to 1"),
        ({"start": {"hot": 1}}, "start has the tag 'hot'"),
        ({"start": [0.8, 0.2]}, "must be a dictionary"),
        ({"transitions": {"HOT": {"HOT": 1}}}, r"transitions\['COLD'\] sums to 0\b"),
        ({"transitions": {"HOT": {"</s>": 1}}}, "go in start and end"),
        ({"end": {"HOT": 0.1}}, r"transitions\['HOT'\] with end\['HOT'\] sums to 1.1"),
        ({"emissions": {"1": {"HOT": 0.2, "COLD": 0.5}}}, "by tag and then by word"),
        ({"emissions": {"HOT": {1: 1.0}}}, "must be strings"),
        ({"emissions": {}}, "0 rows"),
    ],
)
def test_bad_tables_are_named(change, message):
    with pytest.raises((ValueError, TypeError), match=message):
        from_probabilities(**WEATHER | change)


def test_strict_training_is_nltks_unsmoothed_hmm():
    from nltk.tag.hmm import HiddenMarkovModelTrainer

    theirs, ours = HiddenMarkovModelTrainer().train_supervised(TOY), hmm_pos.train(TOY, strict=True)
    for sentence, words in zip(TOY, words_of(TOY), strict=True):
        assert ours.log_score(words, tags_of(sentence)) == pytest.approx(
            theirs.log_probability(sentence) * math.log(2), rel=1e-5
        )
    assert hmm_pos.train(TOY, **ours.options.to_json()).to_bytes() == ours.to_bytes()
    with pytest.raises(ValueError, match="leave order out"):
        hmm_pos.train(TOY, strict=True, order=3)


def test_the_manuals_code_runs(tmp_path):
    page = (ROOT / "docs/reference/textbook.md").read_text(encoding="utf-8")
    program = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    assert "Emissions: P(column | row)" in python(program, cwd=tmp_path)
