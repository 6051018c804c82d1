"""Sentence ends and tokens that a rescorer learns from real passages."""

import json
import random
from pathlib import Path

import pytest

import hmm_pos
from hmm_pos.corpus.sentence import MultiwordToken, Sentence
from hmm_pos.evaluation.raw import raw_text
from hmm_pos.storage import container, model_file

from support.files import read_in_chunks
from support.speech import speech


def sentence_f1(tagger, gold):
    return hmm_pos.evaluate_raw(tagger, gold)["sentences"].f1


def rescorers_of(tagger):
    return sorted(model_file.decode(tagger.to_bytes(), "").rescorers)


@pytest.fixture(scope="module", params=[True, False], ids=["spaced", "unspaced"])
def language(request):
    """A tagger, and new sentences."""
    return hmm_pos.train(speech(400, 0, request.param)), speech(100, 1, request.param)


def test_any_gap_between_words_can_end_a_sentence(language):
    tagger, gold = language
    assert sentence_f1(tagger, gold) == 1
    assert len(tagger.tokenize(raw_text(gold), lines=True)) == 1


def test_a_run_with_a_final_mark_has_no_end_between_its_letters():
    tagger, text = hmm_pos.train(speech(400, 0, False)), raw_text(speech(3, 1, False)).strip()
    assert (len(tagger.tokenize(text)), len(tagger.tokenize(text + "。"))) == (3, 1)


def test_a_saved_model_has_the_weights_and_no_passage(language, tmp_path):
    tagger, gold = language
    tagger.save(tmp_path / "m")
    loaded = hmm_pos.load(tmp_path / "m")
    assert sentence_f1(loaded, gold) == 1 and not tagger.counts.passages
    header, arrays = container.unpack(tagger.to_bytes(), "")
    assert header["rescorers"] == ["sentences"]
    rescorer = container.unpack(arrays["sentences_rescorer"], "")[1]
    assert rescorer.keys() == {"description", "weights"}
    templates, _, settings = json.loads(rescorer["description"].tobytes())
    assert "tag[-1] tag[1]" in templates and settings.keys() == {
        "inner_gaps",
        "margin",
        "threshold",
        "trust",
    }


def test_rescore_false_is_the_first_pass_alone(tmp_path):
    corpus = speech(400, spaced=False)
    hmm_pos.train(corpus).save(tmp_path / "m")
    alone = hmm_pos.load(tmp_path / "m", rescore=False)
    assert alone.to_bytes() == hmm_pos.train(corpus[::-1], rescore=False).to_bytes()
    assert sentence_f1(alone, speech(100, 1, spaced=False)) < 0.1


@pytest.mark.parametrize(
    "options",
    [{"preset": "tnt"}, {"preset": "textbook"}, {"strict": True}, {"lexicalized": False},
     {"order": 2}, {"smoothing": "katz"}, {"unknown": "suffix"}],
)  # fmt: skip
def test_another_method_is_compared_without_a_rescorer(options):
    assert not hmm_pos.Options.resolve(options).rescore
    assert "strict" in options or hmm_pos.Options.resolve(options | {"rescore": True}).rescore


def test_a_small_corpus_or_one_without_spacing_gets_no_rescorer():
    assert rescorers_of(hmm_pos.train(speech(50))) == []
    assert rescorers_of(hmm_pos.train(map(list, speech(400)))) == []


def test_counts_that_were_added_up_teach_the_rescorer_too():
    total = hmm_pos.Counts(speech(150, 0, False)) + hmm_pos.Counts(speech(150, 2, False))
    assert sentence_f1(hmm_pos.train(total), speech(100, 1, False)) == 1


