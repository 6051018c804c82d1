"""Baum-Welch, against hmmlearn, NLTK and enumeration."""

import itertools
import math
import random
from collections import Counter

import numpy as np
import pytest

import hmm_pos
from hmm_pos import baum_welch, from_probabilities

from support.helpers import TOY, random_corpus, tags_of, words_of
from support.tables import WEATHER, paths, random_tables


def matrix(table, rows, columns):
    return np.array([[table[row][column] for column in columns] for row in rows])


@pytest.mark.parametrize("seed", range(4))
def test_against_hmmlearn(seed):
    from hmmlearn.hmm import CategoricalHMM

    generator = random.Random(seed)
    tables = random_tables(generator)
    # One sentence is long enough to underflow, and to be settled in parts.
    text = [generator.choices("abc", k=k) for k in (1, 2, 7, 30, 3000)]
    learnt = "st" if seed == 3 else "ste"
    theirs = CategoricalHMM(3, n_iter=6, tol=-np.inf, init_params="", params=learnt)
    theirs.startprob_ = matrix(tables, ["start"], "XYZ")[0]
    theirs.transmat_ = matrix(tables["transitions"], "XYZ", "XYZ")
    theirs.emissionprob_ = matrix(tables["emissions"], "XYZ", "abc")
    theirs.fit([["abc".index(word)] for words in text for word in words], list(map(len, text)))

    ours, history = baum_welch(
        from_probabilities(**tables), iter(text), 6, update_emissions="e" in learnt
    )
    ours = hmm_pos.Tagger.from_bytes(ours.to_bytes())
    assert history == pytest.approx(list(theirs.monitor_.history), rel=1e-6)
    assert matrix(ours.transition_table(), ["(start)", *"XYZ"], "XYZ") == pytest.approx(
        np.vstack([theirs.startprob_, theirs.transmat_]), abs=1e-5
    )
    assert matrix(ours.emission_table(), "XYZ", "abc") == pytest.approx(
        theirs.emissionprob_, abs=1e-5
    )


def expectations(weighted_paths, order):
    """From (words, {tags: score}) pairs: P(tag | the tags before) and P(word | tag)."""
    grams, emitted = Counter(), Counter()
    for words, scores in weighted_paths:
        for tags, score in scores.items():
            padded, share = ("(start)",) * 2 + tags + ("(end)",), score / sum(scores.values())
            for i in range(2, len(padded)):
                grams[padded[i - order + 1 : i + 1]] += share
            for pair in zip(tags, words, strict=True):
                emitted[pair] += share
    return [
        {
            key: count / sum(c for other, c in counts.items() if other[:-1] == key[:-1])
            for key, count in counts.items()
            if count
        }
        for counts in (grams, emitted)
    ]


