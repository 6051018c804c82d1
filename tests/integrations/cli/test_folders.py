"""Tagging many files: into a folder, into one output, and past bad ones."""

import gzip
import json
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import conllu
import pandas
import pyarrow
import pytest
from pyarrow.parquet import write_table

import hmm_pos

from support.files import read
from support.helpers import HMM_POS, needs_posix

TAG = "tag -m toy.hmm"
MIXED = {
    "in/a.txt": "The cat sat.",
    "in/a.html": "<p>A dog</p>",
    "in/more/b.csv": "id,text\nx,They swim\n",
    "in/more/c.jsonl": '{"id": 7, "text": "They fish"}\n',
    "in/more/d.tsv": "The\tDT\nlake\tNN\n",
    "in/.hidden": "No",
}
WORDS = {
    "in/a.html": ["A", "dog"],
    "in/a.txt": ["The", "cat", "sat", "."],
    "in/more/b.csv": ["They", "swim"],
    "in/more/c.jsonl": ["They", "fish"],
    "in/more/d.tsv": ["The", "lake"],
}


def tree(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    files = (path for path in files if path.parent.name != ".hmm-pos")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.mark.parametrize("flags", ["", "--output-format conllu -j 2"])
def test_each_output_is_what_its_file_alone_would_give(cli, flags):
    assert "Tagged 5 files." in cli(f"{TAG} in -o out {flags}", MIXED).output
    outputs = tree("out")
    assert len(outputs) == len(WORDS)
    for (name, content), source in zip(sorted(outputs.items()), WORDS, strict=True):
        assert f"in/{name}".startswith(source)
        cli(f"{TAG} {source} -o {Path(name).name} {flags}")
        assert Path(Path(name).name).read_bytes() == content


def test_no_two_inputs_share_an_output_and_no_input_is_replaced(cli):
    names = ["a", "a.txt", "a.txt.tsv", "a.html", "a.html.txt"]
    Path("in").mkdir()
    Path("in/a.txt.gz").write_bytes(gzip.compress(b"fish"))
    for i, flags in enumerate(["", "--output-format tsv", "--output-format parquet"]):
        cli(f"{TAG} in -o out{i} {flags}", {f"in/{name}": "fish\n" for name in names})
        assert len(tree(f"out{i}")) == len(names) + 1
        cli(f"{TAG} in/a.html.txt in/a.txt.gz -o few{i}/ {flags}")
        assert tree(f"few{i}").keys() < tree(f"out{i}").keys() and len(tree(f"few{i}")) == 2
    assert {*tree("few0"), *tree("few2")} == {
        *("a.html.txt.txt", "a.txt.gz", "a.html.txt.parquet", "a.txt.gz.parquet")
    }
    assert gzip.decompress(tree("out0")["a.txt.gz"]).startswith(b"fish/")
    for command in "in -o in", "in/a.txt -o in/ --force":
        with pytest.raises(ValueError, match="name another folder"):
            cli(f"{TAG} {command}")


def by_source(pairs):
    words = {}
    for source, word in pairs:
        words.setdefault(source.replace("\\", "/"), []).append(word)
    return words


@pytest.mark.parametrize("name", ["x.csv", "x.tsv", "x.parquet"])
def test_one_table_names_each_word_s_file(cli, name):
    cli(f"{TAG} in -o {name}", MIXED)
    separator = "," if name == "x.csv" else "\t"
    frame = pandas.read_parquet(name) if "q" in name else pandas.read_csv(name, sep=separator)
    assert by_source(zip(frame["source"], frame["word"], strict=True)) == WORDS
    assert frame["id"].dropna().tolist() == ["x", "x", "7", "7"]
    assert len(list(hmm_pos.read_corpus(name))) == len(WORDS)


def test_a_folder_of_parquet_files_is_one_table(cli):
    cli(f"{TAG} in -o out --output-format parquet", MIXED)
    frame = pandas.read_parquet("out")
    assert by_source(zip(frame["source"], frame["word"], strict=True)) == WORDS
    assert frame["id"].dropna().tolist() == ["x", "x", "7", "7"]


def test_other_formats_name_each_word_s_file(cli):
    def output(format):
        return cli(f"{TAG} in --output-format {format}", MIXED).stdout

    records = map(json.loads, output("jsonl").splitlines())
    assert by_source((r["source"], word) for r in records for word in r["words"]) == WORDS
    rows = [line.split("\t") for line in output("underscore").splitlines()]
    assert by_source((r[0], x.rpartition("_")[0]) for r in rows for x in r[2].split()) == WORDS
    texts = ElementTree.fromstring(f"<all>{output('vrt')}</all>")
    lines = ((t.get("source"), x) for t in texts for x in "".join(t.itertext()).split("\n") if x)
    assert by_source((source, line.split("\t")[0]) for source, line in lines) == WORDS
    sentences = [(s, s.metadata) for s in conllu.parse(output("conllu"))]
    pairs = ((m.get("source", m["newdoc id"]), t["form"]) for s, m in sentences for t in s)
    assert by_source(pairs) == WORDS


def test_copies_name_their_files(cli):
    row = "1\tfish" + "\t_" * 8 + "\n\n"
    files = {"a.tsv": "fish\tx\n", "b.vrt": "<s>\nfish\n</s>\n", "c.conllu": row}
    files["d.jsonl"] = '{"tokens": ["fish"], "source": "mine"}\n'
    assert cli(f"{TAG} a.tsv a.tsv", files).stdout.count("\ta.tsv\n") == 2
    assert cli(f"{TAG} b.vrt b.vrt").stdout.count('<text source="b.vrt">\n<s>\nfish\t') == 2
    assert cli(f"{TAG} c.conllu c.conllu").stdout.count("# newdoc id = c.conllu\n1\t") == 2
    assert cli(f"{TAG} d.jsonl d.jsonl").stdout.count('"mine", "source_file": "d.jsonl"') == 2


BAD = {
    "in/e.jsonl": '{"text": "A bird"\n{"text": 5}\n{"text": "A stove"}\n',
    "in/f.csv": 'text,stars\nA,b,c\n"A"b,1\nA kettle,2\n',
    "in/g.xml": "<p>" + "Lost words. " * 50_000,
}


@pytest.mark.parametrize("output", ["out/ --output-format csv", "out/x.csv -j 2"])
def test_keep_going_names_what_is_bad_and_leaves_it_out(cli, output):
    with pytest.raises(ValueError, match=r"e\.jsonl, line 1: .*--keep-going"):
        cli(f"{TAG} in -o {output}", MIXED | BAD)
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    Path("in/h.txt").write_bytes(b"Lost words. " * 50_000 + b"caf\xe9")
    result = cli(f"{TAG} in -o {output} --keep-going")
    *problems, summary = result.output.splitlines()
    assert result.exit_code == 3 and summary.endswith("Left out 2 bad files and 4 bad records.")
    places = [
        "e.jsonl, line 1",
        "e.jsonl, line 2",
        "f.csv, line 2",
        "f.csv, line 3",
        "g.xml",
        "h.t",
    ]
    assert [sum(place in line for line in problems) for place in places] == [1] * 6
    written = b"".join(tree("out").values())
    assert b"stove" in written and b"kettle" in written and b"Lost" not in written


def test_a_bad_record_keeps_its_number_and_is_never_lost_in_place(cli):
    content = '{"tokens": ["fish"]}\n{"tokens": 1}\n'
    with pytest.raises(ValueError, match="lose its bad records"):
        cli(f"{TAG} a.jsonl -o a.jsonl --keep-going", {"a.jsonl": content})
    assert read("a.jsonl") == content
    cli(f"{TAG} in/e.jsonl -o e.jsonl --keep-going", BAD)
    assert json.loads(read("e.jsonl"))["id"] == 3


def test_fields_may_be_nested_in_json_and_parquet(cli):
    records = [{"meta": {"key": "k", "body": "They fish"}}, {"meta": None}]
    Path("in").mkdir()
    write_table(pyarrow.Table.from_pylist(records), "in/c.parquet")
    files = {"in/a.json": json.dumps(records), "in/b.json": json.dumps(records[0], indent=2)}
    flags = "--text-column meta.body --id-column meta.key --columns id,word --output-format csv"
    output = cli(f"{TAG} in {flags}", files | {"in/d.txt": "A cat, a dog"}).stdout
    assert output.startswith("id,word\n" + "k,They\nk,fish\n" * 3 + ",A\n,cat\n")
    with pytest.raises(ValueError, match=r"--text-column.*'meta\.body'"):
        cli(f"{TAG} in/c.parquet")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("a.txt --columns lemma,word,start -o x.tsv", "goose\tGeese\t0\nfly\tflew\t6\n\n"),
        ("a.txt --columns upos,sentence,known -o x.csv", "upos,sentence,known\nNOUN,1,false\n"),
        ("a.txt --columns word,upos -o x.vrt", "<s>\nGeese\tNOUN\nflew\tVERB\n</s>\n"),
        ("a.txt --columns lemma,doc -o x.jsonl", '{"lemmas": ["goose", "fly"], "doc": 0}\n'),
        ("a.txt --output-format underscore -o x.txt", "Geese_NNS flew_VBD\n"),
        ("b.tsv --columns lemma,upos -o x.tsv", "word\tnote\tlemma\tupos\nGeese\tx\tgoose\tNOUN\n"),
        ("b.tsv --columns word,lemma -o x.tsv", "Geese\tgoose\nflew\tfly\n\n"),
    ],
)
def test_columns_are_chosen_and_ordered(cli, flags, expected):
    cli(f"tag {flags}", {"a.txt": "Geese flew", "b.tsv": "word\tnote\nGeese\tx\nflew\ty\n"})
    assert read(flags.split()[-1]).startswith(expected)


