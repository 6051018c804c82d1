"""The component in a pipeline, against the real spaCy."""

import copy
import pickle
import random
import sys

import pytest
import spacy
from spacy.tokens import Doc

import hmm_pos

from support.helpers import TOY, missing, needs_posix, python, run


def pipeline(**config):
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config=config)
    return nlp


def layers(doc):
    return [(token.tag_, token.pos_, str(token.morph)) for token in doc]


def tags(doc):
    return [token.tag_ for token in doc]


def test_it_needs_no_import_or_nltk_and_costs_other_pipelines_nothing(tmp_path):
    program = """if True:
        import sys, spacy
        sys.modules["nltk"] = None
        nlp = spacy.blank("en")
        assert not [name for name in sys.modules if name.startswith("hmm_pos._native")]
        nlp.add_pipe("hmm_tagger")
        print(*(f"{t.tag_}/{t.pos_}/{t.morph}" for t in nlp("Two dogs")[1:]))"""
    assert python(program, cwd=tmp_path) == "NNS/NOUN/Number=Plur\n"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            'He said "Go." Book it (now!) Time flies',
            ['He said " Go . "', "Book it ( now ! )", "Time flies"],
        ),
        ("Old news\n\nBook that flight", ["Old news", "Book that flight"]),
        (" the  old\nbridge\xa0fell ", ["the old bridge fell"]),
    ],
)
def test_sentences_and_whitespace(english, text, sentences):
    nlp = pipeline(probabilities=True)
    doc = nlp(text)
    expected = [token for sentence in sentences for token in english.analyze(sentence.split())]
    found = [
        (t.text, t.tag_, t.pos_, str(t.morph), t._.tag_probability) for t in doc if not t.is_space
    ]
    assert found == [(*token[:4], token.probability) for token in expected]
    assert all((t.tag_, t.pos_) == ("_SP", "SPACE") for t in doc if t.is_space)
    assert len(nlp("")) == 0 and tags(nlp(" ")) == ["_SP"]


def test_the_docs_own_boundaries_are_used_and_kept(english):
    nlp, words = pipeline(probabilities=True), ["the", "can", ".", "fish", "book", "it"]
    doc = nlp(Doc(nlp.vocab, words, sent_starts=[True, False, False, False, True, False]))
    expected = english.analyze(words[:4]) + english.analyze(words[4:])
    assert [t._.tag_probability for t in doc] == [t.probability for t in expected]
    assert len(list(doc.sents)) == 2


def test_sentence_starts_are_marked_unless_turned_off():
    text = " \nDr. Lee left at 5 p.m. on Monday.  She said so.\n\nOld news\n"
    assert not pipeline(sentences=False)(text).has_annotation("SENT_START")
    nlp = pipeline(sentences=True)
    expected = [" \nDr. Lee left at 5 p.m. on Monday.  ", "She said so.\n\n", "Old news\n"]
    doc = nlp(text)
    assert [sentence.text_with_ws for sentence in doc.sents] == expected
    assert doc.has_annotation("SENT_START", require_complete=True)
    doc = nlp.make_doc("We left. They stayed and so on. It rained.")
    doc[3].is_sent_start, doc[5].is_sent_start = False, True
    assert list(map(str, nlp(doc).sents)) == ["We left. They stayed", "and so on.", "It rained."]


def test_the_component_changes_nothing_but_its_own_attributes():
    rng = random.Random(0)
    pieces = ["The", "dogs", "can't", "é", "😀", ".", "?", "\n\n", " ", "number", "x" * 200]
    texts = [" ".join(rng.choices(pieces, k=rng.randrange(90))) for _ in range(40)]
    others = ["ORTH", "SPACY", "IDX", "NORM", "HEAD", "DEP", "ENT_IOB", "ENT_TYPE", "ENT_ID"]
    nlp = pipeline(sentences=True)
    for text in texts:
        doc = nlp.make_doc(text)
        for token in list(doc)[::7]:
            token.tag_, token.ent_type_ = "NN", "ORG"
        before = doc.to_array(others).tolist()
        assert nlp(doc).to_array(others).tolist() == before
        assert all(token.tag and token.lemma and token.is_sent_start is not None for token in doc)
        assert set(tags(doc)[::7]) <= {"NN"}


def test_kept_tags_steer_their_neighbours():
    def tagged(nlp, **given):
        doc = nlp.make_doc("They can fish.")
        for name, value in given.items():
            setattr(doc[1], name, value)
        return nlp(doc)

    assert tags(tagged(pipeline(), tag_="VBP")) == ["PRP", "VBP", "NN", "."]
    assert layers(tagged(pipeline(), pos_="NOUN"))[1][:2] == ("NN", "NOUN")
    assert tags(tagged(pipeline(), tag_="MINE")) == ["PRP", "MINE", "VB", "."]
    assert tags(tagged(pipeline(overwrite=True), tag_="VBP")) == ["PRP", "MD", "VB", "."]


def test_words_that_are_reserved_symbols(english):
    words = ["the", "root", "number", "X", "dep"]
    nlp = pipeline()
    assert tags(nlp(Doc(nlp.vocab, words))) == [tag for _, tag in english.tag(words)]


def test_memory_zones_and_sourcing():
    expected = layers(pipeline()("Well, dogs bark."))
    sourced = spacy.blank("en")
    sourced.add_pipe("hmm_tagger", source=pipeline())
    for nlp in pipeline(), sourced:
        for _ in range(2):
            with nlp.memory_zone():
                assert layers(nlp("Well, dogs bark.")) == expected
        assert layers(nlp("Well, cats purr!")) == layers(pipeline()("Well, cats purr!"))


