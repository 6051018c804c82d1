"""The NLTK side, against the real NLTK."""

import json
import pickle
import shutil
import sys
from collections import Counter

import nltk
import pytest
from nltk.corpus.reader import TaggedCorpusReader
from nltk.jsontags import JSONTaggedDecoder, JSONTaggedEncoder
from nltk.tag import BrillTaggerTrainer, TaggerI, TnT, UnigramTagger, brill

import hmm_pos
from hmm_pos import pos_tag, pos_tag_sents
from hmm_pos.integrations.nltk import HMMTagger, tagged_sentences

from support.helpers import TOY, needs_posix, run, tagged, tags_of, words_of

WORDS = words_of(TOY)[0]


def test_the_tagger_interface_gives_nltks_own_answers():
    tagger, gold = HMMTagger(TOY[:5]), TOY[3:]

    class Plain(TaggerI):
        tag = staticmethod(tagger.tag)

    assert isinstance(tagger, TaggerI)
    for method in "accuracy", "precision", "recall", "f_measure", "evaluate_per_tag":
        assert getattr(tagger, method)(gold) == getattr(Plain(), method)(gold)
    assert str(tagger.confusion(gold)) == str(Plain().confusion(gold))
    assert tagger.accuracy([list(map(list, s)) for s in gold]) == tagger.accuracy(iter(gold)) < 1
    assert HMMTagger().tag(WORDS) == TOY[0]


def test_gold_tags_of_none_count_as_errors():
    tagger, gold = HMMTagger(TOY), [[("The", "DT"), ("cat", None), ("", "NN"), ("dog", "")]]
    assert tagger.accuracy(gold) == TaggerI.accuracy(tagger, gold) <= 0.5
    assert tagger.confusion(gold)["None", "NN"] == 1
    assert tagger.recall(gold)["None"] == 0 and tagger.precision(gold)["DT"] == 1
    assert "None" in tagger.evaluate_per_tag(gold)
    with pytest.raises(TypeError, match="list of sentences"):
        tagger.accuracy(TOY[0])


def test_training_is_in_place_adds_up_and_is_never_stale():
    tagger, gold = HMMTagger(smoothing="katz"), tagged("hm/UH")
    with pytest.raises(ValueError, match="call train"):
        tagger.tag(WORDS)
    assert tagger.train(TOY) is None
    assert (tagger.recall(gold)["UH"], tagger.tag_one(["hm"], 0, []) == "UH") == (0, False)
    tagger.train(gold)
    assert (tagger.recall(gold)["UH"], tagger.tag_one(["hm"], 0, [])) == (1, "UH")
    assert tagger.model.to_bytes() == hmm_pos.train(TOY + gold, smoothing="katz").to_bytes()
    for call in lambda: HMMTagger.train(TOY), lambda: HMMTagger.train(labeled_sequence=TOY):
        with pytest.raises(TypeError, match=r"write HMMTagger\(tagged_sents\)"):
            call()


def test_as_a_backoff_it_decodes_each_sentence_once(monkeypatch):
    calls, tag = [], hmm_pos.Tagger.tag
    monkeypatch.setattr(
        hmm_pos.Tagger, "tag", lambda *arguments: calls.append(1) or tag(*arguments)
    )
    chain = UnigramTagger(tagged("cat/PET was/VBD"), backoff=HMMTagger(TOY))
    words = list(WORDS)
    assert tags_of(chain.tag(words)) == ["DT", "PET", "VBD", "IN", "DT", "NN", "."]
    assert len(calls) == 2
    words[0] = "They"
    assert chain.tag(words)[0] == ("They", "PRP")


def test_with_brill_tnt_and_a_chunker():
    corrected = [[(w, "PET" if w == "cat" else t) for w, t in s] for s in TOY] * 2
    learnt = BrillTaggerTrainer(HMMTagger(TOY), [brill.Template(brill.Word([0]))]).train(corrected)
    assert learnt.tag(WORDS) == corrected[0]

    for unk, trained in (HMMTagger(), True), (HMMTagger(), False):
        tnt = TnT(unk=unk, Trained=trained)
        tnt.train(TOY)
        assert tnt.tag(["The", "zorblat"])[1] == unk.tag(["zorblat"])[0]
        assert (unk.model is hmm_pos.load()) == trained

    tree = nltk.RegexpParser("NP: {<DT><NN>}").parse(HMMTagger().tag(WORDS))
    assert [len(phrase) for phrase in tree.subtrees(lambda t: t.label() == "NP")] == [2, 2]


def test_saving(tmp_path):
    tagger = HMMTagger(TOY)
    tagger.save(tmp_path / "m")
    through_json = json.loads(json.dumps(tagger, cls=JSONTaggedEncoder), cls=JSONTaggedDecoder)
    for copy in HMMTagger.load(tmp_path / "m"), pickle.loads(pickle.dumps(tagger)), through_json:
        assert copy.model.to_bytes() == tagger.model.to_bytes()


