"""A word list teaches the guesser, and limits its own words."""

import unicodedata

import pytest

import hmm_pos

from support.helpers import TOY, UNKNOWN, tags_of


def candidates(tagger, word, before=("They", "like")):
    return set(tagger.analyze([*before, word])[-1].alternatives)


@pytest.mark.parametrize("unknown", UNKNOWN)
def test_a_listed_word_takes_only_its_tags(unknown):
    tagger = hmm_pos.train(TOY, word_list={"quillet": ["MD", "IN"]}, unknown=unknown)
    for before in ("The",), ("the",):  # with case, and with case ignored
        token = tagger.analyze([*before, "quillet"])[1]
        assert token.known and set(token.alternatives) == {"MD", "IN"}
    assert tagger.tag(["Quillet", "the", "cat"])[0][1] in ("MD", "IN")


def test_a_tag_from_the_corpus_is_never_lost():
    tagger = hmm_pos.train(TOY, word_list={"fish": "VBD"})
    assert candidates(tagger, "fish") == {"NN", "VB", "VBD"}
    assert tags_of(tagger.tag(["They", "like", "fish", "."]))[2] == "NN"


def test_other_spellings_of_a_word_keep_the_corpus_tag():
    decomposed = unicodedata.normalize("NFD", "café")
    tagger = hmm_pos.train([*TOY, [(decomposed, "NN")]], word_list={"café": "VB"})
    assert candidates(tagger, "café") == candidates(tagger, decomposed) == {"NN", "VB"}


def test_the_list_brings_a_tag_and_teaches_its_spelling():
    adverbs = [stem + "ly" for stem in ("slow", "bad", "quiet", "loud", "odd", "warm", "bold")]
    tagger = hmm_pos.train(TOY, word_list=dict.fromkeys(adverbs, "RB"))
    assert "RB" in tagger.tags and tagger.counts.n_tokens == sum(map(len, TOY))
    for word in "loudly", "grimly":
        assert tags_of(tagger.tag(["They", "swim", word, "."]))[2] == "RB"


def test_a_listed_tag_takes_the_layers_that_the_corpus_gives_it():
    corpus = [[("the", "DT", "DET", ""), ("cats", "NNS", "NOUN", "Number=Plur")]]
    token = hmm_pos.train(corpus, word_list={"oxen": "NNS"}).analyze(["oxen"])[0]
    assert (token.tag, token.pos, token.morph) == ("NNS", "NOUN", "Number=Plur")


def test_saving_and_updating_keep_the_list():
    listed = {"quillet": {"NN": "quill", "UH": None}, "sat": ("VBN",)}
    first = hmm_pos.Tagger.from_bytes(hmm_pos.train(TOY[:5], word_list=listed).to_bytes())
    assert first.update(TOY[5:]).to_bytes() == hmm_pos.train(TOY, word_list=listed).to_bytes()
    assert ("quillet", "NN", "quill") in first.counts.tallies["listed"]


def test_a_file_is_read_as_a_lexicon(tmp_path):
    (tmp_path / "words.txt").write_text("quillet NN VB\n")
    expected = hmm_pos.train(TOY, word_list={"quillet": ["NN", "VB"]}).to_bytes()
    assert hmm_pos.train(TOY, word_list=tmp_path / "words.txt").to_bytes() == expected


def test_an_empty_list_changes_nothing(toy):
    assert hmm_pos.train(TOY, word_list={}).to_bytes() == toy.to_bytes()


@pytest.mark.parametrize(
    ("listed", "error", "message"),
    [
        (["cat", "dog"], TypeError, "must be a dictionary"),
        ({"cat": None}, TypeError, "'cat': None"),
        ({"cat": {"NN": 3}}, TypeError, "give strings"),
        ({"cat": []}, ValueError, "give a word and its tag"),
        ({"cat": " "}, ValueError, "give a word and its tag"),
    ],
)
def test_a_wrong_list_is_refused(listed, error, message):
    with pytest.raises(error, match=message):
        hmm_pos.train(TOY, word_list=listed)


def test_a_list_in_another_tag_set_is_refused():
    words = [f"word{i}" for i in range(30)]
    with pytest.raises(ValueError, match=r"'n\.' for 'word0', are from another tag set"):
        hmm_pos.train([[(word, "NOUN") for word in words]], word_list=dict.fromkeys(words, "n."))


def test_a_list_makes_up_for_a_small_corpus(ud):
    training, dev = ud("mt_mudt", "train", "xpos"), ud("mt_mudt", "dev", "xpos")
    listed = {}
    for word, tag in (token for sentence in training for token in sentence):
        listed.setdefault(word, set()).add(tag)
    alone, helped = (hmm_pos.train(training[::11], word_list=each) for each in (None, listed))
    assert hmm_pos.evaluate(helped, dev).accuracy > hmm_pos.evaluate(alone, dev).accuracy + 0.05


def test_the_tags_that_a_list_adds_are_named(caplog):
    hmm_pos.train(TOY, word_list={"quillet": "NNN", "lake": "NN"})
    assert "'NNN' (for 'quillet')" in caplog.text and "lake" not in caplog.text


def test_a_dictionary_as_people_type_it(tmp_path):
    path = tmp_path / "words.csv"
    path.write_text('Headword,Part of speech\nfuss,"NN, VB"\n')
    assert hmm_pos.read_lexicon(path) == {"fuss": ["NN", "VB"]}
    path.write_text("oxen,ox,NNS\nlakes,lake,NNS\n")
    with pytest.raises(hmm_pos.FormatError, match="word, lemma, tag"):
        hmm_pos.read_lexicon(path)
