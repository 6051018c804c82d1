"""The lemmatiser, from counts to lemmas."""

import random
import unicodedata
from collections import Counter

import numpy as np
import pytest

import hmm_pos
from hmm_pos.corpus.counts import Counts
from hmm_pos.lemmatize.estimate import lemma_tables
from hmm_pos.lemmatize.lemmatizer import Lemmatizer
from hmm_pos.lemmatize.tables import SCHEMA, check
from hmm_pos.tag.states.frequencies import Frequencies

UPOS = {"NN": "NOUN", "NNS": "NOUN", "NNP": "PROPN", "VB": "VERB", "VBD": "VERB", "VBN": "VERB"}
NOUNS = ["cat", "dog", "hat", "pen", "cup", "road", "lamp", "tree", "law", "jaw", "claw", "book"]
NOUNS += ["door", "farm", "hill", "café"]
VERBS = ["walk", "talk", "jump", "look", "pull", "push", "kick", "lift", "paint", "climb", "draw"]


def token(word, tag, lemma):
    return word, tag, UPOS.get(tag, tag), "", lemma


def corpus():
    rows = [(noun, "NN", noun) for noun in NOUNS] + [(f"{noun}s", "NNS", noun) for noun in NOUNS]
    rows += [(verb, "VB", verb) for verb in VERBS]
    rows += [(f"{verb}ed", "VBD", verb) for verb in VERBS[:-1]]
    rows += [(f"{stem}ies", "NNS", f"{stem}y") for stem in ("cit", "pon", "lad", "bod", "arm")]
    rows += [(name, "NNP", name) for name in ("Paris", "Anna", "Jones", "IBM", "McKay", "UN")]
    rows += [
        ("saw", "VBD", "see"), ("saw", "VB", "saw"), ("saw", "NN", "saw"), ("I", "PRON", "I"),
        ("went", "VBD", "go"), ("kicked", "VBN", "kick"), ("n't", "PART", "not"),
        ("Danish", "ADJ", "Danish"), ("geese", "NNS", "goose"), ("1,000", "NUM", "1000"),
        ("http://A.org/B", "X", "http://a.org/b"),
    ]  # fmt: skip
    sentences = [[token("so", "ADV", "so"), token(*row)] for row in rows]
    return sentences + [[token(f"{noun.title()}s", "NNS", noun)] for noun in NOUNS[:8]]


class Trained:
    def __init__(self, sentences, listed=()):
        counts = Counts(sentences)
        if listed:
            counts.tallies["listed"] = Counter(listed)
        self.states = Frequencies(counts).states
        self.tables = lemma_tables(counts, self.states, {})
        check(self.tables, len(self.states))

    def __call__(self, word, tag, caseless=False):
        state = [state.tag for state in self.states].index(tag)
        return Lemmatizer(self.tables).lemmatize(word, state, caseless)


@pytest.fixture(scope="module")
def lemma():
    return Trained(corpus())


@pytest.mark.parametrize(
    ("word", "tag", "expected"),
    [
        ("saw", "VBD", "see"), ("saw", "VB", "saw"), ("saw", "NN", "saw"), ("went", "VBN", "go"),
        ("Geese", "NNS", "goose"), ("GEESE", "NNS", "goose"), ("Danish", "ADJ", "Danish"),
        ("I", "PRON", "I"), ("NASA", "NNP", "NASA"), ("Athens", "NNP", "Athens"),
        ("zebras", "NNS", "zebra"), ("Zebras", "NNS", "zebra"), ("rubies", "NNS", "ruby"),
        ("yelled", "VBD", "yell"), ("outlaw", "NN", "outlaw"), ("outlaw", "VB", "outlaw"),
        ("jackdaw", "VBD", "jackdaw"), ("s", "NNS", "s"), ("_", "NN", "_"),
        ("n’t", "PART", "not"), (unicodedata.normalize("NFD", "cafés"), "NNS", "café"),
    ],
)  # fmt: skip
def test_known_and_unknown_words(lemma, word, tag, expected):
    assert lemma(word, tag, True) == expected


@pytest.mark.parametrize(
    "word",
    ["http://A.org/B", "www.Shop.com/Cats", "Ann@Mail.cats", "@Cats", "1,000", "2,500", "👩‍👧",
     ":Ds", "", "\0", "\ud800", "cats" * 250_000],
    ids=lambda word: ascii(word[:20]),
)  # fmt: skip
def test_some_words_are_their_own_lemmas(lemma, word):
    assert {lemma(word, state.tag) for state in lemma.states} == {word}


