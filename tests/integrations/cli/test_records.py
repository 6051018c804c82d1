"""Records keep their identity and their text, as pandas and `json` read them."""

import csv
import json
import random
from pathlib import Path

import pandas
import pytest

import hmm_pos
from hmm_pos.formats.core import source
from hmm_pos.streaming import job

BITS = ["The cat", "sat.", " ", "  ", '"', '""', ",", ";", "\r\n", "\n", "\n\n", "'=1", "é", "#"]


def random_texts(generator, bits=BITS):
    texts = [generator.choices(bits, k=generator.choice([0, 0, 1, 3, 7])) for _ in range(25)]
    return ["They like the lake."] * generator.randrange(2) + list(map("".join, texts))


def check_output(cli, toy, command, ids, texts):
    """Each word is where `annotate` finds it in its record's text, under that record's id."""
    output = cli(f"tag -m toy.hmm {command} --output-format jsonl").stdout
    found = [
        (record["id"], start, end, word)
        for record in map(json.loads, output.split("\n")[:-1])
        for start, end, word in zip(record["starts"], record["ends"], record["words"], strict=True)
    ]
    table = toy.annotate(texts, ["doc", "start", "end", "word"])
    expected = zip(*(table[name].tolist() for name in table), strict=True)
    assert found == [(ids[doc], start, end, word) for doc, start, end, word in expected] != []


@pytest.mark.parametrize("seed", range(120))
def test_ids_and_offsets_index_the_cell_as_pandas_reads_it(cli, toy, monkeypatch, seed):
    generator = random.Random(seed)
    name, separator = generator.choice([("a.csv", ","), ("a.csv", ";"), ("a.tsv", "\t")])
    texts = random_texts(generator)
    columns = generator.choice([["text"], ["id", "text"], ["text", "stars"], ["stars", "text"]])
    separator = separator if len(columns) > 1 or name == "a.tsv" else ","
    cells = {
        "text": texts,
        "id": [
            generator.choice(["r{}", " r{} ", 'a "{}", b']).format(n) for n in range(len(texts))
        ],
        "stars": generator.choices(["", "good"], k=len(texts)),
    }
    with open(name, "w", encoding="utf-8", newline="") as file:
        quoting = generator.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        end = generator.choice(["\n", "\r\n"])
        writer = csv.writer(file, delimiter=separator, quoting=quoting, lineterminator=end)
        writer.writerows([columns, *zip(*map(cells.get, columns), strict=True)])
    frame = pandas.read_csv(name, sep=separator, dtype=str, keep_default_na=False)
    ids = frame["id"].tolist() if "id" in frame else range(1, len(frame) + 1)
    monkeypatch.setattr(job, "CHUNK", generator.choice([1, 7, 1 << 15]))
    check_output(cli, toy, name, ids, frame["text"].tolist())


def test_a_quoted_cell_may_hold_a_tab(cli, toy):
    texts = ["The cat\tsat on it.", "A\tdog\tsat\r\nthere.", "They swim."]
    pandas.DataFrame({"id": list("abc"), "text": texts}).to_csv("a.tsv", sep="\t", index=False)
    check_output(cli, toy, "a.tsv", "abc", texts)


@pytest.mark.parametrize("seed", range(40))
def test_ids_and_offsets_index_the_field_as_json_reads_it(cli, toy, monkeypatch, seed):
    generator = random.Random(seed)
    texts = random_texts(generator, [*BITS, "\t", "\u2028", "]", "},"])
    records = [{"n": [1e400 if seed % 2 else 1], "text": text or None} for text in texts]
    plain = generator.random() < 0.5
    name, content = [
        ("a.jsonl", "".join(json.dumps(r, ensure_ascii=plain) + "\r\n" for r in records)),
        ("a.json", json.dumps(records, ensure_ascii=plain)),
        ("a.txt", json.dumps(records, indent=2)),
        ("a.json", json.dumps(texts)),
    ][seed % 4]
    Path(name).write_bytes(content.encode())
    monkeypatch.setattr(job, "CHUNK", generator.choice([1, 7, 1 << 15]))
    check_output(cli, toy, name, range(1, len(texts) + 1), texts)


