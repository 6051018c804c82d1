"""A language's model and corpus: its treebanks together, its scripts, and what is said of it."""

import json
import re

import pytest

import hmm_pos
from hmm_pos.catalogue.languages import language_named
from hmm_pos.catalogue.spelling import plain_lemma
from hmm_pos.catalogue.treebanks import LanguageRelease

from support.github import FRENCH, conllu, packed


def treebank(text, times=1):
    """A sentence a line, of tokens such as "word/lemma/UPOS/Feature=Value", with an XPOS added."""
    lines = []
    for sentence in text.strip().splitlines():
        lines.append("# text = ")
        for number, token in enumerate(sentence.split(), 1):
            word, lemma, upos, feats, *_ = *token.split("/"), "_"
            lines.append(f"{number}\t{word}\t{lemma}\t{upos}\t<{upos}>\t{feats}" + "\t_" * 4)
        lines.append("")
    return times * ("\n".join(lines) + "\n")


def only(word):
    return conllu(f"{word}/NOUN")


NEWS = treebank(
    """
Je/il/PRON/Person=1 veux/vouloir/VERB/Person=1 pas/pas/ADV la/le/DET tasse/tasse/NOUN/Gender=Fem
Il/il/PRON/Person=3 voit/voir/VERB/Person=3 la/le/DET porte/porte/NOUN/Gender=Fem ././PUNCT
""",
    6,
)
TALK = treebank(
    """
Je/moi/PRON/Emph=No|Person=1 veux/vouloir/VERB/Person=1 pas/pas/PART la/le/DET tasse/tasse/NOUN
Tu/tu/PRON/Emph=No|Person=2 veux/vouloir/VERB/Person=2 la/le/DET crêpe/crêpe/NOUN
Il/il/PRON/Emph=No|Person=3 porte/porter/VERB/Person=3 la/le/DET tasse/tasse/NOUN
""",
    6,
)


@pytest.fixture
def analyses(github):
    """By word, its (tag, features, lemma) in the corpus of NEWS and then TALK."""
    github.archives["french-gsd"] = packed("French-GSD", {"train": NEWS})
    github.archives["french-parisstories"] = packed("French-ParisStories", {"train": TALK})
    found = {}
    for sentence in hmm_pos.read_corpus("fr"):
        for (word, tag, _, feats), lemma in zip(sentence, sentence.lemmas, strict=True):
            found.setdefault(word, set()).add((tag, feats, lemma))
    return found


def test_the_main_treebanks_conventions_win(analyses):
    assert analyses["Je"] == {("PRON", "Person=1", "il")}  # no Emph, and not "moi"
    assert analyses["pas"] == {("ADV", "_", "pas")}
    assert analyses["tasse"] == {("NOUN", "Gender=Fem", "tasse")}
    assert analyses["crêpe"] == {("NOUN", "Gender=Fem", "crêpe")}


def test_what_only_a_further_treebank_says_is_kept(analyses):
    assert analyses["Tu"] == {("PRON", "Person=2", "tu")}
    assert {feats for _, feats, _ in analyses["veux"]} == {"Person=1", "Person=2"}
    assert {(tag, lemma) for tag, _, lemma in analyses["porte"]} == {
        ("NOUN", "porte"),
        ("VERB", "porter"),
    }


def test_a_post_of_several_sentences_is_cut(french):
    post = conllu("Il/PRON pleut/VERB~ ./PUNCT Elle/PRON rit/VERB~ ./PUNCT")
    french.archives["french-rhapsodie"] = packed("French-Rhapsodie", {"train": post})
    last = list(hmm_pos.read_corpus("fr"))[-1]
    assert ([token[0] for token in last], last.lemmas) == (
        ["Elle", "rit", "."],
        ["elle", "rit", "."],
    )


def test_which_splits_are_trained_on(github, cli):
    splits = ("train", "dev", "test")
    github.archives |= {
        "czech-cac": packed("Czech-CAC", {split: only(f"cac{split}") for split in splits}),
        "czech-cltt": packed("Czech-CLTT", {split: only(f"cltt{split}") for split in splits}),
        "czech-pud": packed("Czech-PUD", {"test": only("pudtest")}),
    }
    expected = ("cacdev", "cactrain", "clttdev", "cltttrain", "pudtest")
    cli("train čeština -o cs.hmm")
    assert hmm_pos.load("cs").counts.words == hmm_pos.load("cs.hmm").counts.words == expected
    assert hmm_pos.load("cs.hmm").about["source"].count("UD Czech-") == 3
    assert hmm_pos.load("ud:Czech-CAC").counts.words == ("cactrain",)
    assert [own[0][0] for own in hmm_pos.read_corpus("cs", split="test")] == ["cactest"]
    assert json.loads(cli("evaluate cs -m cs --json").stdout)["accuracy"] == 1
    with pytest.raises(ValueError, match="holds the dev split of ud:Czech-CAC"):
        hmm_pos.read_corpus("cs", split="dev")


