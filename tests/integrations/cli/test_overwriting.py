"""The commands lose nothing by overwriting a file, or by writing to a stream."""

import gzip
import os
import random
import subprocess
from pathlib import Path

import pytest

from hmm_pos.formats.core.source import Source

from support.files import CONLLU, RECORDS, SHAPES, read, table
from support.helpers import HMM_POS, TOY_TEXT, run

FILES = {
    "in.tsv": "The\ncat\n",
    "trees": table(CONLLU),
    "penn": SHAPES["trees.txt"],
    "corpus/toy": TOY_TEXT,
    "held": TOY_TEXT,
    "a.csv": RECORDS["a.csv"],
    "notes.svg": "notes",
}


@pytest.mark.parametrize(
    "command",
    [
        "tag in.tsv --output-format tsv -o toy.hmm",
        "tag -m toy.hmm in.tsv -o trees",
        "tag -m toy.hmm in.tsv -o penn",
        "tag -m toy.hmm penn -o penn",
        "tag -m toy.hmm in.tsv trees -o in.tsv",
        "tag -m toy.hmm --output-format slash trees -o trees",
        "tag -m toy.hmm a.csv -o a.csv",
        "train corpus -o corpus/toy",
        "train corpus --held-out held -o held",
        "train corpus -o notes.svg",
        "explain -m toy.hmm --tokens cat -o notes.svg",
        "evaluate -m toy.hmm held --plot notes.svg",
    ],
)
def test_only_force_replaces_another_kind_of_file(cli, command):
    output = Path(command.split()[-1])
    cli("--version", FILES)
    before = output.read_bytes()
    with pytest.raises(ValueError, match="--force"):
        cli(command)
    output.chmod(0o444)
    with pytest.raises(PermissionError, match="write-protected"):
        cli(command + " --force")
    assert output.read_bytes() == before
    output.chmod(0o644)
    cli(command + " --force")
    assert output.read_bytes() != before


@pytest.mark.parametrize(
    "command",
    [
        "tag -m toy.hmm in.tsv -o b.conllu",
        "tag -m toy.hmm trees -o b",
        "tag -m toy.hmm a.csv -o b.jsonl.gz",
        "train corpus -o corpus/b.txt",
    ],
)
def test_a_command_can_be_run_again(cli, command):
    assert cli(command, FILES).exit_code == cli(command).exit_code == 0


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell and /dev/stdout")
def test_standard_streams(cli):
    def shell(command, **settings):
        script = f'"$@" tag -m toy.hmm --input-format tokens {command}'
        return run("sh", "-c", script, "sh", *HMM_POS, check=False, **settings)

    cli("--version", {"x": "The cat\n", "log": "earlier\n"})
    assert "--force" in shell("-o x < x").stderr and "redirected" in shell("< x >> x").stderr
    shell("x -o /dev/stdout >> log")
    assert (read("x"), read("log")) == ("The cat\n", "earlier\nThe/DT cat/NN\n")


@pytest.mark.skipif(os.name == "nt", reason="needs a limit on the size of files")
@pytest.mark.parametrize("command", ["tag --input-format tokens x", "info --json"])
def test_a_short_write_is_an_error(cli, command):
    import resource

    cli("--version", {"x": "The cat " * 200})
    with open("out", "wb") as file:
        result = subprocess.run(
            [*HMM_POS, *command.split()],
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "1"},
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)),
        )
    assert result.returncode == 1 and result.stderr.count(b"\n") == 1


TREE = "1\tCats\t{}\t_\t_\t_\t0\troot\t_\t{}\n\n"


@pytest.mark.parametrize(
    ("command", "name", "content"),
    [
        ("x.txt", "x.txt", "The/at cat/nn sat/vbd ./.\n"),
        ("x.txt", "x.txt", "The_dt cat sat_vbd\n"),
        ("x.txt", "x.txt", "Chapter 1\n\n    A cat\n    sat.\n"),
        ("x.txt --input-format tokens", "x.txt", "A cat\n\nsat\n"),
        ("in.txt", "x.txt", "Chapter 1\n"),
        ("in.txt", "x.txt", "A/DT cat/NN ./.\nand a note\n"),
        ("in.txt", "x.txt", "A/DT cat/NN"),
        ("x.tsv --output-format csv", "x.tsv", "The\tx\ncat\ty\n"),
        ("x.jsonl", "x.jsonl", '[["The", "DT", "note"], ["cat", "NN", "note"]]\n'),
        ("x.json", "x.json", '[\n{"tokens": ["The", "cat"]}\n]\n'),
        ("x.conllu", "x.conllu", "1\tCats\t_\tNOUN\tNN\t_\t_\t_\t_\t_\n\n"),
        ("x.conllu", "x.conllu", "1\tCats\t_\t_\t_\tNumber=Plur|Typo=Yes\t_\t_\t_\t_\n\n"),
        ("x.conllu --confidence", "x.conllu", TREE.format("cat", "TagProb=0.1234")),
        ("x.txt", "x.txt", "<doc>\n<p>A cat sat.</p>\n</doc>\n"),
        ("x.tsv --encoding latin-1", "x.tsv", "The\ncat\n"),
        ("in.txt", "x.conll", "1\tCats\tcat\tcat\tNNS\tNNS\t_\t_\t0\t0\tROOT\tROOT\t_\t_\n"),
        ("in.txt", "x.conllup", "# global.columns = FORM ID HEAD DEPREL\nCats\t1\t0\troot\n"),
        ("in.conllu", "x.conllu", TREE.format("cat", "Gloss=felines")),
        ("in.conllu", "x.conllu", TREE.format("kitty", "_")),
    ],
)
def test_what_may_be_someones_work_is_not_replaced(cli, command, name, content):
    files = {"in.txt": "A cat.", "in.conllu": TREE.format("cat", "_"), name: content}
    with pytest.raises(ValueError, match="--force"):
        cli(f"tag {command} -o {name}", files)
    assert Path(name).read_text() == content


