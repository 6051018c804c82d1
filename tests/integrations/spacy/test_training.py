"""Training the component, in Python and with spaCy's commands."""

import json
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin
from spacy.training import Example

import hmm_pos
from hmm_pos.corpus.sentence import Sentence

from support.helpers import ROOT, TOY, run

CONFIG = ROOT / "examples/spacy_config.cfg"
GOLD = {"tags": ["A", "B"], "pos": ["DET", "NOUN"], "morphs": ["", "Number=Sing"]}


def command(*arguments, cwd):
    return run(sys.executable, "-m", "spacy", *arguments, cwd=cwd).stdout


@pytest.mark.parametrize("given", [["tags"], ["pos"], ["morphs"], ["pos", "morphs"], list(GOLD)])
def test_it_learns_the_layers_that_the_data_has(given):
    nlp = spacy.blank("en")
    component = nlp.add_pipe("hmm_tagger", config={"options": {"order": 2}})
    reference = Doc(nlp.vocab, ["a", "cat"], **{name: GOLD[name] for name in given})
    examples = [Example(nlp.make_doc("a cat"), reference)]
    nlp.initialize(lambda: examples)
    nlp.initialize()  # with no data, it must not wipe the model
    component.from_bytes(component.to_bytes())
    doc = nlp("a cat")
    found = {
        "tags": [t.tag_ for t in doc],
        "pos": [t.pos_ for t in doc],
        "morphs": [str(t.morph) for t in doc],
    }
    assert found == {name: GOLD[name] if name in given else ["", ""] for name in GOLD}
    scores = nlp.evaluate(examples)
    names = {"tags": "tag_acc", "pos": "pos_acc", "morphs": "morph_acc"}
    assert {name: scores[key] for name, key in names.items()} == {
        n: 1 if n in given else None for n in GOLD
    }


def test_whitespace_and_untagged_tokens_are_not_counted():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("hmm_tagger")
    reference = Doc(nlp.vocab, ["a", "\n", "b", "c", "d"], tags=["A", "_SP", "B", "", "D"])
    pos_only = Doc(nlp.vocab, ["e"], pos=["NOUN"])
    nlp.initialize(lambda: [Example(doc.copy(), doc) for doc in (pos_only, reference, pos_only)])
    assert component.tagger.counts == hmm_pos.Counts([[("a", "A"), ("b", "B")], [("d", "D")]])


def test_examples_teach_spacing_and_lemmas():
    nlp = spacy.blank("en")
    component = nlp.add_pipe("hmm_tagger")
    words, tags = ["Cats", "\n", "sat", "."], ["N", "_SP", "V", "P"]
    reference = Doc(nlp.vocab, words, [False] * 4, tags=tags, lemmas=["cat", "\n", "sit", ""])
    nlp.initialize(lambda: [Example(nlp.make_doc(reference.text), reference)])
    tokens = [("Cats", "N"), ("sat", "V"), (".", "P")]
    expected = Sentence(tokens, lemmas=["cat", "sit", ""], spaces=[True, False, True])
    assert component.tagger.counts == hmm_pos.Counts([expected]) != hmm_pos.Counts([tokens])


def test_the_reader_takes_labels_that_spacy_would_refuse(tmp_path):
    (tmp_path / "a.conllu").write_text("1\ta\ta\tCONJ\tX\tpl|k=v=w\t0\troot\t_\t_\n\n")
    reader = spacy.registry.readers.get("hmm_pos.Corpus.v1")(str(tmp_path / "a.conllu"))
    [[token]] = [example.reference for example in reader(spacy.blank("xx"))]
    assert (token.tag_, token.pos_, str(token.morph)) == ("X", "", "k=v:w|pl=Yes")


def test_a_treebanks_folder_gives_its_training_split_and_says_so(tmp_path, caplog):
    for split in "train", "test":
        (tmp_path / f"x-ud-{split}.conllu").write_text(f"1\t{split}\t_\tX\t_\t_\t0\troot\t_\t_\n")
    nlp = spacy.blank("xx")
    component = nlp.add_pipe("hmm_tagger", config={"corpus": str(tmp_path)})
    assert list(component.tagger.counts.words) == ["train"]
    assert "the train split" in caplog.text and "x-ud-train.conllu" in caplog.text
    make = spacy.registry.readers.get("hmm_pos.Corpus.v1")
    for settings, text in ({}, "train"), ({"split": "test"}, "test"):
        assert [e.reference[0].text for e in make(str(tmp_path), **settings)(nlp)] == [text]


@pytest.fixture
def project(tmp_path):
    """A folder with .spacy data, and the example config pointed at it."""
    vocab = spacy.blank("en").vocab
    docs = [Doc(vocab, [w for w, _ in s], tags=[t for _, t in s]) for s in TOY * 15]
    DocBin(docs=docs).to_disk(tmp_path / "data.spacy")
    DocBin(docs=docs).to_disk(tmp_path / "dev.spacy")
    config = CONFIG.read_text("utf-8").replace("nltk:treebank", "data.spacy")
    (tmp_path / "config.cfg").write_text(
        config.replace("dev = ${paths.train}", 'dev = "dev.spacy"')
    )
    return tmp_path


