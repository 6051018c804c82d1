import re

import pytest

from hmm_pos import describe
from hmm_pos.corpus.tagsets import UPOS_TAGS

from support.helpers import ROOT


def test_tags_and_features():
    assert describe("VBD") == describe("vbd") == "verb, past tense"
    assert describe("Case=Acc,Nom|Poss=Yes|Number[psor]=Plur|Clusivity=In") == (
        "case: accusative or nominative; possessive; number (of the possessor): plural; "
        "Clusivity: In"
    )
    assert describe("NOUN|Gender=Fem") == "common noun; gender: feminine" and describe("_") == ""
    with pytest.raises(ValueError, match="'VVFIN' is not"):
        describe("VVFIN")


def test_the_page_has_every_english_tag_as_describe_gives_it(english):
    rows = re.findall(
        r"(?m)^\| (`.*`) \| ([^:|]*)(?::.*)? \|$",
        (ROOT / "docs/reference/tags.md").read_text("utf-8"),
    )
    listed = {
        tag.strip("`") or tag: meaning
        for tags, meaning in rows
        for tag in tags.replace("```", "").split()
        if meaning != "Meaning"
    }
    assert listed.keys() >= {*english.tags, *UPOS_TAGS}
    assert listed == {tag: describe(tag) for tag in listed}
    assert not [state for state in english.states if "=" in describe(state.feats)]