def test_a_treebank_without_splits_has_a_tenth_held_out(github, caplog):
    words = [f"w{chr(97 + i // 26)}{chr(97 + i % 26)}" for i in range(200)]
    splits = {"train": only("first"), "test": "".join(map(only, words))}
    github.archives["kazakh-ktb"] = packed("Kazakh-KTB", splits)
    tagger, held_out = hmm_pos.load("kk"), list(hmm_pos.read_corpus("kk", split="test"))
    assert (len(tagger.counts.words), len(held_out)) == (181, 20)
    assert not {own[0][0] for own in held_out} & set(tagger.counts.words)
    assert "held-out tenth" in tagger.about["score"] and "small" in caplog.text
    hmm_pos.load("ud:Kazakh-KTB")
    assert "To use its test split too" in caplog.text


def test_a_missing_treebank_is_named_and_download_completes_the_model(french, cli, caplog):
    french.archives["french-parisstories"] = packed("French-ParisStories", {"train": only("euh")})
    assert hmm_pos.load("fr").about["lacks"] == "UD French-Rhapsodie"
    assert "Going on without UD French-Rhapsodie" in caplog.text
    assert "French-Rhapsodie" in json.loads(cli("info fr --json").stdout)["lacks"]
    caplog.clear()
    cli("download fr")
    assert "Going on without" in caplog.text and "Training" not in caplog.text
    french.archives["french-rhapsodie"] = packed("French-Rhapsodie", {"train": only("bah")})
    assert "bah" not in hmm_pos.load("fr").counts.words
    cli("download fr")
    whole = hmm_pos.load("fr")
    assert {"euh", "bah"} <= set(whole.counts.words) and "lacks" not in whole.about


@pytest.mark.parametrize(
    "archive",
    [
        packed("French-Rhapsodie", {"train": only("bah")}, "CC BY-NC-SA 4.0"),
        packed("French-Rhapsodie", {"train": only("bah") + "1\tbroken\trow\n"}),
        b"no archive",
    ],
    ids=["stricter", "malformed", "damaged"],
)
def test_an_unusable_further_treebank_is_left_out(french, archive):
    french.archives["french-rhapsodie"] = archive
    tagger = hmm_pos.load("fr")
    assert "bah" not in tagger.counts.words and "Rhapsodie" in tagger.about["lacks"]
    assert tagger.about["licence"] == "CC BY-SA 4.0"


def test_no_listed_treebank_has_a_stricter_licence_than_the_main_one():
    for language in hmm_pos.languages():
        for further in language.treebanks[1:]:
            assert set(re.findall("NC|ND|SA|GPL", further.licence)) <= set(
                re.findall("NC|ND|SA|GPL", language.licence)
            )


def test_tags_are_upos_unless_the_catalogue_keeps_a_tag_set(github):
    for name in "Portuguese-Bosque", "German-GSD":
        github.archives[name.lower()] = packed(name, {"train": NEWS, "test": NEWS})
    tags = [hmm_pos.load(name).tag(["voit"])[0][1] for name in ("pt", "de", "ud:Portuguese-Bosque")]
    assert tags == ["VERB", "<VERB>", "<VERB>"]
    tagger, gold = (
        hmm_pos.load("pt"),
        list(hmm_pos.read_corpus("ud:Portuguese-Bosque", split="test")),
    )
    assert hmm_pos.evaluate(tagger, gold).accuracy == 1
    assert tagger.update(gold).tags == tagger.tags


