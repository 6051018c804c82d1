"""Where words are cut: plain words, names, respelt tokens, and wrapped lines without spaces."""

import pytest

import hmm_pos

from support.spacing import TAMIL, spans, split, trained, written


@pytest.fixture(scope="module")
def web():
    """A corpus with fixed fused forms, and with slips that it cuts as the writer meant them."""
    return trained(
        "We are gonna=gon&na sit on it+.",
        "You can+not put the car in+side+.",
        "The pet is in the car+, on a rag+.",
        "We have 2+kg of it+, or 3+kg+.",
        "They pay 5+/+day+, and are going+.",
    )


@pytest.fixture(scope="module")
def chinese():
    return trained(
        "我们+喜欢+音乐+。",
        "他们+在+1990+年+学习+中文+。",
        "老师+说+：+“+学生+喜欢+Linux+。+”",
        "学生+学习+音乐+，+老师+学习+中文+。",
    )


def words(tagger, text):
    return [word for sentence in tagger.tokenize(text) for word in sentence]


def test_a_plain_word_is_not_cut_into_known_ones(english, web):
    text = "inflating atlases gonorrhea wagon dragon formless ingoing carpet hams plumbers"
    assert words(english, text) == words(web, text) == text.split()


def test_what_the_corpus_has_fused_is_cut(english, web):
    for tagger in english, web:
        assert words(tagger, "We cannot, are gonna") == [
            "We",
            "can",
            "not",
            ",",
            "are",
            "gon",
            "na",
        ]


def test_one_slip_teaches_no_cut():
    lines = ["The pet sat on the car+.", "It is a car+pet+.", "The dogs=dog&s bowl fell+."]
    plurals = [f"We saw {first}{second}ts+." for first in "bcfhmpr" for second in "aeio"]
    tagger = hmm_pos.train(map(written, lines + plurals))
    assert words(tagger, "carpet carton dogs") == ["carpet", "carton", "dogs"]


def test_words_that_the_treebank_ran_together_by_a_slip_are_not_cut(english):
    assert split(english, "Check the setup.") == "Check the setup ."


def test_a_capital_inside_a_sentence_marks_a_name(english):
    assert split(english, "We met Dr. Im and im glad.") == "We met Dr. Im and i m glad ."


@pytest.mark.parametrize("form", ["{0}se={0}&se", "{0}+se"])
def test_a_productive_clitic_is_cut_off_new_words(form):
    verbs = "lavar", "peinar", "sentar", "quedar", "mirar", "casar"
    tagger = trained(*(f"Quiere {form.format(verb)} en casa+." for verb in verbs))
    assert split(tagger, "Quiere duchar en casa.") == "Quiere duchar en casa ."
    assert split(tagger, "Quiere ducharse.") == "Quiere duchar se ."


@pytest.mark.parametrize("model", ["english", "toy", "web"])
@pytest.mark.parametrize(
    "names",
    [
        "H5N8 TP53 l10n B12K v3.11.4 python3.9 x86 4x4 3D 2FA CO₂",
        "C++ g++ C++17 F# R&D M&A p&p S&P500 .NET",
        "3/4 11/16 5⁄8 3e-7 9.1E+31",
        "Lehrer:innen Lehrer*innen Autor:in jede:r",
    ],
)
def test_names_and_fractions_stay_whole(request, model, names):
    tagger = request.getfixturevalue(model)
    for name in names.split():
        assert words(tagger, f"See {name} ({name}), {name}.") == (
            ["See", name, "(", name, ")", ",", name, "."]
        )


def test_what_only_resembles_a_name_is_cut(english):
    assert words(english, "8kg 11PM a+b note:this") == (
        ["8", "kg", "11", "PM", "a", "+", "b", "note", ":", "this"]
    )


def test_a_corpus_that_clearly_cuts_names_overrules_the_default():
    tagger = trained("Take A+4 or B+12 to R+&+D+.", "Add 1+/+2 of E+7 at M+&+S+.", "Use 3+/+4+.")
    assert split(tagger, "Take K9 or 5/8 to Q&A.") == "Take K 9 or 5 / 8 to Q & A ."
    assert words(tagger, "Use C++") == ["Use", "C++"]


