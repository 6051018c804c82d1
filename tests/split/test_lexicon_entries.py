"""A lexicon's entries in raw text."""


def test_an_entry_with_a_final_dot_is_an_abbreviation(english):
    tagger = english.with_lexicon({"Dep.": "NNP", "Subcttee.": "NNP"})
    assert tagger.tokenize("The Dep. Subcttee. Chair spoke. We asked the Subcttee. They left.") == [
        ["The", "Dep.", "Subcttee.", "Chair", "spoke", "."],
        ["We", "asked", "the", "Subcttee."],
        ["They", "left", "."],
    ]


def test_an_entry_with_spaces_is_one_token(english):
    tagger = english.with_lexicon({"St. Kilda Road": "NNP", "hot dog": {"NN": "hotdog"}})
    table = tagger.annotate("A hot  dog on St. Kilda Road, not a hot day.")
    assert table["word"].tolist()[:5] == ["A", "hot dog", "on", "St. Kilda Road", ","]
    assert (table["lemma"][1], table["end"][1], table["word"][-3]) == ("hotdog", 10, "hot")
