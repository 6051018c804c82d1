"""Raw text to words, tags and tables."""

import random

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from hmm_pos.annotation import annotator
from hmm_pos.annotation.annotator import COLUMNS
from hmm_pos.tagger import engine_of

from support.helpers import TOY

PIECES = [
    *["The", "old", "ferry", "has", "left", "can't", "WON'T", "null", "NA", "None", "café", "語"],
    *[".", "?", ",", '"', "\n", "\r\n", "\n\n", "👩🏾‍✈️", "e\u0301", "\0", "\ud800", "a@b.org"],
]


def random_text(generator, size=30):
    pieces = generator.choices(PIECES, k=generator.randrange(size))
    return "".join(piece + generator.choice([" ", " ", " ", "", "\t"]) for piece in pieces)


def rows(table):
    return list(zip(*(table[name].tolist() for name in table.columns), strict=True))


@pytest.mark.parametrize("model", ["english", "toy"])
def test_every_way_in_gives_the_same_answer(request, model):
    tagger, generator = request.getfixturevalue(model), random.Random(model)
    texts = [random_text(generator) for _ in range(600)]
    expected = []
    for doc, text in enumerate(texts):
        sentences = tagger.tokenize(text)
        for tagset in None, "upos", "universal":
            assert tagger.tag_text(text, tagset) == tagger.tag_sents(sentences, tagset)
        for number, words in enumerate(sentences):
            expected += [
                (doc, number, t.word, t.tag, t.pos, t.known, pytest.approx(t.probability))
                for t in tagger.analyze(words)
            ]
    names = ["doc", "sentence", "word", "tag", "upos", "known", "probability"]
    assert rows(tagger.annotate(texts, names)) == expected
    for i, name in enumerate(names):
        assert tagger.annotate(texts, [name])[name].tolist() == [row[i] for row in expected]


def test_spans_are_the_words_and_lose_no_character(toy):
    generator = random.Random(0)
    for text in (random_text(generator) for _ in range(300)):
        spans = rows(toy.annotate(text, ["start", "end", "word"]))
        assert all(text[start:end] == word for start, end, word in spans)
        assert "".join(word for _, _, word in spans) == "".join(text.split())


@pytest.mark.parametrize("lines", [False, True])
@pytest.mark.parametrize("threads", [1, 3])
def test_threads_and_pieces_change_nothing(english, monkeypatch, threads, lines):
    generator = random.Random(1)
    texts = [random_text(generator, generator.choice([5, 50, 900])) for _ in range(80)]
    expected = rows(english.annotate(texts, lines=lines))
    monkeypatch.setattr(annotator, "_PIECE", 200)
    assert rows(english.annotate(iter(texts), threads=threads, lines=lines)) == expected


def test_words_outlast_the_cache(toy):
    words = [f"w{number:x}q" for number in range(250_000)]
    part = engine_of(toy).annotator(["word", "tag"]).text(" ".join(words + words[:99]))
    assert part.columns["word"].objects().tolist() == words + words[:99]


def test_lines_are_sentences(english):
    table = english.annotate("It rained. We left\nlate\n\nBye", ["sentence", "word"], lines=True)
    assert table["sentence"].tolist() == [0, 0, 0, 0, 0, 1, 2]


@pytest.mark.parametrize(
    "column",
    [
        list,
        lambda texts: np.array(texts, object),
        lambda texts: pd.Series(texts, index=[7, 7, 2, 0]),
        lambda texts: pd.Series(texts, dtype="string"),
        lambda texts: pd.Series(texts, dtype="category"),
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
        pl.Series,
    ],
)
def test_a_missing_value_gives_no_rows(english, column):
    table = english.annotate(column(["null NA", None, "", "None"]), ["doc", "word"])
    assert rows(table) == [(0, "null"), (0, "NA"), (3, "None")]