def test_a_dropped_letter_is_no_closing_quote(english):
    assert words(english, "Keep walkin', say nothin'") == ["Keep", "walkin'", ",", "say", "nothin'"]
    for quoted in "'a log cabin'", "'far too thin'", "'thanks Robin'", "'walkin'":
        assert words(english, quoted)[-1] == "'"


@pytest.mark.parametrize("model", ["english", "toy"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Costs fell.27", "Costs fell . 27"),
        ("Costs fell.²⁷", "Costs fell . ²⁷"),
        ("Costs fell.”4,6-8", "Costs fell . ” 4,6-8"),
        ("Did they?3", "Did they ? 3"),
        ("In 1850.⁴", "In 1850 . ⁴"),
        ("Figs etc.⁴", "Figs etc. ⁴"),
        ("About 18.50", "About 18.50"),
    ],
)
def test_a_footnote_number_is_cut_off(request, model, text, expected):
    assert words(request.getfixturevalue(model), text) == expected.split()


def test_words_that_share_a_letter_are_respelt():
    tagger = trained(*TAMIL)
    assert spans(tagger, "வயலும்") == [("வயல்", "வயலும்"), ("உம்", "வயலும்")]
    assert words(tagger, "மாணவராக") == ["மாணவர்", "ஆக"]
    assert words(tagger, "பலமாகவும்") == ["பலம்", "ஆகவ்", "உம்"]


def test_the_hyphen_of_a_multiword_token_is_dropped():
    verbs = "comê", "bebê", "lavá", "levá", "olhá"
    tagger = trained(*(f"Vou {verb}-lo={verb}&lo hoje+." for verb in verbs))
    assert split(tagger, "Vou ganhá-lo hoje.") == "Vou ganhá lo hoje ."
    assert split(tagger, "VOU GANHÁ-LO HOJE.") == "VOU GANHÁ LO HOJE ."


@pytest.mark.parametrize("clitics", ["-t+-il", "-t-il"])
def test_two_hyphenated_clitics_are_cut_as_the_corpus_has_them(clitics):
    tagger = hmm_pos.train(map(written, [f"Où va+{clitics} ?", "Le sous-sol est là+."]))
    assert words(tagger, "Où chante-t-il ?") == ["Où", "chante", *clitics.split("+"), "?"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_wrapped_line_without_spaces_reads_as_unwrapped(chinese, newline):
    text = "老师说：“我们在2024年学习Linux。”学生喜欢音乐，他们学习中文！1990年我们学习。"
    expected = chinese.tokenize(text)
    assert len(expected) == 3
    for at in range(1, len(text)):
        assert chinese.tokenize(text[:at] + newline + text[at:]) == expected


def test_a_wrapped_word_spans_its_line_break(chinese):
    assert spans(chinese, "我们\n喜\r\n欢音乐。\n他们") == [
        ("我们", "我们"),
        ("喜欢", "喜\r\n欢"),
        ("音乐", "音乐"),
        ("。", "。"),
        ("他们", "他们"),
    ]


def test_other_line_breaks_still_part_words(chinese):
    assert split(chinese, "我们喜\n\n欢") == "我们 喜 | 欢"
    assert chinese.tokenize("音\n乐", lines=True) == [["音"], ["乐"]]
    assert words(chinese, "音乐\n12\n34\n") == ["音乐", "12", "34"]
    for korean in "우리는\n학생", "韓國은\n美國":
        assert words(chinese, korean) == words(chinese, korean.replace("\n", " "))


@pytest.mark.parametrize(
    ("text", "n_sentences"),
    [
        ("母は「眠い。」と答えた。", 1),
        ("「行こう！」って誘われた。", 1),
        ("母は「眠い。」\nと答えた。", 1),
        ("「眠い。」母は部屋を出た。", 2),
        ("「眠い。」それから寝た。", 2),
        ("「眠い。」ところが眠れない。", 2),
    ],
)
def test_a_particle_ties_a_quotation_into_its_sentence(toy, text, n_sentences):
    assert len(toy.tokenize(text)) == n_sentences
