"""Phrases by pattern, in Python and in the shell."""

import random
import re

import numpy as np
import pytest

import hmm_pos
from hmm_pos.phrases.matching import longest_matches
from hmm_pos.phrases.pattern import Pattern


def random_pattern(generator, depth=0):
    """Over the tags A, B and C, so that it is a regular expression too, but for its spaces."""
    kind = generator.random() if depth < 3 else 0
    if kind < 0.4:
        text = generator.choice("ABC.")
    else:
        parts = [random_pattern(generator, depth + 1) for _ in range(generator.randint(2, 3))]
        text = "(" + (" " if kind < 0.75 else " | ").join(parts) + ")"
    return text + generator.choice(["", "", "?", "*", "+"])


def by_brute_force(text, tags):
    expression, start, spans = re.compile(text.replace(" ", "")), 0, []
    while start < len(tags):
        ends = [
            end for end in range(start + 1, len(tags) + 1) if expression.fullmatch(tags[start:end])
        ]
        spans += [(start, ends[-1])] if ends else []
        start = ends[-1] if ends else start + 1
    return spans


def matches(pattern, tags, stops):
    fitting = {
        tag: sum(
            all(test.passes(tag) for test in term) << i for i, term in enumerate(pattern.terms)
        )
        for tag in set(tags)
    }
    terms = np.array([fitting[tag] for tag in tags], "u8")
    return list(
        zip(
            *(x.tolist() for x in longest_matches(pattern, terms, np.array(stops, "i8"))),
            strict=True,
        )
    )


def test_matches_are_the_leftmost_longest():
    generator = random.Random(0)
    for _ in range(400):
        text = random_pattern(generator, 1)
        first, second = ("".join(generator.choices("ABC", k=generator.randint(0, 6))) for _ in "ab")
        later = [(a + len(first), b + len(first)) for a, b in by_brute_force(text, second)]
        found = matches(Pattern(text), first + second, [len(first), len(first + second)])
        assert found == by_brute_force(text, first) + later, text


def test_a_pattern_that_would_make_a_search_go_back_ends():
    assert len(matches(Pattern("(A | A A)* B | A"), "A" * 500_000, [500_000])) == 500_000


def phrases(tagger, text, pattern=None, column="phrase"):
    return tagger.phrases(text, pattern)[column].tolist()


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (None, ["The old dogs", "two very big bones", "They", "Ann's cat"]),
        ("ADJ* NOUN+", ["old dogs", "big bones", "cat"]),
        ("<JJ.*|CD> NNS", ["old dogs", "big bones"]),
        ('"very" ADJ | "Bury|be"', ["buried", "very big"]),
        ("NOUN&Number=Sing | PROPN&!NNPS .", ["Ann's", "cat"]),
        ("<.> PRON", []),
    ],
)
def test_patterns(english, pattern, expected):
    text = "The old dogs buried two very big bones. They chased Ann's cat."
    assert phrases(english, text, pattern) == expected


def test_a_hyphenated_compound_is_one_word(english):
    text = "We built a state-of-the-art machine-learning model for well-known shops - and a set-up."
    assert phrases(english, text, "ADJ* NOUN+", "lemma") == [
        "state-of-the-art machine-learning model",
        "well-known shop",
        "set-up",
    ]


def test_a_noun_of_time_that_serves_as_an_adverb_is_no_phrase(english):
    text = "The firm paid $2 a share last week, and fired staff on Monday."
    assert phrases(english, text) == ["The firm", "staff", "Monday"]


def test_the_table_indexes_the_texts_with_any_number_of_threads(english):
    texts = ["Grey  geese\tfly.", None, "", "Cafés are shut. " * 100_000]
    table = english.phrases(texts, "ADJ* NOUN+|PROPN", threads=2, ids=[*"abcd"])
    frame = table.to_pandas()
    assert list(frame) == ["id", "doc", "sentence", "start", "end", "phrase", "lemma"]
    assert len(frame) == 100_001 and frame["sentence"].iloc[-1] == 99_999
    rows = frame[["doc", "start", "end", "phrase"]].to_numpy().tolist()
    assert all(texts[doc][start:end] == phrase for doc, start, end, phrase in rows)


@pytest.mark.parametrize("order", ["DET ADJ NOUN VERB ADJ", "DET NOUN ADJ VERB ADJ"])
def test_noun_phrases_follow_the_languages_word_order(order):
    tagger = hmm_pos.train([[(tag.lower(), tag) for tag in order.split()]] * 3)
    assert phrases(tagger, order.lower()) == [order.lower().partition(" verb")[0]]


@pytest.mark.parametrize(
    ("pattern", "at", "problem"),
    [
        ("ADJ* (NOUN", 6, "never closed"),
        ("ADJ) NOUN", 4, "never opened"),
        ("ADJ NUON", 5, "no such tag"),
        ("ADJ** NOUN", 5, "should be described"),
        ("NOUN |", 7, "should be described"),
        ("Colour=Red", 1, "no such feature"),
        ("NOUN " * 65, 321, "64 terms"),
        ("(" * 5000, 32, "nest"),
    ],
    ids=range(8),
)
def test_a_bad_pattern_is_pointed_at(english, pattern, at, problem):
    with pytest.raises(ValueError, match=f"character {at}: .*{problem}"):
        english.phrases("", pattern)


def test_the_shell_gives_pythons_rows(cli, english):
    text = "Hello!\n\nThe foxes that we saw in the long grass of the meadow met a red\nfox."
    header, *rows = (
        line.split("\t") for line in cli("phrases a.txt", {"a.txt": text}).stdout.splitlines()
    )
    table = english.phrases(text)
    assert header == ["sentence", "start", "end", "phrase", "lemma"]
    assert [row[:3] for row in rows] == [
        [str(sentence + 1), str(start), str(end)]
        for sentence, start, end in zip(
            table["sentence"], table["start"], table["end"], strict=True
        )
    ]


def test_counting_a_folder(cli):
    files = {
        "in/a.txt": "We saw red foxes.",
        "in/b.csv": "text\nRed foxes run.\nA red fox chased dogs.\n",
    }
    files["in/c.tsv"] = "word\nWe\nlike\nred\nfoxes\n"
    cli("phrases in --pattern ADJ*NOUN+ --count -o counts.csv", files)
    with open("counts.csv", encoding="utf-8") as file:
        assert file.read() == "count,phrase,lemma\n4,red foxes,red fox\n1,dogs,dog\n"
    assert "in/c.tsv" in cli("phrases in").stdout.replace("\\", "/")
    with pytest.raises(ValueError, match="tsv or csv"):
        cli("phrases in -o all.conllu")


def test_an_output_folder_knows_the_pattern(cli):
    cli("phrases in -p NOUN -o out/", {"in/a.txt": "Big dogs bark."})
    with pytest.raises(ValueError, match="--force"):
        cli("phrases in -p ADJ -o out/")
