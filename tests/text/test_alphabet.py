"""Letter variants, optional marks and unaccented capitals do not hide a word from the model."""

import random
import unicodedata

import pytest

import hmm_pos
from hmm_pos.text.alphabet import Alphabet, alphabet_tables, unaccented_capitals

ACUTE, TATWEEL = "\N{COMBINING ACUTE ACCENT}", "\N{ARABIC TATWEEL}"
ARABIC_KEYBOARD = str.maketrans("\u06cc\u06a9", "\u064a\u0643")  # yeh and kaf

# Each token is word/tag, or word/tag/lemma if the word is not its own lemma.
PERSIAN = """
این/DET کتاب/NOUN کوچک/ADJ است/AUX
یک/NUM کودک/NOUN دوید/VERB/دویدن
کودکان/NOUN/کودک رسیدند/VERB/رسیدن
کارگران/NOUN/کارگر خندیدند/VERB/خندیدن
"""
ARABIC = """
كتب/VERB الولد/NOUN/ولد رسالة/NOUN
ذهب/VERB علي/PROPN إلى/ADP البيت/NOUN/بيت
القلم/NOUN/قلم على/ADP الكتاب/NOUN/كتاب
"""
HEBREW = """
הילד/NOUN/ילד קרא/VERB ספר/NOUN
היא/PRON/הוא כתבה/VERB/כתב מכתב/NOUN
"""
RUSSIAN = """
Она/PRON/она читает/VERB/читать книгу/NOUN/книга
мой/DET брат/NOUN видит/VERB/видеть лампу/NOUN/лампа
мои/PLURAL/мой сёстры/NOUN/сестра знают/VERB/знать школу/NOUN/школа
"""
LATIN = """
Rex/NOUN/rex rosam/NOUN/rosa amat/VERB/amo
non/PART portam/NOUN/porta videt/VERB/video
"""
GREEK = """
Ο/DET/ο νέος/ADJ δρόμος/NOUN είναι/AUX/είμαι εδώ/ADV
οι/DET/ο νέοι/ADJ/νέος δρόμοι/NOUN/δρόμος και/CCONJ οι/DET/ο φίλοι/NOUN/φίλος
η/DET/ο Αθήνα/PROPN έχει/VERB/έχω προϊόντα/NOUN/προϊόν
"""
FRENCH = """
Il/PRON/il a/AUX/avoir été/VERB/être à/ADP la/DET/le fête/NOUN
un/DET élève/NOUN déçu/ADJ quitte/VERB/quitter cette/DET/ce école/NOUN
il/PRON a/AUX/avoir élevé/VERB/élever un/DET chat/NOUN
"""


def sentences_of(corpus):
    rows = [[token.split("/") for token in line.split()] for line in corpus.strip().splitlines()]
    return [[(word, tag, "", "", [word, *lemma][-1]) for word, tag, *lemma in row] for row in rows]


def trained(corpus, **options):
    return hmm_pos.train(sentences_of(corpus) * 3, rescore=False, **options)


def analyses(tagger, text):
    return [(token.word, token.tag, token.lemma) for token in tagger.analyze(text.split())]


def marked(letters, mark):
    """A function that puts a mark after each of these letters."""
    return lambda word: unicodedata.normalize(
        "NFC", "".join(c + mark if c in letters else c for c in word)
    )


def bare_capitals(word):
    parts = unicodedata.normalize("NFD", word.upper())
    return "".join(c for c in parts if not unicodedata.combining(c))


REWRITINGS = {
    "Persian on an Arabic keyboard": (PERSIAN, lambda word: word.translate(ARABIC_KEYBOARD)),
    "Arabic vowels": (ARABIC, marked("كتبلذق", "\N{ARABIC FATHA}")),
    "tatweel": (ARABIC, marked("تهس", TATWEEL * 2)),
    "Hebrew points": (HEBREW, marked("ילקסכ", "\N{HEBREW POINT QAMATS}")),
    "Russian stress": (RUSSIAN, marked("аио", ACUTE)),
    "Latin macrons": (LATIN, marked("eo", "\N{COMBINING MACRON}")),
    "Greek capitals": (GREEK, bare_capitals),
    "French capitals": (FRENCH, lambda word: "À" if word == "à" else bare_capitals(word)),
}