def test_updating_gives_the_counts_of_retraining_and_trains_the_weights_on():
    old, little, much = speech(400, 0, False), speech(5, 2, False), speech(400, 3, False)
    tagger = hmm_pos.Tagger.from_bytes(hmm_pos.train(old).to_bytes())

    def weights(model):
        decoded = model_file.decode(model.to_bytes(), "")
        return model_file.unpack_rescorer(decoded, "sentences", "").weights.astype(int)

    assert (weights(tagger.update(little)) == weights(tagger)).all()
    updated = tagger.update(much)
    assert updated.counts == hmm_pos.Counts(old + much)
    assert 0 < abs(weights(updated) - weights(tagger)).sum() < abs(weights(tagger)).sum()
    assert sentence_f1(updated, speech(100, 1, False)) == 1


def test_the_weights_outlast_a_change_of_the_tables(language):
    tagger, gold = language
    header, arrays = container.unpack(tagger.to_bytes(), "")
    aged = container.pack(header | {"tables_version": 0}, arrays, 1)
    assert sentence_f1(hmm_pos.Tagger.from_bytes(aged), gold) == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda r: r._replace(weights=r.weights[:2048]),
        lambda r: r._replace(step=65),
        lambda r: r._replace(templates=("word[9]",)),
        lambda r: r._replace(templates=("gain",) * 257),
        lambda r: r._replace(settings={}),
        lambda r: r._replace(settings=r.settings | {"inner_gaps": {"LOWER": 1}}),
    ],
)
def test_a_damaged_rescorer_is_refused(language, change):
    model = model_file.decode(language[0].to_bytes(), "")
    damaged = change(model_file.unpack_rescorer(model, "sentences", ""))
    content = model_file.encode(model._replace(rescorers={"sentences": damaged}))
    with pytest.raises(hmm_pos.ModelFileError, match="damaged"):
        hmm_pos.Tagger.from_bytes(content).tokenize("a b")


@pytest.mark.parametrize("size", [1, 13, 500])
def test_a_stream_and_threads_split_as_the_whole_text_does(cli, monkeypatch, language, size):
    tagger, gold = language
    generator = random.Random(size)
    gaps = [""] * 12 + [" ", "\n", "\n\n", ". ", "。", " x "]
    text = "".join(raw_text([s]) + generator.choice(gaps) for s in gold * (1 + size // 100))
    tagger.save("m")
    Path("a.txt").write_bytes(text.encode())
    read_in_chunks(monkeypatch, size)
    output = cli("tag a.txt -m m --input-format text --output-format jsonl -j 2").stdout
    assert [json.loads(line)["words"] for line in output.splitlines()] == tagger.tokenize(text)


def test_a_long_text_without_spaces_keeps_every_character(language):
    tagger, gold = language
    text = raw_text(gold * 40)
    sentences = tagger.tokenize(text)
    assert "".join(map("".join, sentences)) == text.replace(" ", "")
    assert len(sentences) == pytest.approx(40 * len(gold), rel=0.01)


def test_the_tags_decide_whether_a_token_is_several_words():
    """After a verb, "des" is one word, and after a noun two, even if those are new words."""
    generator = random.Random(0)

    def sentence():
        stem = "".join(generator.choices("bdfgklmnprst", k=3))
        if generator.random() < 0.5:
            tokens = [("il", "PRON"), (f"{stem}ait", "VERB"), ("des", "DET"), ("noix", "NOUN")]
            return Sentence([*tokens, (".", ".")], spaces=[True, True, True, False, True])
        tokens = [("la", "DET"), (f"{stem}ion", "NOUN"), ("de", "ADP"), ("les", "DET")]
        return Sentence(
            [*tokens, ("noix", "NOUN"), (".", ".")],
            spaces=[True, True, False, True, False, True],
            multiwords=[MultiwordToken(2, 4, "des")],
        )

    corpus, text = [sentence() for _ in range(400)], "il zuzait des noix.\nla zuzion des noix."
    assert [words[2:-2] for words in hmm_pos.train(corpus).tokenize(text)] == [
        ["des"],
        ["de", "les"],
    ]
    first, second = hmm_pos.train(corpus, rescore=False).tokenize(text)
    assert first[2:] == second[2:]