def test_the_score_and_the_missing_layers_are_shown(github, cli, caplog):
    bare = re.sub(r"(?m)^(\d+\t[^\t]*\t)[^\t]*", r"\1_", FRENCH)
    wrong = bare.replace("ADP", "ADV")  # 6 of the 78 words
    github.archives["telugu-mtg"] = packed("Telugu-MTG", {"train": bare, "test": wrong})
    tagger = hmm_pos.load("te")
    for said in caplog.text, cli("info te").stdout:
        assert "UPOS 92.3 on the words of the test split" in said and "grammar-examples" in said
    assert "no features or lemmas" in caplog.text
    assert re.search(r"Telugu .* 92\.3 MTG; small, no features, no lemmas", cli("languages").stdout)
    with pytest.raises(ValueError, match=r"no lemmas, as UD Telugu-MTG 2\.17 has none"):
        tagger.lemmatize(["Il"])
    assert "score" not in tagger.update([[("a", "X")]]).about
    assert "lemma" in json.loads(cli("info --json").stdout)["layers"]


def test_serbian_in_cyrillic_is_as_in_latin_letters(github):
    text = treebank("Ljudi/čovek/NOUN vole/voleti/VERB džem/džem/NOUN Word/Word/PROPN", 3)
    github.archives["serbian-set"] = packed("Serbian-SET", {"train": text})
    tokens = hmm_pos.load("sr-Cyrl").analyze(["Људи", "воле", "џем", "Word"])
    assert [(token.tag, token.lemma, token.known) for token in tokens] == [
        ("NOUN", "човек", True),
        ("VERB", "волети", True),
        ("NOUN", "џем", True),
        ("PROPN", "Word", True),
    ]


@pytest.mark.parametrize(
    ("code", "word", "xpos", "upos", "lemma", "plain"),
    [
        ("ko", "집에서", "ncn+jca", "ADV", "집+에서", "집"),
        ("ko", "집에서", "_", "ADV", "집+에서", "집"),
        ("ko", "먹었다", "pvg+ep+ef", "VERB", "먹+었+다", "먹다"),
        ("ko", "노래한다", "NNG+XSV+EF", "VERB", "노래+하+ㄴ다", "노래하다"),
        ("ko", "국어사전을", "ncn+ncn+jco", "NOUN", "국어+사전+을", "국어사전"),
        ("nl", "boekenkasten", "N", "NOUN", "boek_kast", "boekenkast"),
        ("nl", "opgebeld", "WW", "VERB", "op_bellen", "opbellen"),
        ("nl", "Zee-egels", "N", "NOUN", "zee_egel", "zee-egel"),
        ("fi", "jääkiekon", "N", "NOUN", "jää#kiekko", "jääkiekko"),
        ("got", "sa", "Pd", "DET", "sa#1", "sa"),
        ("cs", "#", "C", "NUM", "&camount;", "#"),
        ("nb", ",", "_", "PUNCT", "$,", ","),
        ("nl", "snake_case", "N", "X", "snake_case", "snake_case"),
        ("nl", "C++", "N", "X", "C++", "C++"),
    ],
)
def test_lemmas_are_plain_words(code, word, xpos, upos, lemma, plain):
    assert plain_lemma(code, word, xpos, upos, lemma) == plain


def test_a_ud_name_keeps_the_treebanks_lemmas(github):
    text = treebank("boekenkast/boek_kast/NOUN", 3)
    github.archives["dutch-alpino"] = packed("Dutch-Alpino", {"train": text})
    lemmas = [hmm_pos.load(name).lemmatize(["boekenkast"]) for name in ("nl", "ud:Dutch-Alpino")]
    assert lemmas == [["boekenkast"], ["boek_kast"]]


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("de", "Deutsch de_AT.UTF-8 de-CH"),
        ("fr", "français francais FRANÇAIS franc\u0327ais"),
        ("pt", "pt-BR pt_br português"),
        ("zh", "zh-TW zh-Hant-HK 中文"),
        ("es", "es-419"),
        ("he", "iw עברית"),
        ("yue", "zh-yue Cantonese"),
        (None, "de-news en_core my-model xx-US"),
    ],
)
def test_names_as_people_type_them(code, names):
    assert {getattr(language_named(name), "code", None) for name in names.split()} == {code}


def test_a_renamed_treebank_is_fetched_under_the_name_that_it_has_in_the_release():
    names = [
        LanguageRelease.named(name).treebanks[0].name for name in ("egy@2.9", "egy", "egy@2.18")
    ]
    assert names == ["Egyptian-UJaen", "Egyptian-UJaen", "Egyptian-PC"]


def test_a_languages_training_corpus_is_no_list_of_files():
    with pytest.raises(hmm_pos.FormatError, match=r"use read_corpus.*ud:German-GSD"):
        hmm_pos.corpus_files("de", split="train")
