"""Words and sentences from raw text: by default rules, by a vocabulary, and as a corpus taught."""

import pytest

import hmm_pos

from support.helpers import TOY, tagged
from support.spacing import spans, split, trained, written


@pytest.mark.parametrize("model", ["english", "toy"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A nurse 👨🏽‍⚕️ flew to 🇵🇪🇨🇱 today.", "A nurse 👨🏽‍⚕️ flew to 🇵🇪 🇨🇱 today ."),
        ("See https://a.org/x_(y)?q=1, or ask jo@b.org.",
         "See https://a.org/x_(y)?q=1 , or ask jo@b.org ."),
        ("It rose 3.5 to 1,200 at 10:30.", "It rose 3.5 to 1,200 at 10:30 ."),
        ("Rain fell\u2029Nobody came.", "Rain fell | Nobody came ."),
        ("Rain fell\r\n\r\nand stopped.", "Rain fell | and stopped ."),
        ("Dr. Lee cites Wu et al. in Fig. 2. We agree.",
         "Dr. Lee cites Wu et al. in Fig. 2 . | We agree ."),
        ('I sat down. "Why not?" he said.', 'I sat down . | " Why not ? " he said .'),
        ("The bus left.\u200e We walked.", "The bus left .\u200e | We walked ."),
        ("They sang ole\u0301. It was loud.", "They sang ole\u0301 . | It was loud ."),
        ("Pack these:\n- a hat\n- some rope", "Pack these : | - a hat | - some rope"),
        ("The road that runs along the river all the way to\nLondon was shut.",
         "The road that runs along the river all the way to London was shut ."),
        ("Արև է։ Գնում ենք։", "Արև է ։ | Գնում ենք ։"),
        ("من می\u200cروم.", "من می\u200cروم ."),
    ],
)  # fmt: skip
def test_what_needs_no_corpus(request, model, text, expected):
    assert split(request.getfixturevalue(model), text) == expected


def test_a_numbered_item_keeps_its_number(english):
    sentences = english.tokenize("Steps:\n1. Rinse the rice.\n2. Boil it.")
    assert ["".join(words[:-3])[:2] for words in sentences[1:]] == ["1.", "2."]


def test_clitics_keep_their_spelling(english):
    assert (
        split(english, "DON'T say Sæunn’s dog won’t come") == "DO N'T say Sæunn ’s dog wo n’t come"
    )
    assert split(english, "Show your id once they wed.") == "Show your id once they wed ."


def test_without_spacing_the_vocabulary_decides():
    whole = hmm_pos.train(TOY + tagged("don't/MD well-fed/JJ") * 3)
    apart = hmm_pos.train(TOY + tagged("do/MD n't/RB well/RB -/HYPH fed/VBN") * 9)
    assert split(whole, "They don't like well-fed fish.") == "They don't like well-fed fish ."
    assert split(apart, "They don't like well-fed fish.") == "They do n't like well - fed fish ."


def test_words_that_do_not_spell_their_token_share_its_span():
    tagger = trained("Parla del=di&il mare+.", "Esce dalla=da&la casa+.", "Vede il mare di Roma+.")
    assert spans(tagger, "Del mare.")[:2] == [("Di", "Del"), ("il", "Del")]
    assert (
        split(tagger, "Vede Anna Dalla Chiesa dalla casa.") == "Vede Anna Dalla Chiesa da la casa ."
    )


def test_a_word_may_have_spaces():
    tagger = trained("Tôi là sinh_viên+.", "Anh có 20_000 con+.", "Bà sinh con+.", "Em đi học+.")
    assert tagger.tokenize("Anh là sinh viên. Em có 35 000 con.") == [
        ["Anh", "là", "sinh viên", "."],
        ["Em", "có", "35 000", "con", "."],
    ]


def test_a_corpus_teaches_its_own_sentence_ends():
    text = "Τι θέλει ο γάτος; Θέλει γάλα."
    lines = "Τι τρώει ο σκύλος+;", "Πότε ήρθε+;", "Τρώει ψωμί+.", "Ήρθε ο γάτος+."
    assert len(trained(*lines).tokenize(text)) == 2
    assert (
        len(trained("Τρώει ψωμί+; Ήρθε ο γάτος+.", "Τι τρώει+; Θέλει γάλα+.").tokenize(text)) == 1
    )


@pytest.mark.parametrize("has_spacing", [True, False])
def test_a_mark_that_ends_the_corpuss_sentences_is_final(has_spacing):
    def tokenize(*lines):
        corpus = [written(line) if has_spacing else list(written(line)) for line in lines] * 9
        # In a long line, only a final mark ends a sentence before a small letter.
        text = "Τι τρώει ο σκύλος και τι τρώει ο γάτος και τι θέλει ο σκύλος;\nτρώει ψωμί."
        return hmm_pos.train(corpus).tokenize(text)

    assert len(tokenize("Τι τρώει ο σκύλος+;", "Τρώει ψωμί+.")) == 2
    assert len(tokenize("Τι τρώει ο σκύλος+; τρώει ψωμί+.")) == 1


def test_text_without_spaces_is_segmented():
    tagger = trained(
        "我们+喜欢+音乐+。", "他们+学习+中文+。", "老师+喜欢+学生+。", "学生+学习+音乐+。"
    )
    assert split(tagger, "他们喜欢中文。老师学习音乐。") == "他们 喜欢 中文 。 | 老师 学习 音乐 。"


def test_without_a_rescorer_updating_equals_retraining_in_any_order(ud):
    corpus = ud("tr_imst", "dev")[:300]
    first = hmm_pos.train(corpus[:100], rescore=False)
    updated = hmm_pos.Tagger.from_bytes(first.to_bytes()).update(corpus[100:])
    assert updated.to_bytes() == hmm_pos.train(corpus[::-1], rescore=False).to_bytes()


def test_a_file_of_format_1_splits_by_default_rules(request):
    tagger = hmm_pos.load(request.path.parents[1] / "data/format-1.hmm")
    assert split(tagger, "The cat swam. Did it?") == "The cat swam . | Did it ?"
    assert "lemma" not in tagger.annotate("The cat")


def test_the_lexicons_words_stay_whole(english):
    listed = english.with_lexicon({"C++": "NNP", "gr8": "JJ", "wont": "NN", "R&D": "NN"})
    assert (
        split(listed, "As is his wont, (C++) R&D is gr8!")
        == "As is his wont , ( C++ ) R&D is gr8 !"
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Its owner lets us in.", "Its owner lets us in ."),
        ("Open plan.pdf, a.txt and run.py.", "Open plan.pdf , a.txt and run.py ."),
        ("We asked Dr.\nOkoye.", "We asked Dr. Okoye ."),
        ("https://a.org/x，好", "https://a.org/x ， 好"),
    ],
)
def test_what_web_text_would_teach_wrongly(english, text, expected):
    assert split(english, text) == expected


def test_lines_by_every_call(english):
    assert english.tokenize("go\nnow", lines=True) == [["go"], ["now"]]
    assert len(english.tag_text("go\nnow", lines=True)) == 2
