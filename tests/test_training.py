"""Counts, options, updating and steering."""

import pickle
import random

import pytest

import hmm_pos
from hmm_pos import Counts
from hmm_pos._util.arrays import unpack

from support.helpers import TOY, random_corpus, tagged, tags_of


@pytest.mark.parametrize("seed", range(20))
def test_counts_add_up_and_ignore_order(seed, monkeypatch):
    generator = random.Random(seed)
    old = random_corpus(generator, layered=seed % 2 == 0)
    new = random_corpus(generator, n_tags=5, n_words=9, layered=seed % 3 == 0)
    whole = Counts(old + new)
    assert Counts(old) + Counts(new) == sum([Counts(new), Counts(), Counts(old)]) == whole
    assert Counts(old) != whole
    shuffled = generator.sample(old + new, len(old + new))
    monkeypatch.setattr("hmm_pos.corpus.counts._CHUNK_TOKENS", 7)
    assert Counts(iter(shuffled)) == whole

    together = hmm_pos.train(shuffled, smoothing="katz").to_bytes()
    first = hmm_pos.train(old, smoothing="katz")
    assert first.update(new).to_bytes() == together
    assert hmm_pos.Tagger.from_bytes(first.to_bytes()).update(Counts(new)).to_bytes() == together
    assert first.counts == Counts(old)


def test_counts_hold_what_they_say():
    counts = Counts(tagged("A/X b/Y\nb/Y"))
    assert (counts.words, counts.n_tokens, counts.n_sentences) == (("A", "b"), 3, 2)

    def rows(table):
        return {
            tuple(row[:3]): row[3] for row in zip(*unpack(table.keys), table.counts, strict=True)
        }

    assert rows(counts.before) == {(0, 1, 0): 1, (1, 2, 1): 1, (1, 2, 0): 1}
    assert rows(counts.after) == {(0, 1, 2): 1, (1, 2, 0): 2}
    assert rows(counts.trigrams) == dict.fromkeys(
        [(0, 0, 3), (0, 3, 4), (3, 4, 0), (0, 0, 4), (0, 4, 0)], 1
    )


def test_tokens_may_be_lists_and_layers_may_be_blank():
    assert Counts([[["a", "X"], ("b", "Y", "_", None)], []]) == Counts([[("a", "X"), ("b", "Y")]])


def test_a_bare_tag_is_shared_among_the_layered_states():
    layered = [[("is", "VBZ", "AUX", "")]] * 9 + [
        [(w, "VBZ", "VERB", "")] for w in ("runs", "eats", "sits")
    ]
    tagger = hmm_pos.train(layered).update(tagged("is/VBZ\nblorps/VBZ\nhm/NEW"))
    assert {state for state in tagger.states if state.tag == "VBZ"} == {
        ("VBZ", "AUX", ""),
        ("VBZ", "VERB", ""),
    }
    tokens = [tagger.analyze([word])[0] for word in ("is", "blorps", "hm")]
    assert [(t.tag, t.pos) for t in tokens] == [("VBZ", "AUX"), ("VBZ", "VERB"), ("NEW", "X")]


def test_a_verb_can_take_features_that_it_was_never_seen_with():
    def sentence(person, verb):
        return [
            (f"p{person}", "PRP", "PRON", f"Person={person}"),
            (verb, "VBD", "VERB", f"Person={person}"),
        ]

    corpus = [sentence(person, verb) for person in (1, 3, 1, 3) for verb in "abcdefghijkl"]
    tagger = hmm_pos.train(corpus + [sentence(3, "only")] * 12, lexicalized=False)
    assert tagger.analyze(["p1", "only"])[1].morph == "Person=1"


def test_agreement_reaches_pairs_of_tags_that_were_never_seen():
    forms = [(case, number, gender) for case in "NAD" for number in "SP" for gender in "MF"]

    def phrase(case, number, gender, noun):
        feats = f"Case={case}|Number={number}|Gender={gender}"
        return [("adj" + case + number + gender, "ADJ|" + feats), (noun, "NOUN|" + feats)]

    seen = [phrase(*form, "thing") for form in forms[1:] for _ in range(20)]
    apart = [[token] for token in phrase(*forms[0], "thing") for _ in range(20)]
    words, expected = zip(*phrase(*forms[0], "thing"), strict=True)
    rival = expected[0], "NOUN|Case=D|Number=P|Gender=F"
    gaps = []
    for agreement in False, True:
        tagger = hmm_pos.train(seen + apart, agreement=agreement, context_weight=0, order=2)
        gaps.append(tagger.log_score(words, expected) - tagger.log_score(words, rival))
    assert gaps[1] > gaps[0] + 1


