"""Lemmas in the files that `hmm-pos tag` writes."""

import json
from xml.etree import ElementTree

import pytest

import hmm_pos

from support.files import read, read_in_chunks

OXEN = [("Oxen", "NNS", "NOUN", "", "ox"), ("ran", "VBD", "VERB", "", "run")]
ROWS = "Oxen\tNNS\tox\nran\tVBD\trun\n"
STOP = ".\t.\t.\n"
TREETAGGER = "tag -m m --output-format treetagger"


@pytest.fixture(autouse=True)
def model(cli):
    hmm_pos.train([[*OXEN, (".", ".", "PUNCT", "", ".")]] * 3).save("m")


def test_a_sentence_s_lemmas_are_filled_only_if_it_has_none(cli):
    def block(*lemmas):
        pairs = enumerate(zip(["Oxen", "ran"], lemmas, strict=True), 1)
        return "".join(f"{n}\t{w}\t{x}" + "\t_" * 7 + "\n" for n, (w, x) in pairs) + "\n"

    def lemmas(flags):
        cli(f"tag -m m a.conllu -o b.conllu {flags}", {"a.conllu": content})
        return [sentence.lemmas for sentence in hmm_pos.read_corpus("b.conllu")]

    content = block("mine", "_") + block("_", "_") + block("_", "too")
    assert lemmas("") == [["mine", ""], ["ox", "run"], ["", "too"]]
    assert lemmas("--force") == [["ox", "run"]] * 3


@pytest.mark.parametrize("name", ["a.conllu", "a.jsonl", "a.tt --output-format treetagger"])
def test_new_output_has_lemmas_and_a_lexicon_s_come_first(cli, name):
    cli(f"tag -m m --lexicon words -o {name}", {"words": "ran VBD rin"}, stdin="Oxen ran")
    assert [s.lemmas for s in hmm_pos.read_corpus(name.split()[0])] == [["ox", "rin"]]


def test_records_keep_their_own_lemmas(cli):
    record = json.loads(cli("tag -m m", stdin='{"words": ["Oxen"], "lemmas": ["mine"]}').stdout)
    assert (record["lemmas"], record["predicted_lemmas"]) == (["mine"], ["ox"])


@pytest.mark.parametrize("chunk", [3, 1 << 15])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "Oxen ran.\nOxen ran", f"<s>\n{ROWS}{STOP}</s>\n<s>\n{ROWS}</s>\n"),
        ("a.tsv", "# remark = 1\nOxen\tX\nran\tY\n", f"<s>\n{ROWS}</s>\n"),
        (
            "a.vrt",
            '<doc n="1">\n<s n="2">\nOxen\nran\n<g/>\n.\n</s>\n</doc>\n',
            f'<doc n="1">\n<s n="2">\n{ROWS}<g/>\n{STOP}</s>\n</doc>\n',
        ),
        (
            "a.xml",
            '<text n="é 1">\n<p>Oxen ran</p><p>Oxen ran<pb/>.</p>\n</text>\n',
            f'<text n="é 1">\n<p>\n<s>\n{ROWS}</s>\n</p>\n<p>\n<s>\n{ROWS}<pb/>\n{STOP}</s>\n'
            "</p>\n</text>\n",
        ),
        ("a.xml", "<s>Oxen ran</s>", f"<s>\n{ROWS}</s>\n"),
        ("a.csv", "id,text\na&b,Oxen ran\n", f'<text id="a&amp;b">\n<s>\n{ROWS}</s>\n</text>\n'),
    ],
)
def test_treetagger_output_keeps_markup_in_place(cli, monkeypatch, name, content, expected, chunk):
    read_in_chunks(monkeypatch, chunk)
    assert cli(f"{TREETAGGER} {name}", {name: content}).stdout == expected


def test_no_word_becomes_markup(cli):
    words = ["<s>", "<", "R&D", ">"]
    cli(f"{TREETAGGER} --input-format tokens -o a.tt", stdin=" ".join(words))
    assert [
        row.split()[0] for row in ElementTree.fromstring(read("a.tt")).text.split("\n")[1:-1]
    ] == words
    assert [token[0] for token in next(hmm_pos.read_corpus("a.tt"))] == words


def test_treetagger_output_needs_lemmas_and_spares_other_columns(cli):
    with pytest.raises(ValueError, match="no lemmas"):
        cli("tag -m toy.hmm --output-format treetagger", stdin="a")
    with pytest.raises(ValueError, match="--force"):
        cli(f"{TREETAGGER} a.tsv -o a.tsv", {"a.tsv": "Oxen\tOchsen\n"})
