"""A pipeline takes its language's model, and downloads none while it is being trained."""

import shutil
import sys

import pytest
import spacy
from spacy.tokens import Doc
from spacy.training import Example

from support.github import FRENCH
from support.helpers import ROOT, run

OURS = {"nlp": {"tokenizer": {"@tokenizers": "hmm_pos.Tokenizer.v1"}}}
TEXT = "Elle va au marché. Il pleut."
CLASSES = ["PRON", "VERB", "ADP", "NOUN", "PUNCT", "PRON", "VERB", "PUNCT"]


@pytest.mark.parametrize("config", [{}, OURS])
def test_a_saved_pipeline_holds_its_languages_model(french, tmp_path, config):
    nlp = spacy.blank("fr", config=config)
    nlp.add_pipe("hmm_tagger")
    nlp.initialize()
    assert not french.requests
    nlp.to_disk(tmp_path / "saved")
    shutil.rmtree(tmp_path / "cache")
    for doc in nlp(TEXT), spacy.load(tmp_path / "saved")(TEXT):
        assert [token.pos_ for token in doc] == CLASSES and doc[2].lemma_ == "à"
        assert [sentence.text for sentence in doc.sents] == ["Elle va au marché.", "Il pleut."]
    assert len(french.requests) == 6


def test_the_tokenizer_alone_and_a_model_by_name(french):
    assert [t.text for t in spacy.blank("fr", config=OURS)("l'eau")] == ["l'", "eau"]
    nlp = spacy.blank("xx")
    nlp.add_pipe("hmm_tagger", config={"model": "French"})
    assert [token.pos_ for token in nlp(TEXT)] == CLASSES


def test_a_multiword_token_is_read_as_its_words_on_every_path(french):
    nlp = spacy.blank("fr")
    nlp.add_pipe("sentencizer")
    nlp.add_pipe("hmm_tagger", config={"probabilities": True})
    doc = nlp.make_doc(TEXT)
    doc[3].pos_ = "NOUN"
    assert [token.pos_ for token in nlp(doc)] == CLASSES and doc[2]._.tag_probability > 0.9
    assert nlp(Doc(nlp.vocab, ["Elle", "va", "au"]))[2].lemma_ != "à"  # these are words already


def test_the_first_doc_is_cut_by_the_model_like_the_rest(french):
    nlp = spacy.blank("fr", config=OURS)
    nlp.add_pipe("hmm_tagger")
    docs = nlp.pipe([("l'eau", 1), ("l'eau", 2)], as_tuples=True)
    assert [(doc[0].text, context) for doc, context in docs] == [("l'", 1), ("l'", 2)]


@pytest.mark.parametrize("config", [{}, OURS])
def test_initialize_downloads_nothing(french, config):
    nlp = spacy.blank("fr", config=config)
    nlp.add_pipe("hmm_tagger")
    with pytest.raises(ValueError, match="no tags"):
        nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("Il neige"), {})])
    nlp.initialize(lambda: [Example.from_dict(nlp.make_doc("Il neige"), {"tags": ["A", "B"]})])
    assert nlp("neige")[0].tag_ == "B" and not french.requests


def test_spacy_train_downloads_nothing(french, tmp_path):
    (tmp_path / "own.conllu").write_text(FRENCH, "utf-8")
    run(sys.executable, "-m", "spacy", "convert", "own.conllu", ".", cwd=tmp_path)
    run(
        sys.executable, "-m", "spacy", "train", ROOT / "examples/spacy_config.cfg", "-o", "out",
        "--nlp.lang", "fr", "--nlp.tokenizer.@tokenizers", "hmm_pos.Tokenizer.v1",
        "--paths.train", "own.spacy", "--paths.dev", "own.spacy", cwd=tmp_path,
    )  # fmt: skip
    assert spacy.load(tmp_path / "out/model-last")("Il pleut.")[1].pos_ == "VERB"
    assert not french.requests


def test_sentences_are_left_to_a_component_that_sets_them():
    text = "It rains. It pours | We stay."
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger")
    assert next(nlp(text).sents).text == "It rains."
    nlp.add_pipe("sentencizer", config={"punct_chars": ["|"]})
    assert next(nlp(text).sents).text == "It rains. It pours |"
    with nlp.select_pipes(disable="sentencizer"):
        assert next(nlp(text).sents).text == "It rains."