@pytest.mark.parametrize("name", ["b.conllu", "b.tsv", "b.jsonl", "b.txt", "b.csv.gz"])
def test_a_correction_survives_a_rerun(cli, name):
    cli(f"tag -m toy.hmm a.txt -o {name}", {"a.txt": "They can fish. " * 9000 + "The cat"})
    unpack, pack = (gzip.decompress, gzip.compress) if name.endswith(".gz") else (bytes, bytes)
    head, _, tail = unpack(Path(name).read_bytes()).rpartition(b"NN")
    Path(name).write_bytes(corrected := pack(head + b"VB" + tail))
    with pytest.raises(ValueError, match="--force"):
        cli(f"tag -m toy.hmm a.txt -o {name}")
    assert Path(name).read_bytes() == corrected
    assert sorted(os.listdir()) == ["a.txt", name, "toy.hmm"]


def test_comparing_stops_at_the_first_difference(cli):
    files = {"a.conllu": TREE.format("cat", "_") * 20_000 + "broken\n", "b.conllu": "mine\n"}
    with pytest.raises(ValueError, match="--force"):
        cli("tag -m toy.hmm a.conllu -o b.conllu", files)


def test_an_empty_file_is_replaced(cli):
    cli("tag -m toy.hmm -o b.txt", {"b.txt": ""}, stdin="The cat")
    assert read("b.txt") == "The/DT cat/NN\n"


ROW = "{}\t{}\t_\t{}\t{}\t_\t0\troot\t_\tGloss=x"
COPIES = {  # by name: each line before and after tagging
    "a.tsv": [("The\tx", "The\tx\tDT"), ("cat\ty", "cat\ty\tNN"), ("", ""), ("", "")],
    "a.csv": [('The,"x', 'The,"x'), ("", ""), ('y"', 'y",DT'), ("cat,z", "cat,z,NN"), (",", ",")],
    "a.conllu": [
        ("# note", "# note"),
        (ROW.format(1, "The", "_", "DT"), ROW.format(1, "The", "DET", "DT")),
        (ROW.format(2, "cat", "_", "_"), ROW.format(2, "cat", "NOUN", "NN")),
        *[("", ""), (" ", " "), ("", "")],
    ],
    "a.jsonl": [
        ("", ""),
        ('{"words":["The"]}', '{"words":["The"], "tags": ["DT"], "upos": ["DET"]}'),
        ("", ""),
    ],
}


@pytest.mark.parametrize("name", COPIES)
@pytest.mark.parametrize("ends", [["\n"], ["\r\n"], ["\r"], ["\n", "\r\n"]], ids=repr)
@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["", "BOM"])
def test_in_place_keeps_every_line_and_line_end(cli, name, ends, mark):
    generator = random.Random(name)
    lines = [(*pair, generator.choice(ends)) for pair in COPIES[name] * 3000]
    Path(name).write_bytes((mark + "".join(old + end for old, _, end in lines)).encode())
    for _ in range(2):
        cli(f"tag -m toy.hmm {name} -o {name}")
        assert Path(name).read_bytes() == (mark + "".join(n + end for _, n, end in lines)).encode()


def test_in_place_does_not_change_the_encoding(cli):
    Path("a.tsv").write_bytes(content := "The\ncat\n".encode("utf-16"))
    with pytest.raises(ValueError, match=r"encoding.*--force"):
        cli("tag -m toy.hmm a.tsv -o a.tsv")
    assert Path("a.tsv").read_bytes() == content


def test_force_keeps_the_text_of_a_record_s_other_fields(cli):
    line = '{ "t":0.10000000000000000001 , "tags":["A"],"x" : {"tags": 1e400},"tokens":["The"]}\n'
    assert cli("tag -m toy.hmm --force", stdin=line).stdout == (
        '{"t":0.10000000000000000001, "tags": ["DT"], "x" : {"tags": 1e400}, "tokens":["The"], '
        '"upos": ["DET"]}\n'
    )


def test_a_source_that_is_dropped_half_read_closes_its_file(cli, monkeypatch):
    """Windows cannot replace a file that is open, and the garbage collector comes too late."""
    cli("--version", {"a.txt": "a\n" * 100_000})
    files = []
    monkeypatch.setattr(
        "hmm_pos.formats.core.source.open",
        lambda *arguments: files.append(open(*arguments)) or files[-1],  # noqa: SIM115
        raising=False,
    )
    Source("a.txt").head()
    assert files[0].closed
