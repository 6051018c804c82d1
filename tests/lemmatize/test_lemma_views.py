"""Every way of asking for lemmas gives the same ones."""

import pickle

import pytest

import hmm_pos


def tokens(text):
    return [(word, tag, "", "", lemma) for word, tag, lemma in (t.split("/") for t in text.split())]


CORPUS = [
    tokens("The/D/the geese/N/goose saw/V/see a/D/a saw/N/saw ./P/."),
    tokens("The/D/the cats/N/cat saw/V/see the/D/the dogs/N/dog ./P/."),
    tokens("A/D/a dog/N/dog walked/V/walk the/D/the birds/N/bird ./P/."),
    tokens("Dogs/N/dog barked/V/bark ./P/."),
] * 3
WORDS = ["The", "ferrets", "saw", "a", "saw", "."]
LEMMAS = ["the", "ferret", "see", "a", "saw", "."]


@pytest.fixture(scope="module")
def tagger():
    return hmm_pos.train(CORPUS)


def every_way(tagger, words):
    lemmas = tagger.lemmatize(words)
    assert [token.lemma for token in tagger.analyze(words)] == lemmas
    assert tagger.annotate(" ".join(words))["lemma"].tolist() == lemmas
    assert tagger.annotate(" ".join(words), ["lemma"]).to_arrow()["lemma"].to_pylist() == lemmas
    return lemmas


def test_the_lemma_follows_the_tag(tagger):
    assert every_way(tagger, WORDS) == LEMMAS
    assert tagger.analyze(WORDS, allowed={2: "N"})[2].lemma == "saw"
    assert tagger.lemmatize([]) == []


def test_lemmas_survive_saving_pickling_and_updating(tagger):
    for copy in hmm_pos.Tagger.from_bytes(tagger.to_bytes()), pickle.loads(pickle.dumps(tagger)):
        assert every_way(copy, WORDS) == LEMMAS
    more = [tokens("The/D/the mice/N/mouse ran/V/run ./P/.")]
    assert tagger.update(more).to_bytes() == hmm_pos.train(CORPUS + more).to_bytes()


def test_a_lexicon_gives_lemmas_by_tag(tagger):
    listed = tagger.with_lexicon({"oxen": {"N": "ox"}, "ﬂew": {"V": "fly", "N": None}})
    listed = hmm_pos.Tagger.from_bytes(listed.to_bytes())
    assert every_way(listed, ["The", "oxen", "flew", "."]) == ["the", "ox", "fly", "."]
    assert every_way(listed, ["Oxen", "ﬂew", "."]) == ["ox", "fly", "."]
    assert listed.analyze(["A", "flew"], allowed={1: "N"})[1].lemma == "flew"
    assert listed.lexicon["oxen"] == ("N",)
    with pytest.raises(TypeError, match="a lemma for each tag"):
        tagger.with_lexicon({"oxen": {"N": 3}})


def test_a_first_word_and_the_same_word_later_keep_their_own_lemmas(tagger):
    listed = tagger.with_lexicon({"oxen": {"N": "ox"}, "Oxen": "N"})
    first, _, later = every_way(listed, ["Oxen", "saw", "Oxen"])
    assert first == "ox" != later


def test_a_model_without_lemmas_says_so():
    bare = hmm_pos.train([[token[:2] for token in sentence] for sentence in CORPUS])
    bare = hmm_pos.Tagger.from_bytes(bare.to_bytes())
    assert "lemma" not in bare.annotate("The cats saw.")
    assert bare.analyze(WORDS)[0].lemma == ""
    with pytest.raises(ValueError, match="no lemmas"):
        bare.lemmatize(WORDS)
    with pytest.raises(ValueError, match="no 'lemma'"):
        bare.annotate("The cats saw.", ["lemma"])