FILES = {
    "none.csv": "text\nThe cat sat.\nThe dog sat.\n",
    "all.csv": "id,text\n1,The cat sat.\n2,The dog sat.\n",
    "some.csv": "id,text\n2,The cat sat.\n,The dog sat.\n",
    "some.jsonl": '{"id": 2, "text": "The cat"}\n{"text": "A dog"}\n{"id": null, "text": "A"}\n',
    "late.jsonl": '{"text": "The cat"}\n{"id": 1, "text": "A dog"}\n',
    "clash.jsonl": '{"id": "record-2", "text": "The cat"}\n{"text": "A dog"}\n',
}


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        ("none.csv none.csv", [1, 2, 3, 4]),
        ("none.csv all.csv", ["record-1", "record-2", "1", "2"]),
        ("all.csv none.csv", ["1", "2", "record-3", "record-4"]),
        ("some.csv", ["2", "record-2"]),
        ("some.jsonl", [2, "record-2", "record-3"]),
        ("late.jsonl", ["record-1", 1]),
    ],
)
def test_a_made_up_id_equals_no_other(cli, names, ids):
    output = cli(f"tag -m toy.hmm {names} --output-format jsonl", FILES).stdout
    assert [json.loads(line)["id"] for line in output.splitlines()] == ids
    cli(f"tag -m toy.hmm {names} -o b.parquet")
    assert pandas.read_parquet("b.parquet")["id"].nunique() == len(ids)


def test_an_id_that_we_have_made_up_too_is_refused(cli):
    with pytest.raises(ValueError, match=r"'record-2'.*give every record an id"):
        cli("tag -m toy.hmm clash.jsonl", FILES)
    late = '{"text": "A"}\n' * 600 + '{"id": 600, "text": "B"}\n'  # beyond the first lines
    with pytest.raises(ValueError, match="the id 600"):
        cli("tag -m toy.hmm a.jsonl", {"a.jsonl": late})


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n=A1,"They said ""fish"" - @me"\n',
        'word,note\nThey,\'=A1\nsaid,x\n"""",x\nfish,x\n"""",x\n\'-,x\n\'@me,x\n',
    ],
)
def test_a_tsv_with_a_header_reads_back_whole_and_holds_no_formula(cli, content):
    cli("tag -m toy.hmm a.csv -o b.tsv", {"a.csv": content})
    frame = pandas.read_csv("b.tsv", sep="\t", dtype=str)
    assert frame["word"].tolist() == ["They", "said", '"', "fish", '"', "'-", "'@me"]
    assert not any(cell[0] in "=+-@" for cell in frame.to_numpy().ravel())
    words = [token[0] for sentence in hmm_pos.read_corpus("b.tsv") for token in sentence]
    assert words == ["They", "said", '"', "fish", '"', "-", "@me"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", 'id,text\n1,"' + 'ab ","\n' * 700_000),
        ("a.csv", 'id,text\n1,"' + "The cat sat.\n" * 400_000 + '"\n'),
        ("a.csv", "id,text\n1," + "The cat sat. " * 400_000 + "\n"),
        ("a.tsv", 'id\ttext\n1\t"' + 'ab "\t"\n' * 700_000),
        ("a.json", '[{"text": "' + "The cat sat. " * 400_000 + '"}]'),
    ],
    ids=["left open", "many lines", "one line", "tabs", "array"],
)
def test_a_record_past_the_limit_is_refused_with_the_limit(cli, name, content):
    """With a row that was parsed anew for each of its lines, the first of these took hours."""
    with pytest.raises(hmm_pos.FormatError, match=f"over {source.MAX_UNBROKEN:,} characters"):
        cli(f"tag -m toy.hmm {name}", {name: content})


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "word,gold\nDogs,NNP\nbark,UH\n"),
        ("a.jsonl", '{"tokens": ["Dogs", "bark"], "gold": ["NNP", "UH"]}\n'),
    ],
)
def test_predictions_are_not_named_as_gold_beside_tags_under_any_heading(cli, name, content):
    cli(f"tag {name} -o {name}", {name: content})
    assert "predicted_tag" in Path(name).read_text()


def test_a_negative_id_stays_a_number(cli):
    cli("tag -m toy.hmm a.csv -o b.csv", {"a.csv": "id,text\n-1001,A cat\n-1+1,A dog\n"})
    assert {row.split(",")[0] for row in Path("b.csv").read_text().split()[1:]} == {
        "-1001",
        "'-1+1",
    }


def test_a_null_among_the_records_of_an_array_is_refused(cli):
    with pytest.raises(ValueError, match="not a valid JSON object"):
        cli("tag -m toy.hmm a.json", {"a.json": '[{"text": "A cat."}, null]'})


@pytest.mark.parametrize("line", ["A/a/DT cat/cat/NN 1/2/1/2/CD ././.", "A_DT_O cat_NN_O " * 2])
def test_tokens_with_a_third_field_are_refused(cli, line):
    with pytest.raises(ValueError, match="more than two fields"):
        cli("train a.txt -o a.hmm", {"a.txt": line + "\n"})


def test_a_folder_of_training_data_is_not_scored_unasked(cli):
    Path("bank").mkdir()
    Path("bank/x-train.txt").write_bytes(b"the/DT cat/NN\n")
    cli("train bank -o a.hmm")
    with pytest.raises(ValueError, match="no test split"):
        cli("evaluate bank -m a.hmm")
    assert "100.00%" in cli("evaluate bank -m a.hmm --split train").stdout
