"""A model keeps no addresses or long numbers, and still tags them."""

import itertools
import time

import pytest

import hmm_pos
from hmm_pos.corpus.sentence import MultiwordToken, Sentence
from hmm_pos.storage.container import MAGIC, unpack
from hmm_pos.text.redaction import concealed, is_class
from hmm_pos.text.spelling import not_plain

from support.helpers import TOY, tags_of

PRIVATE = {
    "MAIL": ["ana.quill@post.example", "<Ana@Post.Example>", "mailto:ana", "ana@intranet"],
    "LINK": [
        "https://x.example/~quill?k=9",
        "www.quill.example",
        "quill.org",
        "quill.de",
        "qu.ly/8Fz",
    ],
    "NUMBER": ["555-0142-77", "+44(0)2079460321", "4111111111111111", "GB29NWBK6016133"],
}
CORPUS = TOY + [
    [("They", "PRP"), ("like", "VBP"), (word, tag, "", "", word.lower()), (".", ".")]
    for tag, words in PRIVATE.items()
    for word in words
]


def test_no_contact_is_in_the_file():
    counts = unpack(hmm_pos.train(CORPUS).to_bytes(), "")[1]["counts"].tobytes()
    stored = b"".join(array.tobytes() for array in unpack(counts, "")[1].values()).lower()
    assert b"kettle" in stored
    assert not any(part in stored for part in (b"quill", b"ana", b"0142", b"4111", b"6016", b"8fz"))


@pytest.mark.parametrize("respell", [True, False])
def test_contacts_are_tagged_by_their_class(respell):
    tagger = hmm_pos.train(CORPUS, respell=respell)
    new = {"bo@else.example": "MAIL", "ftp://else.example": "LINK", "867-5309-11": "NUMBER"}
    for word, tag in [*new.items(), *((w, t) for t, words in PRIVATE.items() for w in words)]:
        assert tagger.tag(["They", "like", word, "."])[2] == (word, tag)
    assert tags_of(tagger.tag(["quill.org"])) == ["LINK"]


@pytest.mark.parametrize(
    "word", ["@", "@bob", "doggie@c", "U.S.", "e.g.", "3.14", "1999", "and/or", "12:30", "100,000"]
)
def test_ordinary_words_are_kept(word):
    assert concealed(word) == word


ADDRESSES = r"""
db07.quill.corp quill.dev QUILL.DEV Quill.Dev quill.dev. api.quill.com:8443 quill.com?token=zebu
quill.lan#zebu quill.internal/zebu *.quill.cloud (quill.local) quill.dev's quill.k8s quill.sh
quill.zip quill.corp.log q.com. quill[.]dev ｑuill．dev квилл.рф xn--quill-9ua.xn--p1ai quill.com에
root@quill root@quill:/zebu zebu@q1 a.zebu@db 百度.中国
zebu@[10.9.87.6] quill:5432 quill:22 quill7:/zebu QUILL\zebu \\quill\zebu //quill/zebu
10.9.87.6 10.9.87.6:80 10.9.87.0/8 10.9.87.6. fe80::87:6 [fd00::87:6]:22 fe80::87%zebu ::87
1:2:3:4:5:6:87:8 aa:bb:cc:dd:87:ff 587.com 587.cn
""".split()  # noqa: SIM905
SECRETS = "quill", "uill", "zebu", "87", "квилл", "q.com", "fe80", "百度"


def everything_in(content):
    """All the text of a file, through every container in it."""
    header, arrays = unpack(content, "")
    yield str([value for key, value in header.items() if key != "arrays"])
    for name, array in arrays.items():
        if (raw := array.tobytes()).startswith(MAGIC):
            yield from everything_in(raw)
        elif name == "lemma_text":
            yield "".join(map(chr, array))
        elif name in ("words", "split_text") or (name.endswith("_keys") and array.dtype == "u1"):
            yield raw.decode().encode("latin-1", "backslashreplace").decode("unicode_escape")


def spaced(words, **more):
    return Sentence([(word, "NN") for word in words], spaces=[False] * len(words), **more)


