"""Features that leave the lattice, and the second search that brings them back."""

import random

import pytest

import hmm_pos

from support.helpers import words_of

PERSONS = {"I": 1, "you": 2, "she": 3}


def corpus(seed, cases):
    """A verb repeats its subject's person. With `cases`, a noun's ending says what follows it."""
    generator, sentences = random.Random(seed), []
    for _ in range(1500):
        subject, case = generator.choice(list(PERSONS)), generator.choice("ao")
        person = f"Person={PERSONS[subject]}"
        noun = "".join(generator.choices("klmnpr", k=5)) + case
        after = ("up", "RP", "ADP", "") if cases and case == "a" else ("now", "RB", "ADV", "")
        sentences.append([
            (subject, "PRP", "PRON", person),
            (generator.choice(["saw", "took", "hid"]), "VBD", "VERB", person),
            (noun, "NN", "NOUN", f"Case={case}"),
            after,
        ])  # fmt: skip
    return sentences


@pytest.mark.parametrize("cases", [False, True])
def test_features_leave_the_lattice_only_where_they_do_not_help(cases):
    trained = hmm_pos.train(corpus(0, cases), respell=False)  # so that no PUNCT or NUM is added
    for tagger in trained, hmm_pos.Tagger.from_bytes(trained.to_bytes()):
        assert tagger.n_lattice_states == (len(tagger.states) - 1 if cases else 4)
        gold = corpus(1, cases)[:200]
        for words, sentence in zip(words_of(gold), gold, strict=True):
            assert [token[:4] for token in tagger.analyze(words)] == sentence
        text = "\n".join(map(" ".join, words_of(gold)))
        feats = tagger.annotate(text, ["feats"], lines=True)["feats"]
        assert feats.tolist() == [token[3] for sentence in gold for token in sentence]


def test_a_forced_tag_gets_features_of_its_own():
    tagger = hmm_pos.train(corpus(0, False)).with_lexicon({"now": "VBD"})
    assert tagger.analyze(["you", "now"])[1][1:4] == ("VBD", "VERB", "Person=2")
    assert tagger.analyze(["I", "kala"], allowed={1: "VBD"})[1].morph == "Person=1"