def test_allowed_steers_the_neighbours(english, toy):
    for tagger in english, toy:
        words = ["They", "can", "fish", "."]
        assert tags_of(tagger.tag(words)) == ["PRP", "MD", "VB", "."]
        assert tags_of(tagger.tag(words, allowed={1: "VBP"})) == ["PRP", "VBP", "NN", "."]
        assert tagger.analyze(words, {-3: ["VBP", "IN"]})[1].alternatives.keys() == {"VBP", "IN"}


def test_n_best_can_be_steered(toy):
    ranked = toy.n_best(["They", "can", "fish"], 99, {1: "VBP"})
    assert {tags[1] for tags, _ in ranked} == {"VBP"}
    assert sum(probability for _, probability in ranked) == pytest.approx(1, abs=0.01)


def test_a_lexicon_replaces_candidates_and_lasts(english, toy, tmp_path):
    tagger = english.with_lexicon({"quillet": ["NN", "VB"], "can": "VBP"})
    assert tagger.tag(["We", "will", "quillet", "it"])[2][1] == "VB"
    assert tagger.tag(["Take", "the", "quillet"])[2][1] == "NN"
    assert tags_of(tagger.tag(["They", "can", "fish", "."])) == ["PRP", "VBP", "NN", "."]
    assert english.tag(["They", "can", "fish"])[1][1] == "MD"

    toy.with_lexicon({"cat": "VB"}).with_lexicon({"it's": "MD"}).save(tmp_path / "m")
    later = pickle.loads(pickle.dumps(hmm_pos.load(tmp_path / "m").update(TOY)))
    tokens = later.analyze(["the", "cat", "it’s"])
    assert [(t.alternatives.keys(), t.known) for t in tokens[1:]] == [
        ({"VB"}, True),
        ({"MD"}, True),
    ]


def test_options_override_their_preset_and_are_saved():
    tagger = hmm_pos.train(TOY, preset="tnt", beam=2, smoothing=hmm_pos.AddLambda(0.5))
    options = hmm_pos.Tagger.from_bytes(tagger.to_bytes()).options
    assert (options.beam, options.smoothing, options.unknown.name) == (
        2,
        hmm_pos.AddLambda(0.5),
        "suffix",
    )
    assert hmm_pos.train(TOY, **options.to_json()).to_bytes() == tagger.to_bytes()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"smoothing": "kats"}, "'katz'.*'kneser-ney'"),
        ({"unknown": None}, "'weischedel'"),
        ({"smothing": "katz"}, "'smoothing'"),
        ({"preset": "hunpos"}, "'textbook', 'tnt'"),
        ({"smoothing": {"name": "katz", "lam": 1}}, "'k'"),
        ({"order": 4}, "from 1 to 3"),
        ({"beam": float("nan")}, "beam must"),
        ({"beam": float("inf")}, "beam must"),
        ({"max_candidates": 0}, "at least 1"),
        ({"max_candidates": 10**30}, "max_candidates must"),
        ({"lexicalized": "no"}, "True or False"),
    ],
)
def test_a_wrong_option_lists_the_right_ones(options, message):
    with pytest.raises(ValueError, match=message):
        hmm_pos.train(TOY, **options)


@pytest.mark.parametrize(
    ("sentences", "error", "message"),
    [
        ([], ValueError, "no tagged sentences"),
        ([[]], ValueError, "no tagged sentences"),
        ([*TOY, [("a", None)]], ValueError, "sentence 11 .* no tag"),
        ([[("a", "")]], ValueError, "sentence 1 .* no tag"),
        ([[("cats", "cat", "NNS")]], TypeError, "upos, feats"),
        ([[("a", 3)]], TypeError, "must be strings"),
        (TOY[0], TypeError, "list of sentences"),
        ([["ab", "cd"]], TypeError, r"\(word, tag\)"),
        ("corpus.conllu", TypeError, "list of sentences"),
        ([[("a", str(i))] for i in range(500)], ValueError, "500 different tags"),
        (([("a", str(i))] for i in range(10**12)), ValueError, "8,193 different tags"),
    ],
)
def test_bad_training_data(sentences, error, message):
    with pytest.raises(error, match=message):
        hmm_pos.train(sentences)


def test_the_most_tags_that_a_model_may_have():
    names = ["".join(chr(97 + int(digit)) for digit in str(i)) for i in range(8192)]
    corpus = [[(name, f"T{name}"), (name, f"T{name}")] for name in names]
    tagger = hmm_pos.Tagger.from_bytes(hmm_pos.train(corpus).to_bytes())
    assert tagger.tag_sents([[name] for name in names[::50]]) == [s[:1] for s in corpus[::50]]
    assert all(len(token.alternatives) <= 20 for token in tagger.analyze(["zzz"] * 30))
