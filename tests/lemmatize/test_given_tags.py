"""Lemmas by the tags that the user has."""

import json

import pytest

import hmm_pos

ROWS = "1\tleaves\t_\tVERB\tV3\t_\t0\troot\t_\t_\n2\tsaw\t_\tNOUN\tN\tX=Y\t1\tobj\t_\t_\n\n"


def test_tags_or_upos_choose_the_lemma(english):
    tags = ["VBZ", "NOUN", ["VBD", "VBN"], None]
    assert english.lemmatize(["leaves", "leaves", "saw", "geese"], tags) == [
        "leave",
        "leaf",
        "see",
        "goose",
    ]
    for wrong, message in (["verb"], "unknown tag 'verb'"), ([], "1 words and 0 tags"):
        with pytest.raises(ValueError, match=message):
            english.lemmatize(["leaves"], wrong)


@pytest.mark.parametrize(
    ("word", "pos", "lemma"),
    [
        ("leaves", "n", "leaf"),
        ("leaves", "v", "leave"),
        ("running", "n", "running"),
        ("was", "n", "was"),
        ("better", "a", "good"),
        ("Geese", "n", "Goose"),
        ("geese", "n", "goose"),
        ("", "n", ""),
    ],
)
def test_the_stand_in_for_nltks_lemmatiser(word, pos, lemma):
    assert hmm_pos.WordNetLemmatizer().lemmatize(word, pos=pos) == lemma


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "a.conllu",
            ROWS,
            ROWS.replace("leaves\t_", "leaves\tleave").replace("saw\t_", "saw\tsaw"),
        ),
        ("a.csv", "word,tag,note\nleaves,VBZ,x\n", "word,tag,note,lemma\nleaves,VBZ,x,leave\n"),
        (
            "a.tsv",
            "leaves\tNNS\n\nleaves\tVERB\n\n",
            "leaves\tNNS\tleaf\n\nleaves\tVERB\tleave\n\n",
        ),
        (
            "a.txt",
            "The/DT leaves/VBZ saw/NN ./.\n",
            "The/DT/the leaves/VBZ/leave saw/NN/saw ././.\n",
        ),
    ],
)
def test_the_shell_adds_only_lemmas(cli, name, text, expected):
    assert cli(f"tag {name} --lemmas-only", {name: text}).stdout == expected


def test_records_gain_only_lemmas(cli):
    record = {"tokens": ["leaves"], "tags": ["VBZ"]}
    output = json.loads(cli("tag a.jsonl --lemmas-only", {"a.jsonl": json.dumps(record)}).stdout)
    assert output == record | {"lemmas": ["leave"]}


@pytest.mark.parametrize("text", ["Dogs bark.", "a/Q1 b/Q2 a/Q1 " * 20])
def test_a_file_without_usable_tags_is_refused(cli, text):
    with pytest.raises(hmm_pos.FormatError, match=r"a\.txt"):
        cli("tag a.txt --lemmas-only", {"a.txt": text})
