"""What a saved pipeline holds, and what loading it reads."""

import pytest
import spacy
import srsly
from spacy.tokens import Doc

import hmm_pos

from support.helpers import ROOT, TOY_TEXT


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config=config)
    return nlp


def tags(nlp, words):
    return [token.tag_ for token in nlp(Doc(nlp.vocab, list(words)))]


def through_bytes(nlp):
    config = spacy.util.load_config_from_str(nlp.config.to_str())
    return spacy.util.load_model_from_config(config).from_bytes(nlp.to_bytes())


ODD_WORDS = [":)", "a=b", "#1", ";)", "[x]", "$", "${x}", "%s", "*", "a.b", "1", "a b", "'", "é\n."]
ODD = dict.fromkeys(ODD_WORDS, "UH") | {"yer": "PRP$", "whos": ["WP$"], "USD": "$", "q": "''"}


@pytest.mark.parametrize("lexicon", [ODD, [*ODD.items(), ("@bob", "VB")], {"yer": "PRP$"}])
def test_any_lexicon_survives_saving_twice(tmp_path, english, lexicon):
    expected = [tag if isinstance(tag, str) else tag[0] for tag in dict(lexicon).values()]
    nlp = pipeline(lexicon=lexicon)
    nlp.initialize()
    for _ in range(2):
        nlp.to_disk(tmp_path)
        nlp = through_bytes(spacy.load(tmp_path))
        assert tags(nlp, dict(lexicon)) == expected
    nlp.get_pipe("hmm_tagger").tagger = english  # the lexicon now comes from the config
    assert tags(nlp, dict(lexicon)) == expected


def test_the_error_that_the_docs_quote_for_a_word_with_an_at_sign():
    with pytest.raises(Exception, match=r"\[E892\] Unknown function registry: 'bob'") as error:
        pipeline(lexicon={"@bob": "NNP"})
    assert str(error.value).splitlines()[0].strip(".") in (
        ROOT / "docs/reference/spacy.md"
    ).read_text("utf-8")


def test_a_plain_lexicon_stays_readable_in_the_config():
    assert 'Quil = "VB"' in pipeline(lexicon={"Quil": "VB"}).config.to_str()


@pytest.mark.parametrize("setting", ["corpus", "model", None])
def test_loading_reads_nothing_but_the_pipeline(tmp_path, monkeypatch, toy, setting):
    source = tmp_path / "US$ 1.txt"
    toy.save(source) if setting == "model" else source.write_text(TOY_TEXT)
    nlp = pipeline(**{setting: str(source)} if setting else {})
    source.unlink()
    nlp.to_disk(tmp_path / "nlp")
    monkeypatch.setattr(
        "hmm_pos.integrations.spacy.component.Recipe.build", lambda _: pytest.fail("built again")
    )
    assert tags(spacy.load(tmp_path / "nlp"), ["They"]) == ["PRP"]
    assert tags(through_bytes(nlp), ["They"]) == ["PRP"]


def test_a_pipeline_saved_by_the_first_release(tmp_path):
    model = (ROOT / "tests/data/format-1.hmm").read_bytes()
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer", name="hmm_tagger")  # to be replaced, in each saved form
    nlp.to_disk(tmp_path)
    config = nlp.config.copy()
    config["components"]["hmm_tagger"] = {
        "factory": "hmm_tagger", "model": "gone.hmm", "corpus": None, "options": {},
        "lexicon": None, "overwrite": False, "probabilities": False,
        "scorer": {"@scorers": "hmm_pos.scorer.v1"},
    }  # fmt: skip
    config.to_disk(tmp_path / "config.cfg")
    (tmp_path / "hmm_tagger").mkdir()
    (tmp_path / "hmm_tagger/model.hmm").write_bytes(model)
    (tmp_path / "hmm_tagger/cfg").write_text('{"writes_tags": true}')
    content = srsly.msgpack_loads(nlp.to_bytes())
    content["hmm_tagger"] = srsly.msgpack_dumps({"model": model, "writes_tags": True})
    from_bytes = spacy.lang.en.English.from_config(config).from_bytes(srsly.msgpack_dumps(content))
    words = ["The", "dog", "barks"]
    expected = [tag for _, tag in hmm_pos.Tagger.from_bytes(model).tag(words)]
    assert tags(spacy.load(tmp_path), words) == tags(from_bytes, words) == expected


def test_a_wrong_path_is_reported_at_once_or_if_deferred_on_first_use(tmp_path):
    with pytest.raises(FileNotFoundError, match="nowhere"):
        pipeline(model=str(tmp_path / "nowhere"))
    nlp = pipeline(model=str(tmp_path / "nowhere"), deferred=True)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        nlp("a")


def test_features_in_another_notation(tmp_path):
    sentence = [("a", "X", "NOUN", "pl|Case=Nom"), ("b", "Y", "VERB", "k=v=w||")]
    hmm_pos.train([sentence]).save(tmp_path / "m")
    doc = pipeline(model=str(tmp_path / "m"))("a b")
    assert [str(token.morph) for token in doc] == ["Case=Nom|pl=Yes", "k=v:w"]


def test_exclude(tmp_path, toy, english):
    source, target = (pipeline().get_pipe("hmm_tagger") for _ in range(2))
    source.tagger = toy
    source.to_disk(tmp_path / "whole")
    source.to_disk(tmp_path / "part", exclude=["model"])
    assert [path.name for path in (tmp_path / "part").iterdir()] == ["cfg"]
    target.from_bytes(source.to_bytes(exclude=["model"]))
    target.from_bytes(source.to_bytes(), exclude=["model"])
    target.from_disk(tmp_path / "whole", exclude=["model"])
    assert target.labels == english.tags
    source.to_disk(tmp_path / "other", exclude=["cfg"])
    assert [path.name for path in (tmp_path / "other").iterdir()] == ["model.hmm"]
    assert target.from_disk(tmp_path / "other", exclude=["cfg"]).labels == toy.tags
