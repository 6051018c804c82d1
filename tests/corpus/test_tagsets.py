"""Coarse classes from Penn and Brown tags, against NLTK's maps and the English Web Treebank."""

from collections import Counter

import pytest
from nltk.tag.mapping import tagset_mapping

import hmm_pos

from support.helpers import tags_of, words_of


def convert(tagger, words, tags, tagset):
    return tags_of(tagger.tag(words, tagset, allowed=dict(enumerate(tags))))


def test_every_brown_tag_gets_nltks_universal_class(nltk_data):
    expected = {tag: name for tag, name in tagset_mapping("en-brown", "universal").items() if tag}
    tagger = hmm_pos.train([[(tag, tag)] * 2 for tag in expected], preset="textbook", order=1)
    assert len(expected) >= 472
    assert {tag: convert(tagger, [tag], [tag], "universal")[0] for tag in expected} == expected


@pytest.mark.parametrize(
    "text",
    [
        "Stay/VB/VERB if/IN/SCONJ in/IN/ADP doubt/NN/NOUN",
        "Because/IN/ADP of/IN/ADP that/DT/PRON",
        "Win/VB/VERB by/IN/SCONJ waiting/VBG/VERB",
        "After/IN/SCONJ we/PRP/PRON ate/VBD/VERB after/IN/ADP dark/NN/NOUN",
        "To/TO/PART walk/VB/VERB to/TO/ADP Rome/NNP/PROPN",
        "To/TO/PART not/RB/PART go/VB/VERB to/TO/ADP",
        "Oats/NNS/NOUN that/WDT/PRON goats/NNS/NOUN eat/VBP/VERB",
        "Which/WDT/DET goat/NN/NOUN has/VBZ/AUX eaten/VBN/VERB this/DT/DET hat/NN/NOUN",
        "There/EX/PRON is/VBZ/VERB nothing/NN/PRON at/IN/ADP example.org/ADD/PROPN",
        "1/LS/NUM It/PRP/PRON is/VBZ/AUX 5/CD/NUM %/NN/SYM",
    ],
)
def test_upos_from_penn_tags(text):
    words, tags, upos = map(list, zip(*(token.split("/") for token in text.split()), strict=True))
    tagger = hmm_pos.train([list(zip(words, tags, strict=True))])
    assert convert(tagger, words, tags, "upos") == upos


def test_upos_from_gold_penn_tags_agrees_with_the_treebank(ud):
    gold = ud("en_ewt", "dev")
    tagger = hmm_pos.train([[token[:2] for token in s] for s in gold], preset="textbook", order=1)
    hits, totals = Counter(), Counter()
    for sentence, words in zip(gold, words_of(gold), strict=True):
        found = convert(tagger, words, tags_of(sentence), "upos")
        for token, upos in zip(sentence, found, strict=True):
            hits[token[1]] += upos == token[2]
            totals[token[1]] += 1
    assert hits.total() / totals.total() > 0.98
    assert all(hits[tag] / totals[tag] > 0.9 for tag in ("WDT", "ADD", "DT", "IN", "TO"))
