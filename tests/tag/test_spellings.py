"""Text as people write it, for the bundled model and for models that users train."""

import re
import unicodedata

import pytest

import hmm_pos
from hmm_pos.text.spelling import not_plain
from hmm_pos.text.typography import spellings

from support.helpers import tagged, tags_of


@pytest.fixture(scope="module", params=["bundled", "treebank", "ewt"])
def tagger(request):
    if request.param == "bundled":
        return hmm_pos.load()
    if request.param == "treebank":
        # This corpus has no straight quote, so none of its passages could teach a rescorer one.
        return hmm_pos.train(request.getfixturevalue("treebank")[0], rescore=False)
    return hmm_pos.train(request.getfixturevalue("ud")("en_ewt", "train", "xpos"))


def tags(tagger, text, tagset=None):
    return tags_of(tagger.tag(text.split(), tagset))


@pytest.mark.parametrize(
    "variants",
    [
        ["They were n't there .", "They were n’t there ."],
        ["It is Kim 's dog .", "It is Kim ’s dog ."],
        [
            'She said " stop " to him .',
            "She said “ stop ” to him .",
            "She said `` stop '' to him .",
        ],
        ["It fell -- and broke .", "It fell — and broke ."],
        ["He waited ... and left .", "He waited … and left ."],
        ["A loan ( a big one ) is due .", "A loan -LRB- a big one -RRB- is due ."],
        ["It rose 1/2 point .", r"It rose 1\/2 point ."],
        ["It costs $ 5 .", "It costs € 5 ."],
        [unicodedata.normalize(form, "The café was shut .") for form in ("NFC", "NFD")],
    ],
)
def test_spellings_are_tagged_alike(tagger, variants):
    assert len({tuple(tags(tagger, text)) for text in variants}) == 1
    for text in variants:
        assert [word for word, _ in tagger.tag(text.split())] == text.split()


def test_spellings_that_a_corpus_tags_differently_stay_apart():
    corpus = tagged("a/X —/LONG b/X\na/X --/SHORT b/X\nUS/NAME us/PRON\n``/OPEN ''/CLOSE") * 3
    corpus += tagged("ma1/N\nma3/V\nkır/V\nkir/N") * 3
    model = hmm_pos.train(corpus)
    assert [model.tag([word for word, _ in sentence]) for sentence in corpus] == corpus
    assert tags(model, "“ ”") == tags(model, '" "') == ["OPEN", "CLOSE"]


def test_hyphenated_words_whole_and_split(tagger):
    assert tags(tagger, "She is a well-known author .")[3:5] == ["JJ", "NN"]
    split = tags(tagger, "She is a well - known author .")
    assert split[3] == "RB" and split[4] in ("HYPH", ":") and split[5] in ("VBN", "JJ")


@pytest.mark.parametrize(
    ("token", "fitting"),
    [
        ("https://example.org/reading?page=12", {"ADD", "NN", "NNP"}),
        ("someone@example.org", {"ADD", "NN", "NNP"}),
        ("48,151.62", {"CD"}),
    ],
)
def test_addresses_and_numbers(tagger, token, fitting):
    found = tags(tagger, f"We sent it to {token} on Monday .")
    assert found[4] in fitting
    assert found[:3] + found[5:] == ["PRP", "VBD", "PRP", "IN", "NNP", "."]


@pytest.mark.parametrize("emoji", ["😀", "❤️", "👍🏽", ";)"])
def test_emoji(tagger, emoji):
    found = tags(tagger, f"We liked the new store {emoji}")
    assert found[:5] == ["PRP", "VBD", "DT", "JJ", "NN"]
    assert found[5] in ("NFP", "SYM", ":")
    assert tags(tagger, f"We liked {emoji} the store .")[2] in ("NFP", "SYM", ":")


def test_contractions_left_whole(tagger):
    assert not tagger.analyze(["They", "mustn't"])[1].known
    assert tags(tagger, "I'm afraid you don't know .") == ["PRP", "JJ", "PRP", "VBP", "VB", "."]
    assert tags(tagger, "We won the game .")[1] == "VBD"


def test_case_is_not_taken_at_face_value(tagger):
    assert tags(tagger, "THE COMPANY CLOSED TWO PLANTS") == ["DT", "NN", "VBD", "CD", "NNS"]
    assert tags(tagger, "Council Votes To Close The Old Bridge")[2:4] == ["TO", "VB"]
    assert tags(tagger, "i left it in london") == ["PRP", "VBD", "PRP", "IN", "NNP"]
    assert tags(tagger, "She joined General Motors in New York .")[2:4] in (
        ["NNP", "NNPS"],
        ["NNP"] * 2,
    )


def test_verb_or_auxiliary(tagger):
    assert tags(tagger, "She has a boat", "upos")[1] == "VERB"
    assert tags(tagger, "She has left", "upos")[1] == "AUX"
    assert tagger.analyze(["She", "has", "left"])[1].pos == "AUX"


def test_universal_classes_fit_the_newer_penn_tags(english):
    for tag, expected in {
        "HYPH": ".",
        "NFP": ".",
        "AFX": "ADJ",
        "-LRB-": ".",
        "MD": "VERB",
    }.items():
        assert english.tag(["x"], "universal", allowed={0: tag}) == [("x", expected)]


def test_an_unknown_tag_set_has_no_mapping():
    model = hmm_pos.train(tagged("il-/DEF kelb/NOM"))
    assert model.analyze(["kelb"])[0].pos == ""
    with pytest.raises(ValueError, match="no known mapping"):
        model.tag(["kelb"], tagset="upos")


def test_the_bundled_model_gives_all_three_layers(english):
    token = english.analyze(["Two", "dogs", "barked"])[1]
    assert token[:5] == ("dogs", "NNS", "NOUN", "Number=Plur", True)


def test_the_bundled_model_has_none_of_the_treebanks_contacts(english, ud):
    contact = re.compile(r"\w@\w|://\w+\.|^www\.\w|\d{3}[-./ ]\d{4}$")
    real = {token[0] for s in ud("en_ewt", "train") for token in s if contact.search(token[0])}
    assert len(real) > 200
    assert real.isdisjoint(english.counts.words)


def test_a_lexicon_holds_where_case_is_ignored(english):
    tagger = english.with_lexicon({"quillet": "VB", "Zorblat": "UH", "Bill": "NNP", "can": "NN"})
    assert tags(tagger, "THE QUILLET IS ON THE TABLE")[1] == "VB"
    assert tags(tagger, "They Can Fish In The River")[1] == "NN"
    assert tags(tagger, "we saw the zorblat")[3] == "UH"
    assert tags(tagger, "please pay the bill")[3] == "NN"
    assert tags(tagger, "We met the Quillet family .")[3] != "VB"


def test_compatibility_forms_are_looked_up_as_plain_ones(english):
    odd = ["The", "staﬀ", "were\u200b", "diﬃ\xadcult", "in", "２０２４", "\u200e."]
    plain = ["The", "staff", "were", "difficult", "in", "2024", "."]
    assert [t[1:-1] for t in english.analyze(odd)] == [t[1:-1] for t in english.analyze(plain)]


def test_the_kernel_asks_for_every_other_spelling():
    letters = [chr(code) for code in range(0x10000)]
    words = [*letters, *("a" + letter for letter in letters), *("か" + c for c in letters)]
    asked = set(not_plain(words))
    assert all(spellings(word) == (word,) for i, word in enumerate(words) if i not in asked)
