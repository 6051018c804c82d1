"""A dictionary of forms and lemmas: its tables, its sources, and what it adds to a model."""

import random
from pathlib import Path

import pytest

import hmm_pos
from hmm_pos.dictionary.lookup import Dictionary
from hmm_pos.dictionary.tables import check, dictionary_tables

from support.helpers import TOY, python


def stems(n, seed):
    generator = random.Random(seed)
    return sorted({"".join(generator.choices("bdgklmnprst", k=7)) for _ in range(n)})


def language(n, seed):
    """Words that end in "u". Nothing but a dictionary tells a noun in "a" from a verb in "ir"."""
    generator = random.Random(seed)
    return [
        (
            stem + "u",
            *generator.choice(
                [("NOUN", "NOUN", "", stem + "a"), ("VERB", "VERB", "", stem + "ir")]
            ),
        )
        for stem in stems(n, seed)
    ]


SEEN, NEW = language(1500, 0), language(100, 1)
CORPUS = [[("so", "ADV", "ADV", "", "so"), token] for token in SEEN]
LEMMAS = {token[0]: token[4] for token in SEEN + NEW}


def right(tagger):
    """How many of the new words get their tag, and how many their lemma."""
    found = [tagger.analyze(["so", token[0]])[1] for token in NEW]
    pairs = list(zip(found, NEW, strict=True))
    return sum(a.tag == b[1] for a, b in pairs), sum(a.lemma == b[4] for a, b in pairs)


@pytest.fixture(scope="module")
def tagger():
    return hmm_pos.train(CORPUS, dictionary=LEMMAS)


def test_every_form_is_found_and_nothing_else():
    pairs = {form: form[:3] + "é" for form in stems(20_000, 2)} | {"Οδοί": "Οδός", "MRIs": "MRI"}
    check(tables := dictionary_tables(pairs.items()))
    lemma_of = Dictionary(tables).lemma_of
    assert all(lemma_of(form) == lemma_of(form.upper()) == lemma for form, lemma in pairs.items())
    assert all(lemma_of(lemma) == lemma for lemma in pairs.values())
    assert not any(lemma_of(form + "o") for form in pairs)


def test_it_gives_new_words_their_tags_and_lemmas(tagger):
    assert max(right(hmm_pos.train(CORPUS))) < 70
    assert right(tagger) == (100, 100)
    assert tagger.lemmatize(["so", "over" + NEW[0][0]])[1] == "over" + NEW[0][4]


def test_the_model_keeps_it_without_the_package(tagger, tmp_path):
    assert right(hmm_pos.Tagger.from_bytes(tagger.update(CORPUS[:5]).to_bytes())) == (100, 100)
    french = hmm_pos.train(
        [[("Il", "PRON", "PRON", "", "il"), ("pleut", "VERB", "VERB", "", "pleuvoir")]],
        dictionary="French",
    )
    assert "simplemma" in french.about["dictionary"] and "ODbL" in french.about["dictionary"]
    french.save(tmp_path / "m")
    program = (
        "import sys, hmm_pos; sys.modules['simplemma'] = None; "
        "print(hmm_pos.load(sys.argv[1]).lemmatize(['veux']))"
    )
    assert python(program, tmp_path / "m") == "['vouloir']\n"


def test_a_corpus_without_lemmas_gets_the_dictionary_s():
    untaught = hmm_pos.train([[token[:2] for token in own] for own in CORPUS], dictionary=LEMMAS)
    assert right(untaught) == (100, 100)
    assert hmm_pos.train(TOY, dictionary={"mice": "mouse", "sat": ["sit"]}).lemmatize(
        ["mice", "sat"]
    ) == ["mouse", "sit"]
    assert hmm_pos.train(TOY, dictionary={"mice": "mouse"}).lemmatize(["mice"]) == ["mouse"]


