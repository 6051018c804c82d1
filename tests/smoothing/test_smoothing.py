"""Smoothing, through `NgramModel`: published numbers, sums, and agreement with nltk.lm."""

import itertools
import math
import random

import numpy as np
import pytest
from nltk import lm
from nltk.util import everygrams

import hmm_pos
from hmm_pos import NgramModel
from hmm_pos.smoothing.discounting import simple_good_turing

from support.helpers import SMOOTHING, TOY

# Gale and Sampson (1995), as r:n_r.
PROSODY = """1:120 2:40 3:24 4:13 5:15 6:5 7:11 8:2 9:2 10:1 12:3 14:2 15:1 16:1 17:3 19:1 20:3 21:2
23:3 24:3 25:3 26:2 27:2 28:1 31:2 32:2 33:1 34:2 36:2 41:3 43:1 45:3 46:1 47:1 50:1 71:1 84:1 101:1
105:1 121:1 124:1 146:1 162:1 193:1 199:1 224:1 226:1 254:1 257:1 339:1 421:1 456:1 481:1 483:1
1140:1 1256:1 1322:1 1530:1 2131:1 2395:1 6925:1 7846:1"""
PLURALS = """1:268 2:112 3:70 4:41 5:24 6:14 7:15 8:14 9:8 10:11 11:9 12:6 13:6 14:3 15:7 16:9 17:4
18:4 19:8 20:2 21:4 22:2 23:2 24:3 25:4 26:4 27:4 28:1 29:1 31:2 33:1 39:3 41:1 46:1 47:1 50:1 52:2
53:1 55:1 57:1 60:1 74:1 84:1 108:1 109:1 177:1 400:1 1918:1"""


def counts_of_counts(text):
    return np.array([pair.split(":") for pair in text.split()], int).T


def zipfian(seed, size=60):
    generator = random.Random(seed)
    weights = [1 / rank for rank in range(1, 9)]
    return [generator.choices("abcdefgh", weights, k=generator.randint(1, 6)) for _ in range(size)]


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (PROSODY, [0.003883244, 4.468558, -1.389374, 0.7628079, 1.706448, 2.679796]),
        (PLURALS, [0.04090978, 6.683387, -1.964591, 0.8414893, 1.887716, 2.288452]),
    ],
    ids=["prosody", "plurals"],
)
def test_simple_good_turing_gives_the_published_numbers(data, expected):
    fit = simple_good_turing(*counts_of_counts(data))
    assert [fit.unseen, fit.intercept, fit.slope, *fit.adjusted[:3]] == pytest.approx(
        expected, rel=1e-6
    )


def with_counts(text):
    """One sequence whose symbols, with its end as one of the singletons, have these counts."""
    r, n = counts_of_counts(text)
    return [
        [
            f"{c}.{i}"
            for c, k in zip(r, n, strict=True)
            for i in range(k - (c == 1))
            for _ in range(c)
        ]
    ]


def test_good_turing_unigrams_use_them():
    model = NgramModel.train(with_counts(PROSODY), order=1, smoothing="good-turing")
    assert model.prob("never seen") == pytest.approx(0.003883244, rel=1e-6)
    assert model.prob("2.0") * 30902 == pytest.approx(1.706448, rel=1e-6)


def test_katz_discounts_follow_the_formula():
    model = NgramModel.train(with_counts(PLURALS), order=1, smoothing="katz")
    common = 6 * 14 / 268
    assert model.prob("1.0") * 6551 == pytest.approx((2 * 112 / 268 - common) / (1 - common))
    assert model.prob("6.0") * 6551 == pytest.approx(6)
    assert model.prob("never seen") == pytest.approx(268 / 6551)


DEGENERATE = {
    "one token": [["a"]],
    "all singletons": [list("abcdef")],
    "no singletons": [list("abc")] * 2,
    "all above k": [list("abc")] * 9,
    "rising counts": [["a"]] + [list("bcd")] * 2 + [list("efghijk")] * 3,
    "every outcome seen": [["a", "a"], ["a", "<UNK>"], ["a"], ["<UNK>", "a"]],
}


@pytest.mark.parametrize("smoothing", SMOOTHING)
@pytest.mark.parametrize("data", [*DEGENERATE, 0, 1, 2])
def test_distributions_sum_to_one_and_leave_nothing_at_zero(smoothing, data):
    sequences = DEGENERATE.get(data) or zipfian(data, 5 + 30 * data)
    for order in 1, 2, 3, 4:
        model = NgramModel.train(sequences, order, smoothing)
        for context in (
            [],
            ["<s>"],
            ["a"],
            ["<s>", "a"],
            ["a", "b"],
            ["b", "a", "a"],
            ["zz", "a"],
            ["a", "zz"],
        ):
            probabilities = [model.prob(symbol, context) for symbol in model.vocabulary]
            assert sum(probabilities) == pytest.approx(1, abs=1e-9)
            assert min(probabilities) > 0 or smoothing == "mle"


def nltk_model(model, sequences, order):
    """Fit on our events, in which the start is never predicted."""
    padded = [["<s>"] * (order - 1) + sequence + ["</s>"] for sequence in sequences]
    grams = [[g for g in everygrams(s, max_len=order) if g[-1] != "<s>"] for s in padded]
    model.fit(grams, [symbol for sequence in padded for symbol in sequence])
    return model