def test_wrong_columns_are_refused(cli):
    cli("tag -o x.parquet --columns upos,source,word", stdin="Geese flew")
    assert list(pandas.read_parquet("x.parquet")) == ["upos", "source", "word"]
    for flags, message in [
        ("--columns word,lema", "'lemma'"),
        ("-m toy.hmm --columns lemma", "no 'lemma'"),
        ("--columns word -o x.conllu", "drop --columns"),
    ]:
        with pytest.raises(ValueError, match=message):
            cli(f"tag {flags}", stdin="a")


def test_shares_divide_the_work(cli, toy):
    cli(f"{TAG} in -o whole", MIXED)
    reports = [hmm_pos.tag_files(toy, "in", "out", share=(i, 2)) for i in range(2)]
    assert [len(report.tagged) for report in reports] == [3, 2] and tree("out") == tree("whole")


@needs_posix("SIGKILL")
def test_a_killed_run_resumes_to_the_same_outputs(cli):
    cli(f"{TAG} in -o whole", {f"in/{i}.txt": "They can fish.\n" * 40_000 for i in range(12)})
    with subprocess.Popen([*HMM_POS, *f"{TAG} in -o out -j 2".split()]) as process:
        while process.poll() is None and len(list(Path().glob("out/*.txt"))) < 2:
            time.sleep(0.001)
        process.send_signal(signal.SIGKILL)
    assert "Skipped" in cli(f"{TAG} in -o out").output
    assert tree("out") == tree("whole")


@needs_posix("permissions for others")
def test_a_private_output_stays_private_when_it_is_redone(cli):
    cli(f"{TAG} in -o out", MIXED)
    os.chmod("out/a.txt", 0o600)
    assert "Tagged 5 files." in cli(f"{TAG} in -o out --force").output
    assert os.stat("out/a.txt").st_mode & 0o777 == 0o600