def test_error_handlers():
    nlp, errors = pipeline(options={"order": 2}), []
    with pytest.raises(ValueError, match="no data"):
        nlp("a")
    nlp.set_error_handler(lambda name, *_: errors.append(name))
    assert list(nlp.pipe(["a", "b"])) == [] and errors == ["hmm_tagger"] * 2


def test_labels_and_analysis(english):
    nlp = pipeline()
    assert tuple(nlp.meta["labels"]["hmm_tagger"]) == english.tags
    summary = nlp.analyze_pipes()["summary"]["hmm_tagger"]
    attributes = ["tag", "pos", "morph", "lemma", "is_sent_start"]
    assert summary["assigns"] == [f"token.{name}" for name in attributes]
    assert summary["scores"] == ["tag_acc", "pos_acc", "morph_acc", "lemma_acc"]


def test_a_saved_pipeline_needs_none_of_its_sources(toy, tmp_path):
    toy.save(tmp_path / "m")
    (tmp_path / "lexicon").write_text("can VBP")
    nlp = pipeline(model=str(tmp_path / "m"), lexicon=str(tmp_path / "lexicon"))
    nlp.to_disk(tmp_path / "nlp")
    (tmp_path / "m").unlink()
    (tmp_path / "lexicon").unlink()
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    for other in (
        spacy.load(tmp_path / "nlp"),
        from_bytes,
        pickle.loads(pickle.dumps(nlp)),
        copy.deepcopy(nlp),
    ):
        assert tags(other("They can fish.")) == ["PRP", "VBP", "NN", "."]
        assert other.get_pipe("hmm_tagger").labels == toy.tags
    with pytest.raises(FileNotFoundError):
        pipeline(model=str(tmp_path / "m"))


def test_a_lexicon_in_the_config_survives_saving(tmp_path):
    pipeline(lexicon={"yer": ["PRP$"], "Quil": "VB", "U.X.": "NN"}).to_disk(tmp_path)
    nlp = spacy.load(tmp_path)
    assert tags(nlp(Doc(nlp.vocab, ["Quil", "yer", "U.X."]))) == ["VB", "PRP$", "NN"]


@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_posix("fork")), "spawn"])
def test_two_processes(tmp_path, method):
    (tmp_path / "job.py").write_text(f"""if __name__ == "__main__":
    import multiprocessing, spacy
    multiprocessing.set_start_method("{method}")
    nlp = spacy.blank("en")
    nlp.add_pipe("hmm_tagger", config={{"probabilities": True}})
    texts = [f"They saw {{n}} dogs." for n in range(40)]
    one, two = (
        [(t.tag_, t.pos_, str(t.morph), t._.tag_probability) for d in docs for t in d]
        for docs in (nlp.pipe(texts), nlp.pipe(texts, n_process=2, batch_size=7))
    )
    print(one == two, len(one))""")
    assert run(sys.executable, "job.py", cwd=tmp_path).stdout.split() == ["True", "200"]


def test_a_foreign_tag_set_leaves_pos_alone(tmp_path):
    hmm_pos.train([[(word, "x" + tag) for word, tag in s] for s in TOY]).save(tmp_path / "m")
    assert layers(pipeline(model=str(tmp_path / "m"))("The  cat")) == [
        ("xDT", "", ""), ("_SP", "", ""), ("xNN", "", "")
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("corpus", "determiner"), [("treebank", "DT"), ("brown", "AT"), ("masc_tagged", "DT")]
)
def test_named_corpora_feed_a_rule_lemmatizer(nltk_data, tmp_path, corpus, determiner):
    nlp = pipeline(corpus=corpus, options={"smoothing": "kneser-ney"})
    nlp.add_pipe("lemmatizer", config={"mode": "rule"})
    nlp.initialize()
    doc = nlp("The mice have eaten.")
    assert (doc[0].tag_, [t.pos_ for t in doc]) == (
        determiner,
        ["DET", "NOUN", "AUX", "VERB", "PUNCT"],
    )
    assert (doc[1].lemma_, doc[3].lemma_) == ("mouse", "eat")
    nlp.to_disk(tmp_path)
    program = (
        "import sys, spacy; sys.modules['nltk'] = None; print(spacy.load('.')('The cat')[0].tag_)"
    )
    assert python(program, cwd=tmp_path) == determiner + "\n"


def test_replacing_the_tagger_of_en_core_web_sm(tmp_path):
    if not spacy.util.is_package("en_core_web_sm"):
        missing("en_core_web_sm is not installed (docs/development.md)")
    text = "The children were feeding two rabbits in Paris."

    def reading(nlp):
        doc = nlp(text)
        return [(t.lemma_, t.dep_, t.ent_type_) for t in doc], list(map(str, doc.noun_chunks))

    nlp = spacy.load("en_core_web_sm")
    expected = reading(nlp)
    nlp.replace_pipe("tagger", "hmm_tagger")
    nlp.to_disk(tmp_path)
    assert reading(nlp) == reading(spacy.load(tmp_path)) == expected

    fast = spacy.load("en_core_web_sm", exclude=["tok2vec", "tagger", "parser", "senter", "ner"])
    fast.add_pipe("hmm_tagger", first=True)
    assert [t.lemma_ for t in fast(text)] == [lemma for lemma, _, _ in expected[0]]


def test_another_language_does_not_get_the_english_model(toy):
    nlp = spacy.blank("de")
    component = nlp.add_pipe("hmm_tagger", config={"lexicon": {"Hund": "VB"}})
    with pytest.raises(ConnectionError, match="German-GSD has to be downloaded"):
        nlp("Der Hund")
    component.tagger = toy
    assert tags(nlp("Der Hund"))[1] == "VB"
