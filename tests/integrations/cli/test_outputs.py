"""What `hmm-pos tag` writes is what `annotate` gives, however the text arrives."""

import json
import random
import re
from pathlib import Path

import conllu
import numpy as np
import pyarrow.parquet
import pytest

import hmm_pos
from hmm_pos.formats import parquet_writer
from hmm_pos.formats.core import grid, rows
from hmm_pos.tagger import engine_of

from support.files import RECORDS, TREEBANK, read, read_in_chunks

RUNS = re.findall(
    r"\S+",
    "The cat can't fish . ? ! Dr. Lee \"Go.\" It's café 👩🏾‍✈️ 北方。大学 =A1 a,b <3 \\ & - 1.",
)
GAPS = [" "] * 12 + ["\n", "\r\n", ".\n", "\n\n", "  ", "\t", "\xa0", "\r", "\u2029"]


def messy(seed, size=400):
    generator = random.Random(seed)
    return "".join(generator.choice(RUNS) + generator.choice(GAPS) for _ in range(size))[:-1]


def test_rows_are_joined_as_python_would():
    generator = random.Random(2)
    groups = [generator.choices([*RUNS, "", "x" * 40], k=n % 7) for n in range(2000)]
    values = [generator.randrange(10 ** generator.randrange(19)) for g in groups for _ in g]
    cells = ["<", rows.strings([x for g in groups for x in g]), "/" * 20, rows.numbers(values), ">"]
    found = rows.grouped(cells, np.cumsum(list(map(len, groups)), dtype="i8"), ", ", "[", "]")
    numbers = iter(values)
    expected = [", ".join(f"<{x}{'/' * 20}{next(numbers)}>" for x in g) for g in groups]
    assert found.objects().tolist() == [line and f"[{line}]" for line in expected]
    with pytest.raises(IndexError):
        rows.joined([rows.spans(b"abc", np.array([1], "i8"), np.array([4], "i8"))])


@pytest.mark.parametrize("seed", range(12))
def test_json_lines_equal_annotate_however_the_text_arrives(cli, english, monkeypatch, seed):
    content, lines = messy(seed), seed % 3 == 0
    read_in_chunks(monkeypatch, [5, 64, 700, 1 << 18][seed % 4])
    Path("a.txt").write_bytes(content.encode("utf-8-sig"))
    flags = f"--input-format text --confidence -j {1 + seed // 6}" + " --lines" * lines
    cli(f"tag a.txt -o a.jsonl {flags}")
    records = [json.loads(line) for line in read("a.jsonl").split("\n")[:-1]]
    table = english.annotate(
        content, [*engine_of(english).layers.choose(None), "probability"], lines=lines
    )
    assert [i for i, r in enumerate(records) for _ in r["words"]] == table["sentence"].tolist()
    for name in {"word", "start", "end", "tag", "upos", "feats", "lemma"}.intersection(table):
        field = name.removesuffix("s") + "s"
        assert [x for r in records for x in r[field]] == table[name].tolist()
    found = [p for record in records for p in record["probabilities"]]
    assert found == pytest.approx(table["probability"], abs=5.1e-5)


@pytest.mark.parametrize("seed", range(6))
def test_conllu_gives_back_each_sentence_as_written(cli, english, monkeypatch, seed):
    content = re.sub(
        "[\u3000-\u9fff]", "ж", messy(seed)
    )  # beside Chinese, a line break is no space
    read_in_chunks(monkeypatch, [7, 300, 1 << 18][seed % 3])
    Path("a.txt").write_bytes(content.encode())
    cli("tag a.txt --input-format text -o a.conllu")
    table, sentences = english.annotate(content), conllu.parse(read("a.conllu"))
    assert len(sentences) == table["sentence"][-1] + 1
    assert any(isinstance(token["id"], tuple) for s in sentences for token in s)
    for i, sentence in enumerate(sentences):
        written, covered, at = "", 0, table["sentence"] == i
        for token in sentence:
            last = token["id"][2] if isinstance(token["id"], tuple) else token["id"]
            if last > covered:
                misc, covered = token["misc"] or {}, last
                gap = misc.get("SpacesAfter", "" if "SpaceAfter" in misc else " ")
                written += token["form"] + gap.replace(r"\s", " ").encode().decode("unicode_escape")
        assert written.rstrip(" ") == content[table["start"][at][0] : table["end"][at][-1]]
        assert sentence.metadata["text"] == " ".join(written.split())
        assert [t["xpos"] for t in sentence if t["xpos"]] == table["tag"][at].tolist()


