"""The commands lose nothing by overwriting a file, or by writing to a stream."""

import os
import resource
import subprocess
from pathlib import Path

import pytest
from helpers import HMM_POS, TOY_TEXT, run
from test_layouts import CONLLU, SHAPES, table
from test_tagging_files import RECORDS, read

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
        "tag in.tsv -o toy.hmm",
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
        "train corpus -o corpus/b.txt",
    ],
)
def test_an_earlier_output_is_replaced(cli, command):
    assert cli(command, FILES).exit_code == cli(command).exit_code == 0


def test_standard_streams(cli):
    def shell(command, **settings):
        script = f'"$@" tag -m toy.hmm --input-format tokens {command}'
        return run("sh", "-c", script, "sh", *HMM_POS, check=False, **settings)

    cli("--version", {"x": "The cat\n", "log": "earlier\n"})
    assert "--force" in shell("-o x < x").stderr and "redirected" in shell("< x >> x").stderr
    shell("x -o /dev/stdout >> log")
    assert (read("x"), read("log")) == ("The cat\n", "earlier\nThe/DT cat/NN\n")


@pytest.mark.parametrize("command", ["tag --input-format tokens x", "info --json"])
def test_a_short_write_is_an_error(cli, command):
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


def test_conllu_plus_is_replaced_only_if_it_has_the_same_trees(cli):
    text = "# global.columns = ID FORM XPOS HEAD DEPREL\n1\tCats\t_\t0\t{}\n\n"
    command = "tag in.conllup -m toy.hmm -o x.conllup"
    cli(command, {"in.conllup": text.format("root"), "x.conllup": text.format("root")})
    with pytest.raises(ValueError, match="treebank"):
        cli(command, {"x.conllup": text.format("corrected")})
