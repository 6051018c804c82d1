"""Scoring from raw text, against UD's official scorer."""

import io
import json
import random
from itertools import groupby

import pytest
from udtools import udeval

import hmm_pos
from hmm_pos.corpus.sentence import MultiwordToken, Sentence
from hmm_pos.evaluation.folds import trained_folds
from hmm_pos.evaluation.raw import PlacedWord, align, evaluate_raw, raw_text
from hmm_pos.split.run_cache import WordFlag
from hmm_pos.tagger import engine_of

from support.helpers import HMM_POS, run

METRICS = {
    "tokens": "Tokens", "words": "Words", "sentences": "Sentences", "tag": "XPOS", "upos": "UPOS",
    "feats": "UFeats", "lemma": "Lemmas",
}  # fmt: skip


def official(sentences):
    """Each sentence is (words, multiword tokens); a word is (form, lemma, upos, tag, feats)."""
    lines = []
    for words, multiwords in sentences:
        for i, word in enumerate(words):
            lines += [f"{a + 1}-{b}\t{form}" + "\t_" * 8 for a, b, form in multiwords if a == i]
            fields = [
                str(i + 1),
                *(field or "_" for field in word),
                str(min(i, 1)),
                "dep",
                "_",
                "_",
            ]
            lines.append("\t".join(fields))
        lines.append("")
    return udeval.load_conllu(io.StringIO("\n".join(lines) + "\n"), "", {})


def analysed(tagger, text):
    layers = ["word", "lemma", "upos", "tag", "feats"]
    present = [name for name in layers if name in engine_of(tagger).layers.choose(None)]
    part = engine_of(tagger).annotator([*present, "start", "end", "flags"]).text(text)
    lists = {name: part.lists(name) for name in [*present, "start", "end", "flags"]}
    for n, flags in enumerate(lists["flags"]):
        words = [[lists[x][n][i] if x in lists else "" for x in layers] for i in range(len(flags))]
        multiwords = []
        for i, flag in enumerate(flags):
            if flag & WordFlag.BEGINS_MULTIWORD:
                multiwords.append(None)
                first = i
            if flag & WordFlag.CONTINUES_MULTIWORD:
                multiwords[-1] = first, i + 1, text[lists["start"][n][first] : lists["end"][n][i]]
        yield words, multiwords


@pytest.mark.parametrize("treebank", ["tr_imst", "en_ewt"])
def test_scores_are_those_of_the_official_scorer(ud, treebank):
    tagger, gold = hmm_pos.train(ud(treebank, "dev")[:400]), ud(treebank, "dev")[400:1000]
    expected = official(
        (
            [(w, x, upos, tag, f) for (w, tag, upos, f), x in zip(s, s.lemmas, strict=True)],
            s.multiwords,
        )
        for s in gold
    )
    scores = udeval.evaluate(expected, official(analysed(tagger, raw_text(gold))))
    ours = evaluate_raw(tagger, gold)
    assert set(ours) >= set(METRICS) - {"lemma"} and ours["words"].f1 < 1
    for name, score in ours.items():
        theirs = scores[METRICS[name]]
        assert score == (theirs.correct, theirs.system_total, theirs.gold_total), name
        assert score.f1 == pytest.approx(theirs.f1)


def test_random_analyses_align_as_in_the_official_scorer():
    generator = random.Random(0)

    def analysis(text):
        placed, multiwords, at = [], [], 0
        for _, letters in groupby(text, lambda _: generator.random() < 0.5):
            token = "".join(letters)
            size = generator.choice([1, 1, 2, 3])
            forms = generator.choices(["a", "A", "b", "ab"], k=size) if size > 1 else [token]
            multiwords += [(len(placed), len(placed) + size, token)] * (size > 1)
            placed += [PlacedWord(at, at + len(token), size > 1, form) for form in forms]
            at += len(token)
        return placed, official([([(p.form, "", "", "", "") for p in placed], multiwords)])

    for _ in range(500):
        text = generator.choices("ab", k=12)
        (gold, their_gold), (found, their_found) = analysis(text), analysis(text)
        expected = udeval.evaluate(their_gold, their_found)["Words"].correct
        assert len(list(align(gold, found))) == expected


