"""Accuracy on real corpora. These use dev splits; test figures come from the benchmarks."""

import pytest

import hmm_pos
from hmm_pos.integrations.nltk import peers, tagged_sentences

from support.helpers import SMOOTHING, UNKNOWN, tags_of, words_of


@pytest.mark.parametrize(
    ("treebank_name", "column", "floor", "calibration"),
    [
        ("en_ewt", "xpos", 0.945, 0.015),
        ("en_ewt", "upos", 0.949, 0.015),
        ("tr_imst", "upos", 0.920, 0.015),
        ("hu_szeged", "upos+feats", 0.900, 0.03),
        ("mt_mudt", "xpos", 0.943, 0.015),
    ],
)
def test_default_options_serve_every_language(ud, treebank_name, column, floor, calibration):
    tagger = hmm_pos.train(ud(treebank_name, "train", column))
    result = hmm_pos.evaluate(tagger, ud(treebank_name, "dev", column))
    assert result.accuracy > floor
    assert result.calibration_error < calibration


def test_the_tnt_preset_matches_nltks_tnt(treebank, ud):
    for training, dev in treebank, [ud("en_ewt", split, "xpos") for split in ("train", "dev")]:
        ours = hmm_pos.evaluate(hmm_pos.train(training, preset="tnt"), dev).accuracy
        assert ours > peers.tnt(training).accuracy(dev) - 0.003


@pytest.mark.parametrize(
    "options", [{"smoothing": name} for name in SMOOTHING] + [{"unknown": name} for name in UNKNOWN]
)
def test_every_method_tags_treebank_sensibly(treebank, options):
    for preset in "default", "textbook":
        tagger = hmm_pos.train(treebank[0], preset=preset, **options)
        assert hmm_pos.evaluate(tagger, treebank[1][:200]).accuracy > 0.89
        sentence = tagger.tag(["The", "zorblat", "was", "on", "the", "table", "."])
        assert tags_of(sentence[:1] + sentence[2:]) == ["DT", "VBD", "IN", "DT", "NN", "."]
        # TnT's method trusts the longest ending, and the only -lat in this corpus is "flat".
        assert sentence[1][1] == "NN" or (preset, options) == ("textbook", {"unknown": "suffix"})


def test_the_bundled_model_in_any_case(english, ud):
    dev = ud("en_ewt", "dev")
    for rewrite, floor in (str, 0.942), (str.lower, 0.925), (str.upper, 0.925), (str.title, 0.91):
        gold = [[(rewrite(token[0]), token[1]) for token in sentence] for sentence in dev]
        assert hmm_pos.evaluate(english, gold).accuracy > floor


def test_updating_the_bundled_model_with_pairs_keeps_its_layers(english, ud):
    dev = ud("en_ewt", "dev")
    before = hmm_pos.evaluate(english, dev[1::2])
    updated = english.update([token[:2] for token in sentence] for sentence in dev[::2])
    after = hmm_pos.evaluate(updated, dev[1::2])
    assert after.accuracy > before.accuracy
    assert after.upos_accuracy > before.upos_accuracy - 0.001
    assert after.feats_accuracy > before.feats_accuracy - 0.001


def test_the_beam_loses_next_to_nothing(treebank):
    words = words_of(treebank[1])
    pruned, exact = (
        hmm_pos.train(treebank[0], beam=beam, rescore=False).tag_sents(words)
        for beam in (3.5, None)
    )
    assert sum(a != b for a, b in zip(pruned, exact, strict=True)) < 0.03 * len(words)


def test_smoothing_lowers_perplexity_on_brown(nltk_data):
    text = words_of(tagged_sentences("brown", categories="news"))
    names = "kneser-ney", "katz", "add-lambda"
    scores = [
        hmm_pos.NgramModel.train(text[:-400], 3, name).perplexity(text[-400:]) for name in names
    ]
    assert max(scores[:2]) < scores[2] / 2


def test_the_bundled_model_finds_imperatives(english, ud):
    gold = ud("en_ewt", "dev") + ud("en_gum", "dev")
    tagged = english.tag_sents([[token[0] for token in sentence] for sentence in gold])
    tags = [
        ours[1]
        for pair in zip(tagged, gold, strict=True)
        for ours, theirs in zip(*pair, strict=True)
        if "Mood=Imp" in theirs[3]
    ]
    assert tags.count("VB") >= 0.9 * len(tags) > 0


def test_lemma_accuracy_counts_the_lemmas_that_match(english, ud):
    gold = [sentence for sentence in ud("en_ewt", "dev")[:300] if all(sentence.lemmas or [""])]
    hits = [
        ours == theirs
        for sentence in gold
        for ours, theirs in zip(
            english.lemmatize([t[0] for t in sentence]), sentence.lemmas, strict=True
        )
    ]
    assert hmm_pos.evaluate(english, gold).lemma_accuracy == pytest.approx(sum(hits) / len(hits))
    assert 0.95 < sum(hits) / len(hits) < 1


def test_untagged_text_does_not_harm_a_model_of_twenty_thousand_words(ud):
    training, dev = (ud("hu_szeged", split, "upos+feats") for split in ("train", "dev"))
    alone, with_text = (
        hmm_pos.evaluate(hmm_pos.train(training, untagged=text), dev).accuracy
        for text in (None, words_of(ud("hu_szeged", "test")))
    )
    assert with_text > alone - 0.001
