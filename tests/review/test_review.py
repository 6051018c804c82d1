"""Choosing sentences to correct, and finding wrong tags."""

import csv
import random
import sys
from pathlib import Path

import pytest

import hmm_pos
from hmm_pos.review import sentences

from support.helpers import TOY, TOY_TEXT, words_of

TEXT = "The zorb glims a blick.\nThey can fish.\nQuux frobs wugs.\n"
AWKWARD = ["=1+1", '"', "-", "@home", "'=x", "'s", "1,000", '"a"', "#", "ħobż", "<b>", "word", "."]


def words(chosen):
    return [[token.word for token in each.tokens] for each in chosen]


def rows(name, delimiter="\t"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_the_least_sure_come_first_and_only_once(toy):
    strange = ["Quux", "frobs", "wugs"]
    chosen = hmm_pos.worth_correcting(toy, [*words_of(TOY), [], strange, strange], 100)
    assert chosen[0] == (len(TOY) + 1, toy.analyze(strange))
    assert words(chosen).count(strange) == 1
    means = [sum(t.probability for t in each.tokens) / len(each.tokens) for each in chosen]
    assert means == pytest.approx(sorted(means), abs=1e-6)


def test_the_largest_n_asks_for_every_sentence(toy):
    text = words_of(TOY)
    everything = hmm_pos.worth_correcting(toy, text, len(text))
    assert everything and hmm_pos.worth_correcting(toy, text, sys.maxsize) == everything


def test_the_choice_is_varied(toy, monkeypatch):
    alike = [["zorb", "glim", "blick", "wug", end] for end in ("the", "a", ".")]
    text = [*alike, other := ["frob", "quux", "snarf"]]
    assert other in words(hmm_pos.worth_correcting(toy, text, 2))
    monkeypatch.setattr(sentences, "_REPEATED", 1)
    assert other not in words(hmm_pos.worth_correcting(toy, text, 2))


def test_a_long_text_keeps_its_least_sure(toy, monkeypatch):
    monkeypatch.setattr(sentences, "_LEAST_POOL", 1)
    text = [[*words_of(TOY)[0], *["."] * i] for i in range(40)]
    text.insert(5, ["Quux", "frobs", "wugs"])
    assert hmm_pos.worth_correcting(toy, iter(text), 1)[0].number == 6


def test_the_choice_teaches_more_than_chance(ud):
    corpus, dev = ud("mt_mudt", "train", "xpos"), ud("mt_mudt", "dev", "xpos")
    tagger, rest = hmm_pos.train(corpus[:50]), corpus[50:]
    chosen = [rest[s.number - 1] for s in hmm_pos.worth_correcting(tagger, words_of(rest), 50)]
    drawn = []
    for sentence in random.Random(0).sample(rest, len(rest)):
        if sum(map(len, drawn)) < sum(map(len, chosen)):
            drawn.append(sentence)
    ours, chance = (hmm_pos.evaluate(tagger.update(s), dev).accuracy for s in (chosen, drawn))
    assert ours > chance


def test_planted_errors_are_found(ud):
    corpus, generator = [list(s) for s in ud("mt_mudt", "train", "upos")[:300]], random.Random(0)
    planted = {(i, generator.randrange(len(corpus[i]))) for i in range(0, 300, 10)}
    for i, j in sorted(planted):
        word, tag = corpus[i][j]
        corpus[i][j] = word, "VERB" if tag == "NOUN" else "NOUN"
    found = hmm_pos.likely_errors(corpus, 30, folds=5)
    assert len(planted & {(s.sentence, s.position) for s in found}) >= 15


@pytest.mark.parametrize("name", ["todo.tsv", "todo.csv"])
def test_the_sheet_stays_text_and_trains_as_it_is(cli, toy, name):
    cli(f"review in.txt -m toy.hmm --input-format tokens -o {name}", {"in.txt": " ".join(AWKWARD)})
    header, *body = rows(name, "\t" if name.endswith("tsv") else ",")
    assert header == ["sentence", "word", "tag", "probability", "rivals"]
    assert not any(cell.startswith(tuple("=+-@")) for row in body for cell in row)
    assert Path(name).read_bytes().startswith(b"\xef\xbb\xbf")
    assert list(hmm_pos.read_corpus(name)) == [toy.tag(AWKWARD)]


def test_a_sheet_corrected_in_a_spreadsheet_teaches(cli, toy):
    cli("review in.txt -m toy.hmm -n 2 -o todo.tsv", {"in.txt": TEXT})
    assert [s.number for s in hmm_pos.worth_correcting(toy, TEXT, 2)] == list(
        dict.fromkeys(int(row[0]) for row in rows("todo.tsv")[1:] if row)
    )
    table = [row or [""] * 5 for row in rows("todo.tsv")]
    for row in table:
        row[2] = "NEW" if row[1] == "wugs" else row[2]
    with open("todo.tsv", "w", encoding="utf-16", newline="") as file:
        csv.writer(file, "excel-tab").writerows(table)
    cli("train toy.txt todo.tsv -o new.hmm", {"toy.txt": TOY_TEXT})
    tagger = hmm_pos.load("new.hmm")
    assert tagger.counts.n_sentences == len(TOY) + 2
    assert tagger.tag(["Quux", "frobs", "wugs", "."])[2] == ("wugs", "NEW")


@pytest.mark.parametrize("source", ["in.txt", "toy.txt"])
def test_a_file_is_replaced_only_by_force(cli, source):
    command = f"review {source} -m toy.hmm -o todo.tsv"
    cli(command, {"in.txt": TEXT, "toy.txt": TOY_TEXT})
    Path("todo.tsv").write_text(corrected := Path("todo.tsv").read_text("utf-8") + "\n\n")
    with pytest.raises(ValueError, match="--force"):
        cli(command)
    assert Path("todo.tsv").read_text("utf-8") == corrected
    cli(f"{command} --force")
    assert Path("todo.tsv").read_text("utf-8") != corrected


def test_a_corpus_gets_its_errors_listed_with_their_lines(cli):
    good = "the\tDET\ncat\tNOUN\nsleeps\tVERB\n\n"
    corpus = good * 4 + good.replace("NOUN", "VERB") + good * 4
    header, first = cli("review c.tsv", {"c.tsv": corpus}).stdout.splitlines()
    assert header.split("\t")[:5] == ["file", "line", "word", "tag", "suggestion"]
    assert first.split("\t")[:5] == ["c.tsv", "18", "cat", "VERB", "NOUN"]
    assert first.endswith("\tthe [cat] sleeps")
    assert cli("review c.tsv -m toy.hmm --input-format vertical").stdout.startswith("sentence\t")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("words.tsv", "The\nzorb\n\nA\nblick\n"),
        ("bare.conllu", "1\tThe\t_\t_\t_\t_\t_\t_\t_\t_\n2\tzorb\t_\t_\t_\t_\t_\t_\t_\t_\n\n"),
        ("texts.csv", "id,text\n1,The zorb was on the lake.\n"),
        ("texts.jsonl", '{"text": "The zorb was on the lake."}\n'),
        ("dated.txt", "1/2/2020\n\nThe zorb was on the lake.\n"),
    ],
)
def test_untagged_files_of_any_format_are_text(cli, name, content):
    assert "\tzorb\t" in cli(f"review {name} -m toy.hmm", {name: content}).stdout


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("review in.txt toy.txt", "toy.txt has tags and in.txt has none"),
        ("review empty.txt -m toy.hmm -o out.tsv", "found no text"),
        ("review in.txt --order 2", "for a tagged corpus"),
        ("review in.txt -m toy.hmm --input-format txet", "input format"),
        ("review one.txt", "at least two"),
    ],
)
def test_mistakes_are_named(cli, command, message):
    one = TOY_TEXT.splitlines()[0]
    with pytest.raises(ValueError, match=message):
        cli(command, {"in.txt": TEXT, "toy.txt": TOY_TEXT, "empty.txt": "\n", "one.txt": one})
    assert not Path("out.tsv").exists()


def test_the_shell_learns_from_a_list_and_from_text(cli):
    files = {"toy.txt": TOY_TEXT, "a.txt": TEXT, "b.txt": TEXT * 2, "list.txt": "quillet NN\n"}
    cli("train toy.txt -o m.hmm --word-list list.txt --untagged a.txt --untagged b.txt", files)
    corpus = hmm_pos.read_corpus("toy.txt")
    expected = hmm_pos.train(corpus, word_list={"quillet": "NN"}, untagged=[TEXT, TEXT * 2])
    assert Path("m.hmm").read_bytes() == expected.to_bytes()
    cli("train toy.txt -o m.hmm --untagged a.txt --untagged-format tokens")
    assert "fish." in hmm_pos.load("m.hmm").counts.untagged.words
    with pytest.raises(ValueError, match="would destroy that input"):
        cli("train toy.txt -o a.txt --untagged a.txt")
    with pytest.raises(ValueError, match="found no text"):
        cli("train toy.txt -o m.hmm --untagged empty.txt", {"empty.txt": ""})