@pytest.mark.parametrize("texts", [[], ["null has left. NA naïve", "None"]])
def test_dataframes(english, texts):
    table = english.annotate(texts)
    assert "probability" not in table and {"doc", "start", "word", "feats"} < set(table.columns)
    assert [name for name in COLUMNS if name in table] == list(table.columns)
    frame, arrow, polars = table.to_pandas(), table.to_arrow(), pl.DataFrame(table)
    assert len(frame) == len(arrow) == len(polars) == len(table)
    for name in table.columns:
        expected = table[name].tolist()
        assert frame[name].tolist() == arrow[name].to_pylist() == polars[name].to_list() == expected
    assert frame["tag"].dtype == "category" and pa.types.is_dictionary(arrow["tag"].type)
    arrow.validate(full=True)


def test_a_pandas_frame_can_be_changed_and_leaves_the_table_alone(english):
    table = english.annotate("Take the train.", COLUMNS)
    before, frame = {name: table[name].tolist() for name in table}, table.to_pandas()
    frame["start"] += 1
    for name in table:
        frame.loc[0, name] = frame.loc[2, name]
    assert frame["word"].tolist() == ["train", "the", "train", "."]
    assert table.to_pandas().to_dict("list") == before


def test_a_lone_surrogate_reaches_pandas_but_not_arrow(english):
    table = english.annotate("a\ud800b", ["word"])
    assert "".join(table.to_pandas()["word"]) == "a\ud800b"
    assert "".join(table.to_arrow()["word"].to_pylist()) == "a\ufffdb"


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda t: t.tokenize(b"a"), TypeError, "decode it"),
        (lambda t: t.tag_text(["a", "cat"]), TypeError, "tag_sents"),
        (lambda t: t.tag_text("a", "penn"), ValueError, "'upos'"),
        (lambda t: t.annotate(["a", 3]), TypeError, "text 1 is the int"),
        (lambda t: t.annotate(pd.DataFrame({"text": ["a"]})), TypeError, "one column"),
        (lambda t: t.annotate("a", ["pos"]), ValueError, "'upos'"),
        (lambda t: t.annotate("a", ["feats"]), ValueError, "no 'feats'"),
        (lambda t: t.annotate("a", threads=0), ValueError, "from 1"),
        (lambda t: t.annotate("a")["probability"], KeyError, "columns="),
    ],
)
def test_mistakes_name_the_fix(toy, call, error, message):
    with pytest.raises(error, match=message):
        call(toy)
    assert toy.tag_text("The cat was on the table.") == TOY[:1]


@pytest.mark.parametrize("kind", [list, iter, np.array, pd.Series, pl.Series, pa.array])
@pytest.mark.parametrize("ids", [[7, 8, 9], ["a", "b", "c"]])
def test_ids_follow_their_texts(toy, kind, ids):
    table = toy.annotate(["They swim", None, "fish"], ["word"], ids=kind(ids))
    expected = {"id": [ids[0], ids[0], ids[2]], "word": ["They", "swim", "fish"]}
    assert table.to_arrow().to_pydict() == table.to_pandas().to_dict("list") == expected
    assert table["id"].tolist() == expected["id"]


def test_ids_keep_their_type_and_must_match_the_texts(toy):
    ids = pa.array([1], pa.int16())
    assert toy.annotate([""], ids=ids).to_arrow().schema.field("id").type == pa.int16()
    for kind in pa.array, pl.Series:
        frame = toy.annotate(["a", None], ids=kind([2**60 + 1, None])).to_pandas()
        assert frame["id"].tolist() == [2**60 + 1]
    assert toy.annotate("fish", ["word", "id"], ids="x").columns == ("word", "id")
    assert len(toy.annotate(["fish " * 300_000], ids=[1])["id"]) == 300_000
    with pytest.raises(ValueError, match="2 texts and 1 ids"):
        toy.annotate(["a", "b"], ids=[1])


def test_ids_may_be_arrow_s_string_views(toy):
    import pyarrow

    if not hasattr(pyarrow, "string_view") or int(pyarrow.__version__.split(".")[0]) < 18:
        pytest.skip("this pyarrow cannot cast string views")
    ids = pyarrow.array(["a", "b"], pyarrow.string_view())
    table = toy.annotate(["They fish", "swim"], ids=ids).to_arrow()
    assert table["id"].to_pylist() == ["a", "a", "b"]
