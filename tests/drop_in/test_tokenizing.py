"""`word_tokenize`, `sent_tokenize` and `pos_tag` in other languages, against the real NLTK."""

import inspect
import random

import nltk
import pytest

import hmm_pos
from hmm_pos import pos_tag, pos_tag_sents, sent_tokenize, word_tokenize
from hmm_pos.corpus.sentence import written
from hmm_pos.drop_in import tagging, tokenizing

from support.helpers import python

WORDS = [
    "she",
    "U.S.",
    "e-mail",
    "3,400.50",
    "9:30",
    "don't",
    "DON'T",
    "it's",
    "James'",
    "we'd",
    "they'll",
    "y'all",
    "'em",
    "'90s",
    "'s",
    "o'clock",
    "cannot",
    "Gonna",
    "gotta",
    "wanna",
    "lemme",
    "d'ye",
    "won’t",
    "AT&T",
    "me@example.org",
    "https://a.org/b?c=1",
    "$5",
    "5%",
    "#tag",
    "a/b",
    "x--y",
    "a—b",
    "so...",
    "Mr.",
    "l'eau",
    "'tis",
    "rock'n'roll",
    "shouldn't've",
    "naïve",
    "東京",
    "*bold*",
    "-",
    "&",
    "1990's",
]
BEFORE = ["", "", "", '"', "(", "'", "“", "[", "``", "«", '("']
AFTER = ["", "", "", ",", ";", ":", '"', ")", "'", "”", "?", "!", ",'", ',"', "''", "..."]


@pytest.fixture(autouse=True)
def _forget_models():
    yield
    tagging._tagging.cache_clear()
    tokenizing._sentence_finder.cache_clear()


@pytest.mark.parametrize("name", ["word_tokenize", "sent_tokenize", "pos_tag", "pos_tag_sents"])
def test_the_signatures_are_nltks(name):
    ours, theirs = (inspect.signature(getattr(own, name)).parameters for own in (hmm_pos, nltk))
    assert [(p.name, p.default) for p in ours.values()] == [
        (p.name, p.default) for p in theirs.values()
    ]


needs_new_nltk = pytest.mark.skipif(
    nltk.word_tokenize("a—b 'cd", preserve_line=True) != ["a", "—", "b", "'", "cd"],
    reason="this NLTK has older rules for dashes and single quotes",
)


@needs_new_nltk
def test_random_sentences_are_cut_as_nltk_cuts_them():
    choose = random.Random(0).choice
    for _ in range(3000):
        words = (choose(BEFORE) + choose(WORDS) + choose(AFTER) for _ in range(3))
        text = " ".join(words) + choose(["", " end.", ' end."', " end.)", " end.'", " end.\n"])
        assert word_tokenize(text, preserve_line=True) == nltk.word_tokenize(text, "english", True)


@needs_new_nltk
def test_web_text_is_cut_as_nltk_cuts_it(ud):
    texts = [written([sentence])[0] for sentence in ud("en_ewt", "dev")]
    differing = [t for t in texts if word_tokenize(t, "", True) != nltk.word_tokenize(t, "", True)]
    assert len(differing) < 0.003 * len(texts)


def test_sentences_are_slices_of_the_text():
    text = '  Dr. Lee left at 5 p.m. on Monday.  "Why?"\nNobody\r\nknew 😀.\n'
    sentences = ["Dr. Lee left at 5 p.m. on Monday.", '"Why?"', "Nobody\r\nknew 😀."]
    assert sent_tokenize(text) == sentences and sent_tokenize(" \n") == word_tokenize("") == []
    assert word_tokenize(text)[7:13] == ["Monday", ".", "``", "Why", "?", "''"]
    assert word_tokenize("Go on. Stop.", preserve_line=True) == ["Go", "on.", "Stop", "."]
    assert word_tokenize('He said\n"go"')[2] == "``"


def test_english_needs_neither_nltk_nor_the_network():
    program = """
import sys
from hmm_pos import pos_tag, word_tokenize
print(pos_tag(word_tokenize("Don't go.")), "nltk" in sys.modules)
"""
    assert python(program) == """[('Do', 'VB'), ("n't", 'RB'), ('go', 'VB'), ('.', '.')] False\n"""


def test_another_language(french):
    tokens = word_tokenize("Elle va au marché. Le chat boit l'eau.", "french")
    assert tokens == ["Elle", "va", "au", "marché", ".", "Le", "chat", "boit", "l'eau", "."]
    assert pos_tag(tokens[:4], "upos", "fra")[2:] == [("au", "ADP"), ("marché", "NOUN")]
    tagged, nothing = pos_tag_sents([tokens[5:], []], "universal", "fra")
    assert tagged[-2:] == [("l'eau", "NOUN"), (".", ".")] and nothing == []
    curly = pos_tag(word_tokenize("Le chat boit l’eau.", "french"), "upos", "fra")
    assert curly[3:6] == [("l", "DET"), ("’", "DET"), ("eau", "NOUN")]
    odd = ["", "au", " ", "a\n\nb", "au"]
    assert [word for word, _ in pos_tag(odd, "upos", "fra")] == odd


def test_errors_come_before_any_download(french):
    with pytest.raises(NotImplementedError, match=r"not NLTK's.*tagset='universal'"):
        pos_tag(["дождь"], lang="rus")
    with pytest.raises(NotImplementedError, match="hmm-pos languages"):
        pos_tag(["a"], "upos", "tlh")
    with pytest.raises(LookupError, match="for French, write fr"):
        word_tokenize("a", "frensh")
    with pytest.raises(TypeError):
        word_tokenize(["a"], preserve_line=True)
    with pytest.raises(TypeError):
        pos_tag("Il pleut", "upos", "fra")
    with pytest.raises(TypeError, match="named by a string"):
        pos_tag(["a"], lang=None)
    assert not french.requests
