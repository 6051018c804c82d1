"""Everyday sentences that the bundled model must get right."""

import pytest


def marked(line):
    """The words of a line, and the position and label of the one that is written word/label."""
    words = line.split()
    (at,) = (i for i, word in enumerate(words) if "/" in word)
    words[at], label = words[at].split("/")
    return words, at, label


@pytest.mark.parametrize(
    "line",
    [
        "Does the printer jam/VB ?",
        "Would the bridge hold/VB ?",
        "Ticket prices increased/VBD .",
        "Water/NN bills rose .",
        "I 've got/VBN a car .",
        "She 's told/VBN us .",
        "can u/PRP call me",
        "Are y'all/PRP coming ?",
    ],
)
def test_tags(english, line):
    words, at, tag = marked(line)
    assert english.tag(words)[at][1] == tag


@pytest.mark.parametrize(
    "line",
    [
        "She 's/have finished the report .",
        "John 's/have never been here .",
        "He 's/have got two dogs .",
        "It 's/be made of oak .",
        "She 's/be a nurse .",
        "We 'd/have seen it .",
        "We 'd/would go .",
        "He bought two lenses/lens .",
    ],
)
def test_lemmas(english, line):
    words, at, lemma = marked(line)
    assert english.lemmatize(words)[at] == lemma


@pytest.mark.parametrize(
    ("text", "lemmas"),
    [
        ("T cells were compared by a t test", "T cell be compare by a t test"),
        ("Under plan b the inks dried on Mar. 5", "under plan b the ink dry on Mar. 5"),
        ("Diabetes and measles puzzle physics", "diabetes and measles puzzle physics"),
        ("They entreated us", "they entreat we"),
        ("We are finalising and scaremongering", "we be finalise and scaremonger"),
        ("The AI read an MRI on a GPU under UV", "the AI read a MRI on a GPU under UV"),
        ("Americans love the United States", "American love the United States"),
        ("She spelled it and kneeled", "she spell it and kneel"),
        ("It was untouched by time", "it be untouched by time"),
        ("The APIs gave IDs to two CEOs", "the API give ID to two CEO"),
        ("He hath ſaid it", "he have say it"),
    ],
)
def test_lemmas_are_real_words(english, text, lemmas):
    assert " ".join(english.lemmatize(text.split())) == lemmas


COINED_VERBS = """
    autocomplete backport crowdsource deduplicate deserialize dockerize doomscroll downsample
    downvote geolocate hardcode livestream mansplain microdose offshore prefetch rebase reindex
    respawn retweet screenshare timestamp unmute unsubscribe upcycle whitelist
""".split()  # noqa: SIM905


@pytest.mark.parametrize("tag", ["VBG", "NNS"])
def test_a_new_word_is_not_cut_down_to_a_short_word_that_begins_it(english, tag):
    for word in "crowdfunding", "taxpaying", "churchgoing", "becomin'", "veterans'", "carsharings":
        (lemma,) = english.lemmatize([word], [tag])
        assert len(lemma) >= len(word) - len("ings"), word


def test_most_coined_verbs_get_their_lemmas(english):
    right = [
        english.lemmatize([verb.removesuffix("e") + ending], [tag]) == [verb]
        for verb in COINED_VERBS
        for ending, tag in [("ed", "VBD"), ("ing", "VBG")]
    ]
    assert sum(right) >= 0.9 * len(right)