def test_words_that_do_not_spell_their_token(cli):
    words = ["Va", "à", "le", "parc", "."]
    lines = [f"{n}\t{word}\t_\tX" + "\t_" * 6 for n, word in enumerate(words, 1)]
    lines.insert(1, "2-3\tau" + "\t_" * 8)
    cli("train a.conllu -o m", {"a.conllu": "\n".join(["# text = Va au parc .", *lines, "\n"]) * 3})
    output = cli("tag -m m --output-format conllu", stdin="Va au parc .").stdout
    assert output.split("\n")[1:-2] == ["# text = Va au parc .", *lines]


@pytest.mark.parametrize("seed", range(40))
def test_untidy_conllu_is_tagged_as_the_tidy_is(cli, monkeypatch, seed):
    generator = random.Random(seed)
    content = TREEBANK * 3
    old, new = generator.choice(
        [("\n", " \n"), ("\n", "\t\n"), ("\t", " \t"), ("\n", "\n "), ("\n\n", "\n\n\n")]
    )
    at = generator.choice([match.start() for match in re.finditer(old, content)])
    files = {"a.conllu": content, "b.conllu": content[:at] + new + content[at + len(old) :]}
    assert grid.of_tidy_conllu(content) is not None
    assert cli("tag -m toy.hmm a.conllu", files).stdout == cli("tag -m toy.hmm b.conllu").stdout


@pytest.mark.parametrize(
    ("second", "message"), [("1\tb", "word 1 follows"), ("2x\tb", "an ID"), ("2\t", "an ID")]
)
def test_a_fault_in_tidy_conllu_is_reported(cli, second, message):
    content = "".join(start + "\t_" * 8 + "\n" for start in ("1\ta", second)) + "\n"
    with pytest.raises(hmm_pos.FormatError, match=f"line 2: .*{message}"):
        cli("tag -m toy.hmm a.conllu", {"a.conllu": content})


def test_parquet_has_the_columns_of_annotate(cli, english, monkeypatch):
    read_in_chunks(monkeypatch, 200)
    monkeypatch.setattr(parquet_writer, "_GROUP", 100)
    texts = [messy(1), "", messy(2)]
    for name, content in zip("abc", texts, strict=True):
        Path(name).write_bytes(content.encode())
    for _ in range(2):
        cli("tag a b c --input-format text -o x.parquet")
    assert pyarrow.parquet.ParquetFile("x.parquet").num_row_groups > 3
    expected = english.annotate(texts).to_arrow()
    table = pyarrow.parquet.read_table("x.parquet").to_pydict()
    assert table.pop("source") == ["abc"[doc] for doc in table["doc"]]
    assert table == expected.to_pydict()
    pyarrow.parquet.write_table(expected, "theirs.parquet")
    with pytest.raises(ValueError, match="--force"):
        cli("tag b -o theirs.parquet")


def test_parquet_from_records_and_from_nothing(cli):
    cli("tag -m toy.hmm a.csv -o x.parquet", RECORDS)
    table = pyarrow.parquet.read_table("x.parquet").to_pydict()
    assert list(zip(table["id"], table["doc"], table["sentence"], strict=True)) == (
        [("=r1", 0, 0)] * 6 + [("=r1", 0, 1)] * 2 + [("r3", 2, 0)] * 2
    )
    cli("tag -m toy.hmm --input-format tokens -o y.parquet", stdin="")
    assert pyarrow.parquet.read_table("y.parquet")["word"].to_pylist() == []


def test_lang_takes_spacy_s_words(cli):
    content = "An  e-mail came.\nIt cannot\nwait"
    output = cli("tag --lang en --output-format jsonl", stdin=content).stdout
    records = [json.loads(line) for line in output.splitlines()]
    expected = [["An", "e", "-", "mail", "came", "."], ["It", "can", "not", "wait"]]
    assert [record["words"] for record in records] == expected
    assert [
        [content[a:b] for a, b in zip(r["starts"], r["ends"], strict=True)] for r in records
    ] == expected
    assert (
        "# text = An e-mail came.\n"
        in cli("tag --lang en --output-format conllu", stdin=content).stdout
    )


def test_half_a_character_from_json_stays_valid_utf_8(cli):
    cli("tag -m toy.hmm a.jsonl -o b.jsonl", {"a.jsonl": '{"text": "a\\ud83d 한"}'})
    assert "".join(json.loads(read("b.jsonl"))["words"]) == "a\ud83d한"