def trained_counts(path):
    return spacy.load(path).get_pipe("hmm_tagger").tagger.counts


def test_a_streamed_corpus_is_read_whole_and_the_result_can_be_evaluated_and_packaged(project):
    command("train", "config.cfg", "-o", ".", "--training.max_epochs", -1, cwd=project)
    assert trained_counts(project / "model-best") == hmm_pos.Counts(TOY * 15)
    command("evaluate", "model-best", "data.spacy", "-G", "-o", "scores.json", cwd=project)
    assert json.loads((project / "scores.json").read_text("utf-8"))["tag_acc"] > 0.9
    (project / "out").mkdir()
    command("package", "model-best", "out", "--build", "none", cwd=project)
    meta = json.loads(next(project.glob("out/*/meta.json")).read_text("utf-8"))
    assert any(name.replace("-", "_").startswith("hmm_pos") for name in meta["requirements"])


def test_assemble_sourcing_and_freezing_keep_the_model(project):
    small = hmm_pos.train(TOY[:2])
    small.save(project / "m")
    config = (project / "config.cfg").read_text("utf-8")
    path = '[initialize.components]\n[initialize.components.hmm_tagger]\npath = "m"\n'
    (project / "assemble.cfg").write_text(config.replace("[initialize.components]\n", path))
    command("assemble", "assemble.cfg", "assembled", cwd=project)
    assert trained_counts(project / "assembled") == small.counts

    frozen = spacy.util.load_config(project / "config.cfg")
    frozen["components"]["hmm_tagger"] = {"source": "assembled"}
    frozen["training"] |= {
        key: ["hmm_tagger"] for key in ("frozen_components", "annotating_components")
    }
    frozen.to_disk(project / "frozen.cfg", interpolate=False)
    command("train", "frozen.cfg", "-o", ".", cwd=project)
    assert trained_counts(project / "model-last") == small.counts


def test_the_example_config_trains_on_treebank(nltk_data, tmp_path):
    command("train", CONFIG, "-o", ".", cwd=tmp_path)
    assert spacy.load(tmp_path / "model-best").meta["performance"]["tag_acc"] > 0.955


def train_and_dev_words(**paths):
    config = spacy.util.load_config(CONFIG, {f"paths.{k}": str(v) for k, v in paths.items()})
    nlp = spacy.util.load_model_from_config(config, auto_fill=True)
    names = "corpora.train", "corpora.dev"
    corpora = spacy.util.resolve_dot_names(nlp.config.interpolate(), names)
    return [[example.reference[0].text for example in corpus(nlp)] for corpus in corpora]


@pytest.mark.parametrize("name", ["corpus.txt", "corpus.spacy"])
@pytest.mark.parametrize("size", [10, 50, 400])
def test_without_a_dev_path_a_tenth_is_held_out(tmp_path, caplog, name, size):
    words, other = [f"w{i}" for i in range(size)], tmp_path / "other.txt"
    (tmp_path / "corpus.txt").write_text("".join(f"{word}/A ./B\n" for word in words))
    docs = [Doc(spacy.vocab.Vocab(), [word], tags=["A"]) for word in words]
    DocBin(docs=docs).to_disk(tmp_path / "corpus.spacy")
    train, dev = train_and_dev_words(train=tmp_path / name)
    assert sorted(train + dev) == sorted(words) and len(dev) == size // 10
    assert "held out" in caplog.text
    other.write_text("x/A ./B\n")
    assert train_and_dev_words(train=tmp_path / name, dev=other) == [words, ["x"]]
    with pytest.raises(ValueError, match=r"too small.*--paths\.dev"):
        train_and_dev_words(train=other)


def test_without_a_dev_path_a_treebank_gives_its_own_splits(tmp_path):
    for split in "train", "dev":
        (tmp_path / f"x-ud-{split}.conllu").write_text(f"1\t{split}\t_\tX\t_\t_\t0\troot\t_\t_\n")
    assert train_and_dev_words(train=tmp_path) == [["train"], ["dev"]]


def test_debug_config(project):
    assert "Config is valid" in command("debug", "config", "config.cfg", cwd=project)


def test_spacys_own_reader_and_generated_config(project):
    command("init", "config", "-p", "hmm_tagger", "made.cfg", cwd=project)
    paths = "--paths.train", "data.spacy", "--paths.dev", "data.spacy"
    command("train", "made.cfg", "-o", ".", *paths, "--training.max_steps", 1, cwd=project)
    assert trained_counts(project / "model-best") == hmm_pos.Counts(TOY * 15)