def test_any_characters_survive(lemma):
    generator = random.Random(0)
    for _ in range(300):
        stem = "zz" + "".join(generator.choices("k\0ж中\udc80𐐨", k=generator.randrange(95))) + "p"
        assert lemma(stem + "s", "NNS") == stem


def test_beginnings_change_too():
    stems = ["bord", "bean", "bata", "bosca", "buille", "baile", "bia", "bainne", "bosun", "balla"]
    rows = [(f"bh{stem[1:]}", "LEN", "NOUN", "", stem) for stem in stems]
    lemma = Trained([rows, [(stem, "N", "NOUN", "", stem) for stem in stems[:5]]])
    assert lemma("bhuachaill", "LEN") == "buachaill"


def test_a_corpus_with_the_dotless_i_lowers_its_capitals_so():
    words = ["kız", "ışık", "ırmak", "ip", "iz"]
    lemma = Trained([[token(word, "NN", word) for word in words] + [token("Kız", "NN", "kız")]])
    assert [lemma(word, "NN", True) for word in ("Irmak", "İp")] == ["ırmak", "ip"]


def test_a_list_fills_in_what_the_corpus_lacks():
    listed = [
        ("mice", "NNS", "", "", "mouse"), ("swam", "", "VERB", "", "swim"),
        ("oxen", "", "", "", "ox"), ("geese", "NNS", "NOUN", "", "geese"),
        ("went", "", "", "", "wend"), ("emu", "NN", "", "", ""),
        ("movie", "", "NOUN", "", "movie"), ("yaks", "NO-SUCH-TAG", "", "", "no"),
    ]  # fmt: skip
    lemma = Trained(corpus(), listed)
    words = "mice", "oxen", "geese", "yaks"
    assert [lemma(word, "NNS") for word in words] == ["mouse", "ox", "goose", "yak"]
    assert [lemma(word, "VBD") for word in ("swam", "went")] == ["swim", "go"]


def test_lemmas_under_a_bare_tag_reach_its_layered_states():
    lemma = Trained([*corpus(), [("mice", "NNS", "", "", "mouse")], [("owls", "NNS")]])
    assert [lemma(word, "NNS") for word in ("mice", "owls")] == ["mouse", "owl"]


def test_no_lemmas_give_no_tables():
    assert Trained([[("cats", "NNS")]]).tables == {}


def test_the_order_of_sentences_does_not_matter(lemma):
    backwards = Trained(corpus()[::-1]).tables
    assert all(np.array_equal(backwards[name], lemma.tables[name]) for name in SCHEMA)


@pytest.mark.parametrize("name", SCHEMA)
def test_damaged_tables_are_refused(lemma, name):
    array = lemma.tables[name]
    damaged = [None, array.astype("f8"), array[:0]]
    if array.dtype == "i4":
        damaged += [array - 1000, array + (1 << 30)]
    for wrong in damaged:
        with pytest.raises(ValueError, match="lemma_"):
            check(lemma.tables | {name: wrong}, len(lemma.states))


def test_an_auxiliary_takes_the_lemma_that_its_verb_calls_for():
    def sentence(lemma, verb, feats):
        return [
            ("it", "PRP", "PRON", "", "it"),
            ("'s", "VBZ", "AUX", "", lemma),
            ("not", "RB", "PART", "", "not"),
            (verb, "VBN", "VERB", feats, verb),
        ]

    tagger = hmm_pos.train(
        [sentence("be", "made", "Voice=Pass")] * 9 + [sentence("have", "gone", "")] * 3
    )
    texts = ["it 's gone", "it 's not made", "it 's not", "it ’s not gone", "it 's made"]
    expected = ["have", "be", "be", "have", "be"]
    for model in tagger, hmm_pos.Tagger.from_bytes(tagger.to_bytes()):
        lemmas = [model.lemmatize(text.split()) for text in texts]
        assert [own[1] for own in lemmas] == expected
    listed = tagger.with_lexicon({"'s": {"VBZ": "is"}})
    assert listed.lemmatize(["it", "'s", "gone"])[1] == "is"


def test_a_new_form_of_a_known_noun_has_its_gender():
    generator = random.Random(0)
    stems = ["".join(generator.choices("bdfgklmnprst", k=6)) for _ in range(400)]

    def form(i, ending):
        return stems[i] + ending, "NOUN", "NOUN", f"Gender={'MF'[i % 2]}", stems[i] + "a"

    corpus = [
        [form(i, ending)] for i in range(400) for ending in ("a", "ov", "ami")[: 2 + (i < 300)]
    ]
    gold = [[form(i, "ami")] for i in range(300, 400)]
    assert hmm_pos.evaluate(hmm_pos.train(corpus, rescore=False), gold).feats_accuracy > 0.95