@pytest.mark.parametrize("seed", range(15))
def test_one_step_with_zeros_and_an_end(seed):
    tables = random_tables(random.Random(seed), zeros=True, end=True)
    short = (list(words) for n in (1, 2, 3) for words in itertools.product("abc", repeat=n))
    text = [words for words in short if any(paths(tables, words).values())][::2]
    if not text:
        with pytest.raises(hmm_pos.ImpossibleSentenceError, match=r"cannot learn from \['a'\]"):
            baum_welch(from_probabilities(**tables), [["a"]])
        return
    fitted, _ = baum_welch(from_probabilities(**tables), text, 1)
    expected = expectations([(words, paths(tables, words)) for words in text], 2)
    for table, cells in zip((fitted.transition_table(), fitted.emission_table()), expected):  # noqa: B905
        for (row, column), probability in cells.items():
            assert table[row][column] == pytest.approx(probability, rel=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_one_step_of_a_trigram_model(seed):
    corpus = random_corpus(random.Random(seed))
    tagger, text = hmm_pos.train(corpus, preset="textbook", end_transition=True), words_of(corpus)
    fitted, history = baum_welch(tagger, text, 1)
    assert history == pytest.approx([sum(map(tagger.log_score, text))])
    grams, emitted = expectations(
        [(words, {tuple(tags): p for tags, p in tagger.n_best(words, 999)}) for words in text], 3
    )
    for (first, second, third), probability in grams.items():
        found = fitted.transition_table(after=first)[second][third]
        assert found == pytest.approx(probability, rel=1e-4)
    for (tag, word), probability in emitted.items():
        assert fitted.emission_table([word])[tag][word] == pytest.approx(probability, rel=1e-4)


def test_a_row_that_the_text_never_uses_is_kept():
    tables = WEATHER | {"emissions": {"HOT": {"3": 0.9, "2": 0.1}, "COLD": {"1": 1}}}
    fitted, _ = baum_welch(from_probabilities(**tables), [["3"]], 3)
    assert fitted.transition_table()["HOT"] == pytest.approx({"HOT": 0.6, "COLD": 0.4})
    assert dict(fitted.emission_table()) == {"HOT": {"3": 1}, "COLD": {"1": 1}}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"preset": "tnt"},
        {"preset": "textbook", "order": 1},
        {"order": 2, "word_list": {"zorblat": "NEW"}, "untagged": words_of(TOY)},
    ],
)
@pytest.mark.parametrize("update_emissions", [True, False])
def test_from_any_tagger_the_likelihood_never_falls(options, update_emissions):
    text = [*words_of(TOY), [], ["The", "zorblat", "can", "mail", "ann@lee.org", "."]]
    start = hmm_pos.train(TOY[:7], **options)
    fitted, history = baum_welch(start, text, 8, update_emissions=update_emissions)
    fitted = hmm_pos.Tagger.from_bytes(fitted.to_bytes())
    history.append(sum(fitted.log_score(words) for words in text if words))
    assert len(history) == 9 and min(np.diff(history)) > -1e-4
    assert tags_of(fitted.tag(["The", "unheard", "was"]))[::2] == ["DT", "VBD"]
    assert "ann@lee.org" not in fitted.counts.words


def test_tolerance_stops_it():
    _, history = baum_welch(from_probabilities(**WEATHER), [list("3313111")], 999, tolerance=0.01)
    assert np.diff(history)[-1] < 0.01 <= min(np.diff(history)[:-1])


@pytest.mark.parametrize(
    ("text", "iterations", "message"),
    [
        ("3 1 3", 1, "list of sentences"),
        (["3", "1"], 1, "list of sentences"),
        ([[("3", "HOT")]], 1, "without tags"),
        ([[]], 1, "no sentences"),
        ([["3"]], 0, "at least 1"),
        ([["3"], ["1", "4"]], 1, r"\['1', '4'\].*no tag emits '4'"),
    ],
)
def test_bad_calls(text, iterations, message):
    with pytest.raises((TypeError, ValueError), match=message):
        baum_welch(from_probabilities(**WEATHER), text, iterations)


def test_hmmtagger_takes_nltks_calls():
    from nltk.probability import DictionaryConditionalProbDist, DictionaryProbDist
    from nltk.tag.hmm import HiddenMarkovModelTagger, HiddenMarkovModelTrainer

    from hmm_pos.integrations.nltk import HMMTagger

    tags, text = ["HOT", "COLD"], [[(word, None) for word in "3312113"], [("2", None), ("1", None)]]
    conditional = [
        DictionaryConditionalProbDist({t: DictionaryProbDist(WEATHER[name][t]) for t in tags})
        for name in ("transitions", "emissions")
    ]
    theirs = HiddenMarkovModelTagger(
        "123", tags, *conditional, DictionaryProbDist(WEATHER["start"])
    )
    ours = HMMTagger(from_probabilities(**WEATHER))
    words = words_of(text)[0]
    assert ours.model.log_score(words) / math.log(2) == pytest.approx(
        theirs.log_probability(text[0])
    )
    entropy = -sum(p * math.log2(p) for _, p in ours.model.n_best(words, 100_000))
    assert entropy == pytest.approx(theirs.entropy(text[0]), rel=1e-5)

    sample = ours.random_sample(random.Random(1), 30)
    assert len(sample) == 30 and theirs.probability(sample) > 0
    assert sample == ours.random_sample(random.Random(1), 30) != ours.random_sample(random, 30)

    HiddenMarkovModelTrainer().train_unsupervised(text, model=theirs, max_iterations=1)
    assert ours.train_unsupervised(text, max_iterations=1) is ours
    for tag, after in itertools.product(tags, tags):
        assert ours.model.transition_table()[tag][after] == pytest.approx(
            theirs._transitions[tag].prob(after), rel=1e-5
        )
