"""`spacy.load("hmm_pos")`, and noun chunks without a parse."""

import pickle

import pytest
import spacy
from spacy.matcher import Matcher

TEXT = "The old farmer from New Zealand sold his two\ncows. They can't fly."
CHUNKS = ["The old farmer", "New Zealand", "his two\ncows", "They"]


def chunks(words):
    return [chunk.text for chunk in words.noun_chunks]


def test_the_pipeline_has_chunks_however_a_doc_comes_to_be(tmp_path, english):
    nlp = spacy.load("hmm_pos")
    nlp.to_disk(tmp_path)
    doc, content = nlp(TEXT), pickle.dumps(nlp(TEXT))
    restored = spacy.tokens.Doc(nlp.vocab).from_bytes(doc.to_bytes())
    for own in doc, restored, pickle.loads(content), spacy.load(tmp_path)(TEXT):
        assert chunks(own) == CHUNKS == english.phrases(TEXT)["phrase"].tolist()
    assert chunks(list(doc.sents)[1]) == ["They"] and chunks(nlp("")) == []
    assert next(doc.noun_chunks).label_ == "NP" and len(content) < 10**6


def test_a_name_is_propn_throughout():
    nlp = spacy.load("hmm_pos")
    matcher = Matcher(nlp.vocab)
    matcher.add("NAME", [[{"POS": "PROPN", "OP": "+"}]], greedy="LONGEST")
    found = matcher(nlp("She left New Zealand for the United States."), as_spans=True)
    assert sorted(span.text for span in found) == ["New Zealand", "United States"]


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({}, ["tagger", "attribute_ruler"]),
        ({"disable": ["parser", "ner"], "exclude": "textcat"}, ["tagger", "attribute_ruler"]),
        ({"enable": ["tagger"]}, ["tagger"]),
        ({"enable": "senter"}, ["tagger"]),
        ({"exclude": ["tagger", "tok2vec"], "disable": "attribute_ruler"}, []),
    ],
)
def test_the_components_of_spacys_pipelines_may_be_named(settings, names):
    nlp = spacy.load("hmm_pos", **settings)
    assert nlp.pipe_names == names and nlp("Dogs bark.")[0].tag_ == "NNS" * bool(names)


@pytest.mark.parametrize("config", [{"nlp.lang": "fr"}, {"nlp": {"lang": "French"}}])
def test_another_language(french, config):
    doc = spacy.load("hmm_pos", config=config)("Le chat boit l'eau.")
    assert (doc.lang_, chunks(doc)) == ("fr", ["Le chat", "l'eau"])


def test_a_language_that_spacy_cannot_cut_gets_our_tokenizer():
    for lang in "ja", "wo":
        config = {"nlp.lang": lang, "components.tagger.model": "en"}
        assert spacy.load("hmm_pos", config=config)("Dogs bark.")[0].tag_ == "NNS"
    with pytest.raises(ValueError, match="no model for the language 'tlh'"):
        spacy.load("hmm_pos", config={"nlp.lang": "tlh"})


def test_our_tokenizer_gives_spacys_norms():
    nlp = spacy.blank("en", config={"nlp": {"tokenizer": {"@tokenizers": "hmm_pos.Tokenizer.v1"}}})
    text = "We can't, and they're sure it won’t. The ca is here."
    assert [token.norm_ for token in nlp(text)] == [
        token.norm_ for token in spacy.blank("en")(text)
    ]


def test_beside_a_parser():
    nlp = pytest.importorskip("en_core_web_sm").load()
    text = "Only the very best of them flew. Geese left."
    before = chunks(nlp(text))
    nlp.replace_pipe("tagger", "hmm_tagger")
    assert chunks(nlp(text)) == before
    disable = ["parser", "lemmatizer"]
    for doc in nlp(text, disable=disable), *nlp.pipe([text], disable=disable):
        assert len(list(doc.sents)) == 2 and doc[-3].lemma_ == "goose"