@pytest.mark.parametrize("kind", REWRITINGS)
def test_a_rewritten_word_keeps_its_tag_and_the_corpus_lemma(kind):
    corpus, rewrite = REWRITINGS[kind]
    tagger = hmm_pos.Tagger.from_bytes(trained(corpus).to_bytes())
    for sentence in sentences_of(corpus):
        expected = [(rewrite(word), tag, lemma) for word, tag, _, _, lemma in sentence]
        text = " ".join(word for word, _, _ in expected)
        assert analyses(tagger, text) == expected
        # As with any word, `known` asks for the corpus's casing.
        assert text.isupper() or all(token.known for token in tagger.analyze(text.split()))
        table = tagger.annotate(text, lines=True)
        assert list(zip(table["word"], table["tag"], table["lemma"], strict=True)) == expected


@pytest.mark.parametrize(
    ("corpus", "text", "lemma"),
    [
        (RUSSIAN, f"брат видит ка{ACUTE}рту", "карта"),
        (LATIN, "non vīllam", "villa"),
        (PERSIAN, "این کبوتران".translate(ARABIC_KEYBOARD), "کبوتر"),
    ],
)
def test_an_unknown_word_is_read_in_the_corpus_spelling(corpus, text, lemma):
    assert analyses(trained(corpus), text)[-1] == (text.split()[-1], "NOUN", lemma)


def test_spellings_that_the_corpus_tells_apart_stay_apart():
    assert analyses(trained(FRENCH), "IL A ETE À LA FETE")[1::2] == [
        ("A", "AUX", "avoir"),
        ("À", "ADP", "à"),
        ("FETE", "NOUN", "fête"),
    ]
    assert [trained(RUSSIAN).tag([word])[0][1] for word in ("мой", "мои")] == ["DET", "PLURAL"]
    assert [trained(ARABIC).tag([word])[0][1] for word in ("علي", "على")] == ["PROPN", "ADP"]
    assert Alphabet(alphabet_tables(ARABIC.split())).spellings("بيتى") == ("بيتى",)
    assert Alphabet(alphabet_tables(["mālum", "malum"])).spellings("rēx") == ("rēx", "rēx", "rex")


def test_a_stray_mark_does_not_make_the_corpus_write_it():
    words = [f"слово{i}" for i in range(1000)]
    assert Alphabet(alphabet_tables([*words, f"за{ACUTE}мок"])).spellings(f"до{ACUTE}м")[0] == "дом"


def test_an_unknown_name_keeps_its_accents():
    assert trained(LATIN).lemmatize(["non", "Muñoz"])[1].lower() == "muñoz"


def test_only_latin_and_greek_capitals_drop_their_accents():
    assert set(unaccented_capitals(["école", "déçu", "мой", "a", "à"])) == {
        "ECOLE", "Ecole", "DECU", "DEÇU",
    }  # fmt: skip
    assert analyses(trained(FRENCH), "un chat quitte cette Ecole")[-1] == ("Ecole", "NOUN", "école")
    assert not trained(FRENCH).analyze(["cette", "ecole"])[1].known


def test_the_lemma_of_an_unknown_word_in_capitals_has_one_casing():
    lemma = trained(GREEK).analyze(["ΟΙ", "ΚΗΠΟΙ"], allowed={1: "NOUN"})[1].lemma
    assert lemma in ("ΚΗΠΟΣ", "κηπος")


def test_a_lexicon_covers_other_spellings():
    tagger = trained(LATIN).with_lexicon({"eheu": {"PART": "heu"}})
    assert analyses(tagger, "Rex ēheu amat")[1] == ("ēheu", "PART", "heu")


def test_respell_can_be_turned_off():
    assert not trained(LATIN, respell=False).analyze(["nōn"])[0].known


@pytest.mark.parametrize("word", [TATWEEL, ACUTE, "\ud800ā", "ā" * 500, "İ", "ǅ", "ẞ", "≠"])
def test_odd_words_keep_a_lemma(word):
    token = trained(LATIN).analyze([word])[0]
    assert token.word == word and token.lemma


@pytest.mark.parametrize("script", [0x180, 0x280, 0x300, 0x600, 0x900, 0xB80, 0xE00, 0x2580])
def test_the_shortcut_for_a_corpus_s_own_letters_changes_no_spelling(script):
    generator, characters = random.Random(script), [chr(script + i) for i in range(256)]
    tables = alphabet_tables("".join(generator.choices(characters, k=4)) for _ in range(2000))
    quick, thorough = Alphabet(tables), Alphabet(tables)
    thorough._own_letters = frozenset()
    for _ in range(3000):
        word = "".join(generator.choices(characters, k=generator.randint(1, 7)))
        for typed in word, unicodedata.normalize("NFD", word):
            assert quick.spellings(typed) == thorough.spellings(typed)