def french(**more):
    words = [("Va", "V"), ("à", "P"), ("le", "D"), ("lit", "N"), (".", ".")]
    return Sentence(
        words,
        lemmas=["aller", "à", "le", "lit", "."],
        spaces=[True, False, True, False, True],
        multiwords=[MultiwordToken(1, 3, "au")],
        **more,
    )


def test_the_text_has_its_tokens_and_paragraphs():
    gold = [french(starts_paragraph=True), french(), french(starts_paragraph=True)]
    assert raw_text(gold) == "Va au lit. Va au lit.\n\nVa au lit."


def test_no_space_is_put_between_sentences_that_have_none():
    def sentence(text):
        return Sentence([(word, "N") for word in text], spaces=[False] * len(text))

    gold = [sentence(text) for text in ["天地玄黃", "宇宙洪荒", "日月盈"] * 5]
    assert raw_text(gold) == "天地玄黃宇宙洪荒日月盈" * 5
    tagger = hmm_pos.train(gold)
    expected = official(([(word, "", "", tag, "") for word, tag in s], []) for s in gold)
    theirs = udeval.evaluate(expected, official(analysed(tagger, raw_text(gold))))["Sentences"]
    ours = evaluate_raw(tagger, gold)["sentences"]
    assert ours == (theirs.correct, theirs.system_total, theirs.gold_total) and ours.f1 < 1


def test_folds_keep_lemmas_and_spacing():
    folds = list(trained_folds([french()] * 4, 2, {}))
    assert all(tagger.counts == hmm_pos.Counts([french()] * 2) for tagger, _ in folds)
    assert sum(evaluate_raw(*fold) for fold in folds)["words"] == (20, 20, 20)


@pytest.mark.parametrize(
    ("gold", "message"),
    [([], "no gold"), ([[("a", "DT")]], "SpaceAfter"), ([french()] * 30, "another tag set")],
)
def test_unusable_gold_is_refused(english, gold, message):
    with pytest.raises(ValueError, match=message):
        evaluate_raw(english, gold)


def test_the_shell_scores_a_model_and_folds(tmp_path):
    rows = ["1 Go go VERB VB _ _ _ _ SpaceAfter=No", "2 ! ! PUNCT . _ _ _ _ _", "", ""]
    (tmp_path / "gold.conllu").write_text("\n".join(rows).replace(" ", "\t") * 4)
    command = *HMM_POS, "evaluate", "--raw", tmp_path / "gold.conllu"
    perfect = {"precision": 1, "recall": 1, "f1": 1, "support": 8}
    assert json.loads(run(*command, "--json").stdout)["words"] == perfect
    lines = [line.split() for line in run(*command, "--folds", 2).stdout.splitlines()]
    assert ["Sentences", "100.00%", "100.00%", "100.00%", "4"] in lines


def treebank(path, text, words, lemmas):
    rows = enumerate(zip(words.split(), lemmas.split(), strict=True), 1)
    lines = [f"{n}\t{word}\t{lemma}\t_\tNN" + "\t_" * 5 for n, (word, lemma) in rows]
    path.write_bytes("\n".join([f"# text = {text}", *lines, "\n"]).encode())
    return list(hmm_pos.read_corpus(path))


def test_the_text_comment_gives_the_spacing_if_misc_does_not(tmp_path):
    gold = treebank(tmp_path / "a.conllu", "See  something.", "See some thing .", "a b c d")
    assert raw_text(gold).strip() == "See something."


def test_missing_gold_lemmas_are_reported(tmp_path, english, caplog):
    evaluate_raw(english, treebank(tmp_path / "a.conllu", "A b c", "A b c", "x _ _"))
    assert "2 of 3 gold words have no lemma" in caplog.text
