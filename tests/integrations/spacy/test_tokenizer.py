"""Our tokenizer in a pipeline, against the real spaCy."""

import copy
import pickle
import random
import sys

import pytest
import spacy
from spacy.tokens import Doc

import hmm_pos

from support.helpers import ROOT, run

TEXT = "Il va au port-sec. Il va\nà l'eau."
TOKENS = ["Il", "va", "au", "port-sec", ".", "Il", "va", "\n", "à", "l'", "eau", "."]
TAGS = "PRON VERB ADP NOUN PUNCT PRON VERB _SP ADP DET NOUN PUNCT"
ROWS = """\
# text = Il va au port-sec.
1 Il il PRON _
2 va aller VERB _
3-4 au _ _ _
3 à à ADP _
4 le le DET _
5 port-sec port-sec NOUN SpaceAfter=No
6 . . PUNCT _

# text = Il va à l'eau.
1 Il il PRON _
2 va aller VERB _
3 à à ADP _
4 l' le DET SpaceAfter=No
5 eau eau NOUN SpaceAfter=No
6 . . PUNCT _

"""


@pytest.fixture
def treebank(tmp_path):
    def row(line):
        *fields, misc = line.split()
        feats = "Number=Sing|NumType=Card" if "DET" in fields else "_"  # not in spaCy's order
        return "\t".join([*fields, "_", feats, *"___", misc])

    lines = [row(line) if line[:1].isdigit() else line for line in ROWS.splitlines()]
    (tmp_path / "fr.conllu").write_text("\n".join(lines * 5), encoding="utf-8")
    return tmp_path / "fr.conllu"


def blank(lang="en", **settings):
    tokenizer = {"@tokenizers": "hmm_pos.Tokenizer.v1", **settings}
    return spacy.blank(lang, config={"nlp": {"tokenizer": tokenizer}})


def copies(nlp, folder):
    nlp.to_disk(folder)
    yield spacy.load(folder)
    yield spacy.util.load_model_from_config(nlp.config).from_bytes(nlp.to_bytes())
    yield pickle.loads(pickle.dumps(nlp))
    yield copy.deepcopy(nlp)


def texts(doc):
    return [token.text for token in doc]


def test_any_text_is_kept_and_annotated_as_by_the_tagger(english):
    nlp, rng = blank(), random.Random(0)
    nlp.add_pipe("hmm_tagger", config={"sentences": True})
    pieces = ["The ", "dog ", "can't", "gonna ", "Mr. ", "a@b.org", "ﬁne", "e\u0301", "👩\u200d👧"]
    pieces += [". ", "? ", "  ", "\r\n", "\n\n", *' ("\n\t\xa0\u200b\ufeff\0']
    for size in [*range(60), *range(60), 20_000]:
        text = "".join(rng.choices(pieces, k=size))
        doc, table = nlp(text), english.annotate(text)
        assert doc.text == text
        names = [name for name in ("sentence", "start", "tag", "upos", "lemma") if name in table]
        found = [
            (number, t.idx, t.tag_, t.pos_, t.lemma_)[: len(names)]
            for number, sentence in enumerate(doc.sents)
            for t in sentence
            if t.tag_ != "_SP"
        ]
        assert found == list(zip(*(table[name].tolist() for name in names), strict=True))


def test_it_follows_the_component_and_a_contraction_has_its_first_words_tag(treebank, tmp_path):
    nlp = blank("fr")
    nlp.add_pipe("hmm_tagger", config={"corpus": str(treebank), "probabilities": True})
    treebank.unlink()
    for other in nlp, *copies(nlp, tmp_path / "nlp"):
        doc = other(TEXT)
        assert (texts(doc), " ".join(token.tag_ for token in doc)) == (TOKENS, TAGS)
    words = ["Il", "va", "à", "le", "port-sec", "."]
    expected = nlp.get_pipe("hmm_tagger").tagger.analyze(words)
    assert [t._.tag_probability for t in doc[2:4]] == [expected[i].probability for i in (2, 4)]
    joined = nlp(Doc.from_docs([nlp.make_doc(TEXT), nlp.make_doc(TEXT)]))
    assert joined[len(TOKENS) + 2]._.tag_probability == expected[2].probability
    assert texts(spacy.load(tmp_path / "nlp", exclude=["hmm_tagger"])(TEXT)) == TOKENS
    config = nlp.config
    without = spacy.util.load_model_from_config(config, exclude=["hmm_tagger"])
    with pytest.raises(ValueError, match="disable that component"):
        without.from_bytes(nlp.to_bytes())(TEXT)


def test_a_model_of_its_own_is_saved_with_it(treebank, tmp_path):
    hmm_pos.train(hmm_pos.read_corpus(treebank)).save(tmp_path / "m")
    nlp = blank("en", model=str(tmp_path / "m"))
    assert texts(nlp(TEXT)) == TOKENS != texts(blank()(TEXT))
    (tmp_path / "m").unlink()
    for other in copies(nlp, tmp_path / "nlp"):
        assert texts(other(TEXT)) == TOKENS


def test_spacy_train_gives_the_same_model_as_train(treebank, tmp_path):
    config = (ROOT / "examples/spacy_config.cfg").read_text("utf-8")
    (tmp_path / "c.cfg").write_text(config.replace("spacy.Tokenizer", "hmm_pos.Tokenizer"))
    (tmp_path / "dev.conllu").write_bytes(treebank.read_bytes())
    paths = "--paths.train", treebank, "--paths.dev", "dev.conllu"
    arguments = "c.cfg", "-o", ".", *paths, "--nlp.lang", "fr"
    run(sys.executable, "-m", "spacy", "train", *arguments, cwd=tmp_path)
    nlp = spacy.load(tmp_path / "model-best")
    assert nlp.get_pipe("hmm_tagger").tagger.counts == hmm_pos.Counts(hmm_pos.read_corpus(treebank))
    assert [texts(doc) for doc in nlp.pipe([TEXT] * 2, n_process=2)] == [TOKENS] * 2


def test_before_there_is_a_model_the_default_rules_apply():
    nlp = blank("de")
    nlp.add_pipe("hmm_tagger")
    assert texts(nlp.make_doc("Ja, gut.")) == ["Ja", ",", "gut", "."]
