"""The scanner on random text. HMM_POS_FUZZ multiplies the rounds, for a run under a sanitizer."""

import os
import random
import unicodedata

import pytest

import hmm_pos
from hmm_pos.annotation.annotator import Annotator
from hmm_pos.split.run_cache import WordFlag
from hmm_pos.split.scanner import Scanner
from hmm_pos.tagger import engine_of

from support.spacing import TAMIL, written

ROUNDS = 300 * int(os.environ.get("HMM_POS_FUZZ", 1))
PIECES = [
    *"the The THE can't n't 's Mr. e.g. U.K. 1. 12 3,5 000 a I evdeki geliyordu ne de".split(),  # noqa: SIM905
    *"http:// www. .com a@b :-) ... -- [3] 👩🏾‍✈️ 🇳🇴 ﬃ 語の ไทย 한국 İı".split(),  # noqa: SIM905
    *"語\n 語\r\n \n語 。\n 。」 」と とこ 「 ， 1\n ก\nิ C++ B2 .¹ goin' -t-il".split(" "),  # noqa: SIM905
    *"வீடும் நாடாக ா".split(),  # noqa: SIM905
    *".,;:!?'\"()[]-_/@#&*$%’“”«»—…。？։।•",
    *"\0\x01\x7f\x85\xa0\xad\u0301\u200b\u200d\u200e\u2028\u2029\u3000\ufe0f\ufeff\ud800\U0010ffff",
    *[" "] * 25,
    *["\n", "\n", "\r\n", "\n\n", "\r", "\t", "\x0c"],
]


@pytest.fixture(scope="module", params=["english", "toy", "turkish", "tamil"])
def tagger(request):
    if request.param == "turkish":
        return hmm_pos.train(request.getfixturevalue("ud")("tr_imst", "dev"))
    if request.param == "tamil":
        return hmm_pos.train(map(written, TAMIL))
    return request.getfixturevalue(request.param)


def random_text(generator):
    pieces = generator.choices(PIECES, k=generator.choice([1, 5, 40, 300]))
    times = generator.choices([1, 2, 9, 70, 3000], [3000, 100, 30, 5, 1], k=len(pieces))
    return "".join(map(str.__mul__, pieces, times))


def is_invisible(character):
    return character.isspace() or unicodedata.category(character) == "Cf" or character == "\ufe0f"


def utf8(text):
    return text.encode("utf-8", "surrogatepass")


def annotator_of(tagger, columns, lines):
    engine = engine_of(tagger)
    return Annotator(engine.runtime, engine.layers, columns, lines)


def test_no_visible_character_is_dropped_or_changed(tagger):
    generator, columns = random.Random(1), ["word", "start", "end", "flags"]
    for text in (random_text(generator) for _ in range(ROUNDS)):
        part, last = annotator_of(tagger, columns, generator.random() < 0.2).text(text), (0, 0)
        for sentence in zip(*map(part.lists, columns), strict=True):
            assert sentence[0]
            for form, start, end, flags in zip(*sentence, strict=True):
                assert start < end and (flags & WordFlag.RESPELT or form == text[start:end])
                assert not {"\n", "\r"} & {*form, text[start], text[end - 1]}
                if not (flags & WordFlag.RESPELT and (start, end) == last):
                    assert start >= last[1] and all(map(is_invisible, text[last[1] : start]))
                last = start, end
        assert all(map(is_invisible, text[last[1] :]))


def test_a_stream_cut_anywhere_gives_the_same_sentences(tagger):
    generator, scanner = random.Random(2), Scanner(engine_of(tagger).runtime.splitter)
    for _ in range(ROUNDS):
        content, lines = utf8(random_text(generator)), generator.random() < 0.2
        annotator, found, held, at = annotator_of(tagger, ["word"], lines), [], b"", 0
        while at < len(content):
            step = generator.randrange(1, 2 + len(content) // 3)
            held, at = held + content[at : at + step], at + step
            part, settled = annotator.stream(held)
            found, held = found + part.lists("word"), held[settled:]
        whole = annotator.texts([content]).lists("word")
        assert found + annotator.texts([held]).lists("word") == whole
        if (cut := scanner.next_cut(content, generator.randrange(len(content)), lines)) >= 0:
            assert annotator.texts([content[:cut], content[cut:]]).lists("word") == whole


def test_every_column_survives_any_text(tagger):
    generator = random.Random(3)
    texts = [random_text(generator) for _ in range(ROUNDS)]
    table = tagger.annotate(texts, [*engine_of(tagger).layers.choose(None), "probability"])
    assert table["word"].tolist() == [w for t in texts for s in tagger.tokenize(t) for w in s]
    assert "lemma" not in table or all(table["lemma"])


@pytest.mark.parametrize("piece", ["!", "a", "a.", "語", "😀", "\u0301", "http://a.b/", "1,", " "])
def test_a_million_characters_without_a_break(english, piece):
    text = "See " + piece * (1_000_000 // len(piece))
    table = english.annotate(text, ["start", "end", "tag"])
    assert (table["end"] - table["start"]).sum() == len(text.replace(" ", ""))


@pytest.mark.parametrize("piece", ["語\n", "語。\r\n", "1\n", "語\n" + "a" * 50])
def test_a_million_wrapped_characters(english, piece):
    text = piece * (1_000_000 // len(piece))
    assert "".join(map("".join, english.tokenize(text))) == "".join(text.split())


@pytest.mark.parametrize("text", ["語。\n」語", "It fell.\x0c語。\n」語"])
def test_no_cut_is_offered_inside_wrapped_text(toy, text):
    assert Scanner(engine_of(toy).runtime.splitter).next_cut(utf8(text), 0) == -1
