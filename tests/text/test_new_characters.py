"""Digits, punctuation and scripts that a model's corpus lacks."""

import re

import pytest

import hmm_pos


@pytest.fixture(scope="module")
def bare(ud):
    """A model of Hungarian without punctuation, in which every number in digits is "#"."""
    return hmm_pos.train(
        [
            ("#" if any(map(str.isdigit, word)) else word, *layers)
            for word, *layers in sentence
            if any(map(str.isalnum, word)) and layers[1] != "PUNCT"
        ]
        for sentence in ud("hu_szeged", "train")
    )


@pytest.mark.parametrize("number", ["150", "2024", "3,5", "12345678", "٣", "१५०"])
def test_digits_are_numbers(bare, number):
    token = bare.analyze(["A", "kutya", number, "forintot", "kapott"])[2]
    assert (token.pos, token.known) == ("NUM", False)


@pytest.mark.parametrize("mark", [".", ",", "?", "...", "(", "”", "।", "。", "?!"])
def test_punctuation_is_punctuation(bare, mark):
    assert bare.tag(["A", "kutya", mark, "ugat", mark], "upos")[2::2] == 2 * [(mark, "PUNCT")]


def test_a_corpus_with_punctuation_lends_it_to_new_marks(english):
    assert [tag for _, tag in english.tag(["It", "rains", "।"])] == ["PRP", "VBZ", "."]


@pytest.mark.parametrize("word", ["यज्ञस्य", "שָׁלוֹם", "น้ำ"])
def test_a_word_in_another_script_keeps_its_marks(english, word):
    assert english.lemmatize([word]) == [word]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.txt", "Где ты живёшь, Ann?", "Cyrillic script.*ru \\(Russian\\).*sr \\(Serbian\\)"),
        ("a.txt", "我們在學校。", "Han script.*zh \\(Chinese\\)"),
        ("a.tsv", "word\nΤι\nκάνεις\n", "Greek script.*el \\(Greek\\)"),
        ("a.txt", "ᏣᎳᎩ ᎦᏬᏂᎯᏍᏗ", "Cherokee script.*No language"),
        ("a.txt", "The Russian for yes is да.", None),
        ("a.txt", "Xyzzy qwfp.", None),
        ("a.txt", "12 34 :)", None),
    ],
)
def test_the_shell_names_a_script_that_the_model_has_not_learnt(cli, name, text, said):
    result = cli(f"tag {name}", {name: text})
    assert result.exit_code == 0 and result.stdout
    assert re.search(said, result.stderr) if said else not result.stderr


def test_a_folder_gets_one_message_for_each_script(cli):
    files = {"in/a.txt": "It rains.", "in/b.txt": "Идёт дождь.", "in/c.txt": "Идёт снег."}
    said = cli("tag in -o out/", files).stderr
    assert said.count("Cyrillic") == 1 and "b.txt" in said
