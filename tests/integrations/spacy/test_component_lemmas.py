"""Who sets `lemma_` in a pipeline."""

import pickle

import pytest
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

import hmm_pos

SENTENCES = [
    [("geese", "N", "NOUN", "", "goose"), ("flew", "V", "VERB", "", "fly")],
    [("cats", "N", "NOUN", "", "cat"), ("walked", "V", "VERB", "", "walk")],
]


@Language.component("shouting_lemmatizer", assigns=["token.lemma"])
def shout(doc):
    for token in doc:
        token.lemma_ = token.lemma_ or token.text.upper()
    return doc


@pytest.fixture
def pipeline(tmp_path):
    hmm_pos.train(SENTENCES * 3).save(tmp_path / "m")

    def make(**config):
        nlp = spacy.blank("en")
        nlp.add_pipe("hmm_tagger", config={"model": str(tmp_path / "m"), **config})
        return nlp

    return make


def lemmas(doc):
    return [token.lemma_ for token in doc]


def test_lemmas_are_set_and_kept_like_tags(pipeline):
    assert lemmas(pipeline()("geese  flew")) == ["goose", " ", "fly"]
    assert lemmas(pipeline(lemmas=False)("geese flew")) == ["", ""]
    for overwrite, first in (False, "mine"), (True, "goose"):
        nlp = pipeline(overwrite=overwrite)
        assert lemmas(nlp(Doc(nlp.vocab, ["geese", "flew"], lemmas=["mine", ""]))) == [first, "fly"]


def test_a_lemmatizer_has_the_job_while_it_runs(pipeline, tmp_path):
    nlp = pipeline()
    nlp.add_pipe("shouting_lemmatizer")
    nlp.to_disk(tmp_path / "nlp")
    for other in nlp, spacy.load(tmp_path / "nlp"), pickle.loads(pickle.dumps(nlp)):
        assert lemmas(other("geese")) == ["GEESE"]
        with other.select_pipes(disable="shouting_lemmatizer"):
            assert lemmas(other("geese")) == ["goose"]
        other.remove_pipe("shouting_lemmatizer")
        assert lemmas(other("geese")) == ["goose"]
    nlp = pipeline(lemmas=True)
    nlp.add_pipe("shouting_lemmatizer")
    assert lemmas(nlp("geese")) == ["goose"]


def test_lemmas_outlive_memory_zones(pipeline):
    nlp = pipeline()
    for _ in range(2):
        with nlp.memory_zone():
            assert lemmas(nlp("geese flew")) == ["goose", "fly"]
        assert "goose" not in nlp.vocab.strings
    assert lemmas(nlp("geese flew")) == ["goose", "fly"]


def test_a_lexicons_lemmas_survive_saving(pipeline, tmp_path):
    pipeline(lexicon={"mice": {"N": "mouse"}}).to_disk(tmp_path / "nlp")
    assert lemmas(spacy.load(tmp_path / "nlp")("mice flew")) == ["mouse", "fly"]


def test_the_score(pipeline):
    nlp = pipeline()
    example = Example.from_dict(nlp.make_doc("geese flew"), {"lemmas": ["goose", "flee"]})
    assert nlp.evaluate([example])["lemma_acc"] == 0.5