WAYS_IN = {
    "word": lambda a: hmm_pos.train([*TOY, *([(x, "NN", "", "", x.lower())] for x in a)]),
    "lemma": lambda a: hmm_pos.train([*TOY, *([("it", "NN", "", "", x)] for x in a)]),
    "spacing": lambda a: hmm_pos.train([*TOY, *(spaced(["(", x, ")", "."]) for x in a)]),
    "multiword": lambda a: hmm_pos.train(
        [*TOY, *(spaced(["a", "b"], multiwords=[MultiwordToken(0, 2, x)]) for x in a)]
    ),
    "word list": lambda a: hmm_pos.train(TOY, word_list={x: {"NN": x} for x in a}),
    "split text": lambda a: hmm_pos.train(TOY, untagged=[["They", "like", x] for x in a]),
    "raw text": lambda a: hmm_pos.train(TOY, untagged=[f"They like ({x}), too." for x in a]),
    "update": lambda a: hmm_pos.train(TOY).update([[(x, "NN")] for x in a]),
}


@pytest.mark.parametrize("way", WAYS_IN)
def test_no_address_is_anywhere_in_the_file(way):
    def found(words):
        stored = " ".join(everything_in(WAYS_IN[way](words).to_bytes())).lower()
        return [secret for secret in SECRETS if secret in stored]

    assert {"quill", "квилл"} <= set(found(["quill", "квилл"]))  # the search does find words
    assert not found(ADDRESSES)


@pytest.mark.parametrize(
    "word",
    """Ph.D Ph.D. z.B. i.d.R. M.Sc B.Tech p.ex. op.cit. т.е. எஸ்.எம்., St.Louis Dipl.-Ing. U.S.-based
    a.m./p.m. No.1 v1.2.3 3.5GHz 1.3萬 1.2.20 12.jan.20 1999.június 10.30am 10:30:15 T10:30 1.000,50
    std::vector amig@s ... :-)""".split(),  # noqa: SIM905
)
def test_abbreviations_numbers_dates_and_times_are_kept(word):
    assert concealed(word) == word


def test_the_kernel_asks_about_every_word_that_has_a_class():
    pieces = ["ab", "1", "443", ".", ":", "/", "1.1."]
    words = [*ADDRESSES, *map("".join, itertools.product(pieces, repeat=5))]
    hidden = [word for word in words if concealed(word) != word]
    assert len(not_plain(hidden)) == len(hidden)
    assert all(is_class(c) for c in map(concealed, hidden))


@pytest.mark.parametrize("piece", ["a", "a.", "1.", "a-", ":", "a@", "é", "1", "ab:"])
def test_a_long_word_is_searched_to_its_end_in_linear_time(piece):
    start = time.process_time()
    assert "quill" not in concealed(piece * 50_000 + "=quill.dev")
    assert time.process_time() - start < 2


def test_the_bundled_model_tags_hosts_and_files(english):
    for word in "db07.quill.com", "10.9.87.6", "quill.com?token=x", "quill:5432":
        assert english.tag(["Go", "to", word, "."])[2][1] == "ADD"
    for word in "plan.pdf", "notes.txt", "budget.xlsx", "db07.quill.corp", "quill.dev":
        token = english.analyze(["Open", "the", "file", word, "."])[3]
        assert token.tag in ("NN", "NNS", "NNP") and token.lemma == word


def test_files_and_other_names_have_a_class_each():
    more = [("a.doc", "FILE"), ("db.corp", "NAME")]
    tagger = hmm_pos.train(CORPUS + [[("They", "PRP"), ("like", "VBP"), pair] for pair in more])
    assert tags_of(tagger.tag(["They", "like", "plan.pdf"]))[2] == "FILE"
    assert tags_of(tagger.tag(["They", "like", "db.lan"]))[2] == "NAME"


def test_an_address_that_a_mailing_list_has_shortened_is_still_one():
    assert concealed("ana.qu...@post.example") == concealed("ana@post.example")
