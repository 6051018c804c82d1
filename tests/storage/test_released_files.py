"""Files that releases saved. Never regenerate them: they stand for what users have saved."""

import pytest

import hmm_pos
from hmm_pos.storage import model_file

from support.helpers import ROOT

MODEL, PIPELINE = ROOT / "tests/data/format-2.hmm", ROOT / "tests/data/format-2-pipeline"
TEXT = "The oxen waited atte ferry. We don't hum. The kine swam. The C++ hums."
# What 0.2.0 made of it. "oxen" and "ferry" are from the word list, "kine" and "C++" from the
# lexicon, and "atte" is a multiword token.
WORDS = "The oxen waited at the ferry . | We do n't hum . | The kine swam . | The C++ hums ."
TAGS = "DT NNS VBD IN DT NN . PRP VBP RB VB . DT NNS VBD . DT NN VBZ ."
LEMMAS = "the ox wait at the ferry . we do not hum . the cow swim . the C++ hum ."


@pytest.fixture(params=["as saved", "saved again", "rebuilt from its counts"])
def tagger(request):
    tagger = hmm_pos.load(MODEL)
    if request.param == "saved again":
        return hmm_pos.Tagger.from_bytes(tagger.to_bytes())
    return tagger if request.param == "as saved" else tagger.update([])


def test_a_model_of_format_2_keeps_all_that_it_was_given(tagger):
    counts = tagger.counts
    assert (counts.n_sentences, counts.n_tokens, len(counts.words)) == (20, 88, 28)
    assert {name: tally.total() for name, tally in counts.tallies.items()} == {
        "lemmas": 88, "runs": 60, "gaps": 80, "multiwords": 8, "listed": 3
    }  # fmt: skip
    assert counts.untagged.n_tokens == 19 and "herons" in counts.untagged.words
    assert tagger.lexicon == {"quillet": ("NN", "VB"), "C++": ("NN",), "kine": ("NNS",)}
    assert tagger.about == {"language": "English", "source": "Invented sentences", "licence": "MIT"}
    assert tagger.options.beam == 5


def test_a_model_of_format_2_splits_tags_and_lemmatises_as_it_did(tagger):
    assert " | ".join(map(" ".join, tagger.tokenize(TEXT))) == WORDS
    table = tagger.annotate(TEXT)
    assert (" ".join(table["tag"]), " ".join(table["lemma"])) == (TAGS, LEMMAS)
    assert table["feats"][[2, 8]].tolist() == [
        "Number=Plur|Person=3|Tense=Past",
        "Number=Plur|Person=1|Tense=Pres",
    ]
    assert tagger.log_score(["The", "oxen", "waited", "."]) == pytest.approx(-3.328, abs=1e-2)


def test_a_spacy_pipeline_of_format_2_opens_whole():
    import spacy

    nlp = spacy.load(PIPELINE)
    doc = nlp("The oxen waited atte weir. We don't hum.")
    assert [[f"{t.text}/{t.tag_}/{t.lemma_}" for t in sentence] for sentence in doc.sents] == [
        ["The/DT/the", "oxen/NNS/ox", "waited/VBD/wait", "atte/IN/at", "weir/NN/dam", "././."],
        ["We/PRP/we", "do/VBP/do", "n't/RB/not", "hum/VB/hum", "././."],
    ]
    assert str(doc[1].morph) == "Number=Plur"
    inside = nlp.get_pipe("hmm_tagger").tagger
    assert inside.counts == hmm_pos.load(MODEL).counts
    assert inside.lexicon.keys() == {"quillet", "C++", "kine", "weir", ":)"}


# Format 3 was saved by 0.3.0, from an invented language that needs each kind of rescorer.
MODEL_3 = ROOT / "tests/data/format-3.hmm"
TEXT_3 = (
    "tut oft hier nun ruf sieht oft hier nun ruf. sieht nun dort ochsen am kanu. sieht oft kine."
)


@pytest.fixture(params=["as saved", "saved again"])
def rescored(request):
    tagger = hmm_pos.load(MODEL_3)
    return tagger if request.param == "as saved" else hmm_pos.Tagger.from_bytes(tagger.to_bytes())


def test_a_model_of_format_3_keeps_all_that_it_was_given(rescored):
    counts = rescored.counts
    assert (counts.n_sentences, counts.n_tokens, len(counts.words)) == (1000, 7508, 23)
    assert {name: tally.total() for name, tally in counts.tallies.items()} == {
        "lemmas": 7508, "auxiliaries": 414, "runs": 6698, "gaps": 7698, "multiwords": 309,
        "listed": 2,
    }  # fmt: skip
    assert rescored.lexicon == {"kine": ("NOUN",)} and rescored.about["language"] == "Invented"
    model = model_file.decode(rescored.to_bytes(), "the model")
    for task in "sentences", "tokens", "tags", "features":
        assert model_file.unpack_rescorer(model, task, "the model").weights.any()


def test_a_model_of_format_3_splits_tags_and_lemmatises_as_it_did(rescored):
    assert [" ".join(map("/".join, sentence)) for sentence in rescored.tag_text(TEXT_3)] == [
        "tut/AUX oft/ADV hier/ADV nun/ADV ruf/VERB",
        "sieht/VERB oft/ADV hier/ADV nun/ADV ruf/NOUN ./PUNCT",
        "sieht/VERB nun/ADV dort/ADV ochsen/NOUN an/ADP dem/DET kanu/PROPN ./PUNCT",
        "sieht/VERB oft/ADV kine/NOUN ./PUNCT",
    ]
    table = rescored.annotate(TEXT_3)
    assert table["lemma"][[4, 9, 14, 17, 21]].tolist() == ["rufen", "ruf", "ochse", "kanu", "cow"]
    assert table["feats"][17] == "Case=Dat|Id=kanu"
    score = rescored.log_score(["tut", "oft", "hier", "nun", "ruf"])
    assert score == pytest.approx(-6.611, abs=1e-2)


def test_the_rescorers_of_format_3_are_at_work():
    table = hmm_pos.load(MODEL_3, rescore=False).annotate(TEXT_3)
    assert (table["tag"][9], table["feats"][17]) == ("VERB", "Case=Acc|Id=kanu")


def test_a_spacy_pipeline_of_format_3_opens_whole():
    import spacy

    nlp = spacy.load(ROOT / "tests/data/format-3-pipeline")
    doc = nlp("tut oft hier nun ruf am haus sieht oft nun wehr.")
    assert [" ".join(f"{t.text}/{t.tag_}/{t.lemma_}" for t in own[-3:]) for own in doc.sents] == [
        "ruf/VERB/rufen am/ADP/an haus/PROPN/haus",
        "nun/ADV/nun wehr/NOUN/damm ./PUNCT/.",
    ]
    inside = nlp.get_pipe("hmm_tagger").tagger
    assert inside.counts == hmm_pos.load(MODEL_3).counts
    assert inside.lexicon.keys() == {"kine", "wehr"}
    assert len(model_file.decode(inside.to_bytes(), "the model").rescorers) == 4