def test_pos_tag_keeps_nltks_conventions():
    text = 'He went to Rome ( by bus ) to see a so - called "ruin" ; see www.example.org :)'
    tokens = dict(pos_tag(nltk.word_tokenize(text, preserve_line=True)))
    expected = {"to": "TO", "(": "(", ")": ")", "-": ":", "``": "``", "''": "''", ";": ":"}
    assert expected.items() <= tokens.items()
    assert not {"HYPH", "NFP", "ADD", "AFX", "GW", "-LRB-"} & set(tokens.values())
    assert pos_tag_sents(iter([WORDS, []]), lang="eng") == [TOY[0], []]
    assert tags_of(pos_tag(["Go", "to", "Rome", "-"], "universal")) == ["VERB", "PRT", "NOUN", "."]


def test_pos_tag_takes_curly_apostrophes_as_word_tokenize_cuts_them():
    words = nltk.word_tokenize("I don’t know Kim’s dog, but we can’t wait", preserve_line=True)
    assert [word for word, _ in pos_tag(words)] == words
    assert (
        " ".join(tags_of(pos_tag(words))) == "PRP VBP RB RB VB NNP POS POS NN , CC PRP MD RB RB VB"
    )


def test_pos_tag_raises_as_nltks_does():
    for call in lambda: pos_tag("a cat"), lambda: pos_tag_sents(["a", "cat"]):
        with pytest.raises(TypeError, match="expected a list"):
            call()
    with pytest.raises(NotImplementedError, match="not NLTK's"):
        pos_tag(WORDS, lang="kor")
    with pytest.raises(ValueError, match="'universal'"):
        pos_tag(WORDS, tagset="brown")


def test_universal_tags_agree_with_nltks_map(treebank):
    words = words_of(treebank[1])
    pairs = zip(pos_tag_sents(words), pos_tag_sents(words, "universal"), strict=True)
    found = {(a[1], b[1]) for pair in pairs for a, b in zip(*pair, strict=True)}
    differing = {tag for tag, ours in found if ours != nltk.map_tag("en-ptb", "universal", tag)}
    assert len(found) > 35 and differing <= {"(", ")"}


def test_treebank_without_its_traces(nltk_data):
    tagger = HMMTagger.from_corpus("treebank")
    assert (len(tagger.model.tags), tagger.dropped) == (45, {"traces": 6592})
    view = nltk.corpus.brown.sents()[:3]
    assert tagger.tag_sents(view) == tagger.tag_sents(list(map(list, view)))
    assert tagger.tag(nltk.corpus.brown.words()[:9]) == tagger.tag(
        list(nltk.corpus.brown.words()[:9])
    )
    mapped = HMMTagger.from_corpus("treebank", fileids="wsj_0003.mrg", tagset="universal")
    assert "*" not in mapped.model.counts.words and mapped.tag(["the"]) == [("the", "DET")]


def test_brown_whole_and_simplified(nltk_data):
    tagger = HMMTagger.from_corpus("brown")
    assert len(tagger.model.tags) == 472
    assert tags_of(tagger.tag(WORDS)) == ["AT", "NN", "BEDZ", "IN", "AT", "NN", "."]
    assert tags_of(tagger.model.tag(["She", "has", "not", "left"], "upos")) == [
        "PRON",
        "AUX",
        "PART",
        "VERB",
    ]
    simple = {hmm_pos.corpus.tagsets.simplify_brown(tag) for tag in tagger.model.tags}
    assert len(simple) == 104 and "--" in simple
    news = HMMTagger.from_corpus(nltk.corpus.brown, categories="news", simplify=True)
    assert set(news.model.tags) < simple


def test_untagged_tokens_are_left_out_and_counted(nltk_data, tmp_path, monkeypatch):
    dropped = Counter()
    assert all(all(map(all, s)) for s in tagged_sentences("masc_tagged", dropped=dropped))
    assert dropped["untagged"] == 67 and dropped["empty"] > 0

    monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(tmp_path)])
    (tmp_path / "a.pos").write_text("the/DT stray cat/NN\n")
    tagger = HMMTagger.from_corpus(TaggedCorpusReader(str(tmp_path), ["a.pos"]))
    assert (tagger.model.tags, tagger.dropped) == (("DT", "NN"), {"untagged": 1})


def train_in_new_process(folder):
    program = f"""if True:
        import nltk
        nltk.data.path[:] = [{str(folder)!r}]
        from hmm_pos.integrations.nltk import HMMTagger
        HMMTagger.from_corpus("treebank")"""
    return run(sys.executable, "-c", program, check=False)


def test_a_missing_corpus_names_the_command(tmp_path):
    assert "python -m nltk.downloader treebank" in train_in_new_process(tmp_path).stderr
    assert not list(tmp_path.iterdir())


@needs_posix("group-writable files")
def test_a_refused_corpus_names_the_command(nltk_data, tmp_path):
    (tmp_path / "corpora").mkdir()
    copy = tmp_path / "corpora/treebank.zip"
    shutil.copyfile(nltk.data.find("corpora/treebank.zip").zipfile.filename, copy)
    (tmp_path / "link").hardlink_to(copy)
    copy.chmod(0o664)
    result = train_in_new_process(tmp_path)
    assert result.returncode == 0 or "chmod -R go-w" in result.stderr  # NLTK 3.9 takes such files
    assert result.returncode == 1 or nltk.__version__.startswith("3.9")
