"""What callers pass, well and badly."""

import pickle

import numpy as np
import pytest

import hmm_pos

from support.helpers import TOY, needs_posix, python, tags_of

WORDS = ["The", "cat", "was", "on", "the", "table", "."]


def test_any_sequence_of_strings_is_like_a_list(english):
    expected = english.tag(WORDS)
    for make in tuple, iter, np.array, lambda words: [np.str_(word) for word in words]:
        assert english.tag(make(WORDS)) == expected
        assert english.tag_sents(make(WORDS) for _ in range(2)) == [expected] * 2
        assert hmm_pos.pos_tag(make(WORDS)) == expected
        assert [token[:2] for token in english.analyze(make(WORDS))] == expected
    assert english.tag_sents(np.array([WORDS])) == [expected]


def test_odd_tokens_come_back_unchanged(english):
    words = [
        "",
        "cats",
        "",
        "sleep",
        " ",
        "\0",
        "\ud800",
        "a\nb",
        "x" * 10**6,
        "\u0301" * 10**5,
        "İ",
    ]
    assert [word for word, _ in english.tag(words)] == words
    assert english.tag([]) == english.tag_sents([]) == []
    assert english.tag_sents([[], ["a"]])[0] == []


@pytest.mark.parametrize(
    ("method", "argument", "message"),
    [
        ("tag", "a cat", "tokenise"),
        ("tag", None, "list of strings"),
        ("tag", {"a", "cat"}, "list of strings"),
        ("tag", [["a", "cat"]], "tag_sents"),
        ("tag", ["a", None], "token 1 is None"),
        ("tag", [b"a"], "not a string"),
        ("tag_sents", ["a", "cat"], "list of sentences"),
        ("tag_sents", "a cat", "list of sentences"),
        ("analyze", "a cat", "tokenise"),
        ("explain", ["a", 1], "token 1"),
        ("with_lexicon", ["a"], "dictionary"),
    ],
)
def test_a_wrong_type_says_what_to_pass(toy, method, argument, message):
    with pytest.raises(TypeError, match=message):
        getattr(toy, method)(argument)
    assert toy.tag(WORDS) == TOY[0]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.tag(WORDS, tagset="penn"), "'upos', 'universal'"),
        (lambda t: t.tag(WORDS, allowed={7: "NN"}), "has 7 words"),
        (lambda t: t.tag(WORDS, allowed={0: "XYZ"}), "'DT'"),
        (lambda t: t.tag(WORDS, allowed={0: []}), "at least one"),
        (lambda t: t.with_lexicon({"a": ["XYZ"]}), "'DT'"),
        (lambda t: t.n_best(WORDS, 0), "from 1"),
        (lambda t: t.log_score(WORDS, ["DT"]), "7 words and 1 tags"),
    ],
)
def test_a_wrong_value_says_what_is_right(toy, call, message):
    with pytest.raises(ValueError, match=message):
        call(toy)


def test_a_million_tokens_in_one_sentence(toy):
    tags = tags_of(toy.tag(WORDS * 143_000))
    assert tags[:7] == tags[-7:] == tags_of(TOY[0])
    tokens = toy.analyze(WORDS * 10_000)
    assert tokens[-6].probability == pytest.approx(tokens[8].probability, abs=1e-3)


def test_results_are_the_callers_own(toy):
    toy.tag(WORDS).clear()
    toy.analyze(WORDS)[0].alternatives.clear()
    assert toy.tag(WORDS) == TOY[0]
    assert toy.analyze(WORDS)[0].alternatives
    assert pickle.loads(pickle.dumps(toy)).tag(WORDS) == TOY[0]


def test_a_generator_may_use_the_tagger_that_reads_it(toy):
    sentences = ([word for word, _ in toy.tag(WORDS)] for _ in range(2000))
    assert toy.tag_sents(sentences) == [TOY[0]] * 2000


@needs_posix("resource module")
def test_memory_levels_off_with_ever_new_words():
    program = """if True:
        import hmm_pos, resource
        tagger = hmm_pos.load()
        for start in range(0, 600_000, 1000):
            tagger.tag([f"w{n:x}" for n in range(start, start + 1000)])
            if start in (200_000, 599_000):
                print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"""
    early, late = map(int, python(program).split())
    assert late < 1.15 * early


def test_only_numpy_is_imported_and_no_home_is_needed(tmp_path):
    program = """if True:
        import sys
        before = set(sys.modules)
        import hmm_pos
        assert "numpy" not in sys.modules
        hmm_pos.pos_tag(["Hello"]), hmm_pos.train([[("a", "X")]])
        new = {name.partition(".")[0] for name in set(sys.modules) - before}
        standard = {*sys.stdlib_module_names, "backports"}  # which has Python 3.14's zstd
        print(*sorted(n for n in new - standard if "cython" not in n))"""
    nowhere = str(tmp_path / "nowhere")
    assert python(program, cwd=tmp_path, HOME=nowhere, NLTK_DATA=nowhere) == "hmm_pos numpy\n"


def test_every_public_name_resolves():
    assert all(getattr(hmm_pos, name) for name in hmm_pos.__all__)
    assert set(hmm_pos.__all__) < set(dir(hmm_pos))