@pytest.mark.parametrize("wrong", ["sl", dict.fromkeys(LEMMAS, "so")], ids=["language", "junk"])
def test_one_that_does_not_help_is_left_out(caplog, wrong):
    tagger = hmm_pos.train(CORPUS, dictionary=wrong)
    assert "the dictionary is not used" in caplog.text and "dictionary" not in tagger.about
    assert tagger.to_bytes() == hmm_pos.train(CORPUS).to_bytes()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("d.txt", "mice mouse\r\n\r\ngeese goose\r\n"),
        ("d.tsv", "\ufefflemma\tfeatures\tform\nmouse\tPL\tmice\ngoose\tPL\tgeese\n"),
        ("d.csv", "Word;Lemma\nmice;mouse\ngeese;goose\n"),
    ],
)
def test_a_file(cli, name, content):
    said = cli(f"train a.txt --dictionary {name} -o m", {name: content, "a.txt": "mice/N run/V"})
    assert f"the file {name}" in said.output and name in cli("info m").stdout
    assert hmm_pos.load("m").lemmatize(["geese", "mice"]) == ["goose", "mouse"]


@pytest.mark.parametrize(
    ("given", "content", "message"),
    [
        ("xx", None, "the languages are ar, ast, .*, de, "),
        ("d.txt", "mice NNS mouse\n", "line 1: expected a form and its lemma"),
        ("d.txt", "".join(f"be\tb{i}\n" for i in range(12)), "first column repeats"),
        ("d.txt", "My words\nlemma form\nbe is\n", "line 1: there is text above the header"),
        ("d.txt", "\n", "the dictionary is empty"),
        ({"mice": {"NNS": "mouse"}}, None, "give each form its lemma"),
        (["mice"], None, "a language, a file or a mapping"),
    ],
)
def test_errors(tmp_path, monkeypatch, given, content, message):
    monkeypatch.chdir(tmp_path)
    Path("d.txt").write_text(content or "")
    with pytest.raises((ValueError, TypeError), match=message):
        hmm_pos.train(TOY, dictionary=given)


@pytest.mark.parametrize("name", ["sizes", "lemmas", "lengths", "text"])
def test_damaged_tables_are_refused(name):
    tables = dictionary_tables(LEMMAS.items())
    tables[f"dictionary_{name}"][0] = 200 if name == "lengths" else 1 << 30
    with pytest.raises(ValueError, match="dictionary_"):
        check(tables)


ROWS = {
    "typo": ["1\tinks\tlink\tNOUN\tNNS\tTypo=Yes\t0\troot\t_\t_"],
    "cut": [
        "1\tt\ttruthout\tNOUN\tNNS\t_\t0\troot\t_\t_",
        "2\tout\t_\tX\tGW\t_\t1\tgoeswith\t_\t_",
    ],
    "rare": ["1\tb\tbenefit\tNOUN\tNNS\tAbbr=Yes\t0\troot\t_\t_"],
    "Tues.": ["1\tTues.\tTuesday\tNOUN\tNNS\tAbbr=Yes\t0\troot\t_\t_"],
    "Thurs.": ["1\tThurs.\tThursday\tNOUN\tNNS\tAbbr=Yes\t0\troot\t_\t_"],
    **{w: [f"1\t{w}s\t{w}\tNOUN\tNNS\t_\t0\troot\t_\t_"] for w in ("oak", "elk", "yak")},
}


@pytest.mark.parametrize("column", ["all", "xpos"])
def test_no_lemma_is_learnt_from_a_slip_or_a_rare_abbreviation(tmp_path, column):
    rows = [*ROWS.values(), *[ROWS["Tues."], ROWS["Thurs."], ROWS["typo"]] * 3]
    (tmp_path / "a.conllu").write_text("".join("\n".join(own) + "\n\n" for own in rows))
    tagger = hmm_pos.train(hmm_pos.read_corpus(tmp_path / "a.conllu", column=column))
    words = ["inks", "t", "b", "Tues.", "Mars."]
    found = [tagger.analyze([word], {0: "NNS"})[0].lemma for word in words]
    assert found == ["ink", "t", "b", "Tuesday", "Mars."]
