"""A model keeps no addresses or long numbers, and still tags them."""

import pytest
from helpers import TOY, tags_of

import hmm_pos
from hmm_pos.model.contacts import concealed
from hmm_pos.model.container import unpack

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