@pytest.mark.parametrize("order", [2, 3])
def test_agreement_with_nltk(order):
    sequences = zipfian(order)
    mle = nltk_model(lm.MLE(order), sequences, order)
    witten_bell = nltk_model(lm.WittenBellInterpolated(order), sequences, order)
    witten_bell.fit([[("<UNK>",)]])
    lidstone = nltk_model(lm.Lidstone(0.3, order), sequences, order)
    pairs = [("mle", mle), (hmm_pos.WittenBell(k=1, bigram_k=1), witten_bell)]
    for smoothing, theirs in [*pairs, (hmm_pos.AddLambda(0.3), lidstone)]:
        ours = NgramModel.train(sequences, order, smoothing)
        for *context, symbol in itertools.product("abch", repeat=order):
            total = mle.context_counts(tuple(context)).N()
            if total or theirs is witten_bell:
                expected = theirs.score(symbol, context)
                if theirs is lidstone:  # its vocabulary also counts the start
                    size = len(theirs.vocab)
                    expected *= (total + 0.3 * size) / (total + 0.3 * (size - 1))
                assert ours.prob(symbol, context) == pytest.approx(expected)


def test_kneser_ney_agrees_with_nltk():
    sequences = [*zipfian(0), ["<UNK>"]]  # NLTK keeps nothing for a symbol that it never saw
    theirs = nltk_model(lm.KneserNeyInterpolated(3, discount=0.75), sequences, 3)
    ours = NgramModel.train(sequences, 3, "kneser-ney")
    for *context, symbol in itertools.product("abch", repeat=3):
        assert ours.prob(symbol, context) == pytest.approx(theirs.score(symbol, context))


def test_deleted_interpolation_worked_by_hand():
    # (start, a) x2 and (a, end) x2 vote for bigrams; (start, b) ties at 0; (b, end) for unigrams.
    model = NgramModel.train([["a"], ["a"], ["b"]], 2, "interpolation")
    bigram = 4.5 / 6
    assert model.prob("</s>", ["a"]) == pytest.approx(bigram + (1 - bigram) * 3 / 7)


def test_em_finds_the_best_weights_for_the_held_out_data():
    training, held_out = zipfian(1, 200), zipfian(2, 200)
    fitted = NgramModel.train(training, 2, hmm_pos.Interpolation(held_out=held_out))
    grid = [hmm_pos.Interpolation([1 - w / 20, w / 20]) for w in range(20)]
    best = min(NgramModel.train(training, 2, given).perplexity(held_out) for given in grid)
    assert fitted.perplexity(held_out) <= best * 1.0001


def test_held_out_sentences_are_saved_without_their_words():
    smoothing = hmm_pos.Interpolation(held_out=[[("Secret", "PRP"), ("word", "MD"), ("x", "NEW")]])
    tagger = hmm_pos.train(TOY[:6], smoothing=smoothing)
    assert b"Secret" not in tagger.to_bytes()
    updated = hmm_pos.Tagger.from_bytes(tagger.to_bytes()).update(TOY[6:])
    assert updated.to_bytes() == hmm_pos.train(TOY, smoothing=smoothing).to_bytes()


def test_held_out_words_keep_their_capitals():
    """A capital on A foretells B, and only the held-out sentences that agree favour the bigrams."""

    def score(capital, small):
        held_out = [[(capital, "A"), ("b", "B")], [(small, "A"), ("c", "C")]]
        corpus = [[("Aa", "A"), ("b", "B")], [("aa", "A"), ("c", "C")]] * 5
        smoothing = hmm_pos.Interpolation(held_out=held_out)
        tagger = hmm_pos.train(corpus, preset="tnt", order=2, smoothing=smoothing)
        return hmm_pos.Tagger.from_bytes(tagger.to_bytes()).update([]).log_score(["Aa", "b"])

    assert score("Éa", "éa") == score("X", "x") == pytest.approx(math.log(0.5), abs=1e-3)
    assert score("éa", "Éa") < score("Éa", "éa") - 0.1
    assert score("éa", "éa") < score("Éa", "éa") - 0.1


def test_sentence_scores_are_the_product_of_their_steps():
    model = NgramModel.train(zipfian(0), 3, "katz")
    steps = [("a", ["<s>"]), ("zz", ["<s>", "a"]), ("</s>", ["a", "zz"])]
    expected = sum(math.log(model.prob(*step)) for step in steps)
    assert model.log_prob(["a", "zz"]) == pytest.approx(expected)
    assert model.perplexity([["a", "zz"]]) == pytest.approx(math.exp(-expected / 3))
    assert NgramModel.train([["a"]], 2, "mle").perplexity([["b"]]) == math.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: NgramModel.train([]), "no sequences"),
        (lambda: NgramModel.train(["a cat"]), "list of sentences"),
        (lambda: NgramModel.train([["<s>", "a"]]), "adds <s> itself"),
        (lambda: NgramModel.train([["a"]], order=0), "order must"),
        (lambda: NgramModel.train([["a"]], 2, hmm_pos.Interpolation([1])), "needs 2"),
        (lambda: NgramModel.train([["a"]]).prob("a", "the"), "list of strings"),
        (lambda: hmm_pos.Interpolation([0.5, 0.6]), "sum to 1"),
        (lambda: hmm_pos.AddLambda(-1), "lam must"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
