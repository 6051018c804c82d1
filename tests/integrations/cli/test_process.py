"""The `hmm-pos` command, as a real process."""

import gzip
import json
import os
import re
import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import conllu
import pytest
import typer

import hmm_pos
from hmm_pos.integrations.cli.main import app

from support.files import TREEBANK
from support.helpers import HMM_POS, TOY, TOY_TEXT, python, run, words_of

TOKENS = "--input-format", "tokens"


@pytest.fixture
def cli(tmp_path):
    (tmp_path / "toy.txt").write_text(TOY_TEXT)
    hmm_pos.train(TOY).save(tmp_path / "toy.hmm")
    return lambda *arguments, **settings: run(*HMM_POS, *arguments, cwd=tmp_path, **settings)


def test_raw_text_is_split_into_sentences_across_wrapped_lines(cli):
    text = "Take the train. We saw Dr.\nLee on the\nboat.\n\nA heading\n\nIt wasn’t there"
    assert cli("tag", stdin=text).stdout.splitlines() == [
        "Take/VB the/DT train/NN ./.",
        "We/PRP saw/VBD Dr./NNP Lee/NNP on/IN the/DT boat/NN ./.",
        "A/DT heading/NN",
        "It/PRP was/VBD n’t/RB there/RB",
    ]


def test_input_formats_agree(cli):
    sentences = words_of(TOY[:2])
    expected = "".join(TOY_TEXT.splitlines(keepends=True)[:2])
    for format, text in [
        ("tokens", "\r\n\r\n".join(map("  ".join, sentences))),
        ("vertical", "\n\n\n".join(map("\n".join, sentences))),
        ("vertical", "\n \n".join("\n".join(f"{w}\tOLD " for w in s) for s in sentences)),
    ]:
        arguments = "-m", "toy.hmm", "--input-format", format, "--output-format", "slash"
        assert cli("tag", *arguments, stdin=text.encode("utf-16")).stdout == expected


def test_output_formats(cli, english):
    words = ["Dogs", "bark", "#"]
    tokens = english.analyze(words)

    def output(format):
        return cli(
            "tag", *TOKENS, "--output-format", format, "--confidence", stdin=" ".join(words)
        ).stdout

    assert (
        output("tsv") == "".join(f"{t.word}\t{t.tag}\t{t.probability:.4f}\n" for t in tokens) + "\n"
    )
    assert output("slash").split()[0] == f"Dogs/NNS/{tokens[0].probability:.4f}"
    record = json.loads(output("jsonl"))
    assert (record["words"], record["upos"]) == (words, [t.pos for t in tokens])
    (sentence,) = conllu.parse(output("conllu"))
    assert [(t["xpos"], t["upos"]) for t in sentence] == [(t.tag, t.pos) for t in tokens]
    assert sentence[0]["feats"] == {"Number": "Plur"}
    assert cli("tag", *TOKENS, "--tagset", "upos", stdin="Dogs").stdout == "Dogs/NOUN\n"


def test_tagging_conllu_in_place_changes_only_the_tag_columns(cli, tmp_path):
    path = tmp_path / "a.conllu.gz"
    path.write_bytes(gzip.compress(TREEBANK.replace("CD", "WRONG").encode()))
    assert "--force" in cli("tag", path, "-o", path, check=False).stderr
    cli("tag", path, "-o", path, "--force")
    lines = gzip.decompress(path.read_bytes()).decode().split("\n")
    for old, new in zip(TREEBANK.split("\n"), lines, strict=True):
        old, new = old.split("\t"), new.split("\t")
        assert old == new if not old[0].isdigit() else old[:2] + old[6:] == new[:2] + new[6:]
    assert lines[5].split("\t")[4] == "CD"


def test_a_upos_model_leaves_xpos_alone_and_is_scored_on_upos(cli, tmp_path):
    (tmp_path / "a.conllu").write_text(TREEBANK)
    cli("train", "a.conllu", "--column", "upos", "-o", "upos.hmm")
    assert cli("tag", "a.conllu", "-m", "upos.hmm").stdout == TREEBANK
    assert (
        json.loads(cli("evaluate", "a.conllu", "-m", "upos.hmm", "--json").stdout)["accuracy"] == 1
    )


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failure_leaves_the_output_file_whole(cli, tmp_path, jobs):
    content = TREEBANK * 5000 + "not conllu\n"
    (tmp_path / "a.conllu").write_text(content)
    result = cli("tag", "a.conllu", "-o", "a.conllu", "--force", "--jobs", jobs, check=False)
    assert result.returncode == 1 and "a.conllu, line 35001" in result.stderr
    assert (tmp_path / "a.conllu").read_text("utf-8") == content
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("format", "gap", "end"), [("tokens", " ", "\n"), ("vertical", "\n", "\n\n")]
)
def test_jobs_and_overlong_sentences_change_nothing(cli, format, gap, end):
    sentences = words_of(TOY) * 2000 + [["the", "cat"] * 100_000] + words_of(TOY)
    text = "".join(gap.join(sentence) + end for sentence in sentences)
    arguments = "tag", "-m", "toy.hmm", "--input-format", format, "--output-format", "slash"
    one, two = (cli(*arguments, "--jobs", jobs, stdin=text).stdout for jobs in (1, 2))
    assert one == two
    assert [
        [token.rpartition("/")[0] for token in line.split()] for line in one.splitlines()
    ] == sentences


@pytest.mark.parametrize("jobs", ["1", "2"])
@pytest.mark.parametrize(
    ("format", "line"), [("tokens", "I\n"), ("vertical", "I\n\n"), ("text", "I do.\n")]
)
def test_a_co_process_answers_at_once_and_ends_quietly_when_unread(format, line, jobs):
    command = [*HMM_POS, "tag", "--input-format", format, "--output-format", "slash", "-j", jobs]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with ThreadPoolExecutor(1) as reading, subprocess.Popen(command, bufsize=0, **pipes) as process:
        try:
            for _ in range(3):
                process.stdin.write(line.encode())
                assert reading.submit(process.stdout.readline).result(120).startswith(b"I/PRP")
            process.stdout.close()
            process.stdin.write(line.encode())
            process.stdin.close()
            assert (process.stderr.read(), process.wait(120)) == (b"", 0)
        finally:
            process.kill()


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_control_characters_reach_a_pipe_but_not_a_terminal(cli):
    assert cli("tag", *TOKENS, stdin="\x1b[2J").stdout.startswith("\x1b[2J/")
    ours, theirs = os.openpty()
    subprocess.run([*HMM_POS, "tag", *TOKENS], input=b"\x1b[2J", stdout=theirs, check=True)
    assert os.read(ours, 100).startswith(rb"\x1b[2J/")
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("arguments", "content", "message"),
    [
        ("tag", "Some text.\n\n" + TREEBANK, "--input-format conllu"),
        ("tag --input-format vertical", "a b\nc d\ne f\n", "--input-format tokens"),
        ("train - -o m", "a/DT/0.9871\n", "--confidence"),
    ],
)
def test_input_in_another_format_is_not_misread(cli, arguments, content, message):
    assert message in cli(*arguments.split(), stdin=content, check=False).stderr


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_an_interrupted_run_leaves_no_file(tmp_path, name):
    number = getattr(signal, name)
    command = [*HMM_POS, "tag", *TOKENS, "--confidence", "-j", "2", "-o", tmp_path / "out"]
    pipes = dict.fromkeys(["stdin", "stderr"], subprocess.PIPE)
    heed = partial(signal.signal, number, signal.SIG_DFL)  # a background job ignores Ctrl-C
    with subprocess.Popen(command, preexec_fn=heed, **pipes) as process:
        process.stdin.write(b"They can fish .\n" * 100_000)
        process.send_signal(number)
        assert process.communicate(timeout=120)[1] == b""
    assert process.returncode and not list(tmp_path.iterdir())


def test_lexicon(cli, tmp_path):
    (tmp_path / "lexicon.txt").write_text("can VBP\n")
    result = cli(
        "tag", "-m", "toy.hmm", *TOKENS, "--lexicon", "lexicon.txt", stdin="They can fish ."
    )
    assert result.stdout == "They/PRP can/VBP fish/NN ./.\n"


def test_every_training_option_is_a_flag(cli, tmp_path):
    flags = cli("train", "--help").stdout
    assert all(f"--{name.replace('_', '-')}" in flags for name in hmm_pos.Options().to_json())
    options = (
        "--preset tnt --beam none --no-end-transition --smoothing interpolation:weights=.1,.2,.7"
    )
    assert cli("train", "toy.txt", "-o", "m", *options.split()).stdout == ""
    smoothing = hmm_pos.Interpolation([0.1, 0.2, 0.7])
    expected = hmm_pos.train(
        TOY, preset="tnt", beam=None, end_transition=False, smoothing=smoothing
    )
    assert (tmp_path / "m").read_bytes() == expected.to_bytes()
    cli("train", "toy.txt", "-o", "m", "--held-out", "toy.txt")
    facts = json.loads(cli("info", "m", "--json").stdout)
    assert (facts["tokens"], facts["options"]["smoothing"]["held_out"]) == (55, "10 sentences")
    assert "witten-bell" in cli("info").stdout


def test_info_shows_what_training_chose(cli):
    shown = cli("info", "toy.hmm").stdout
    assert re.search(r"temperature +1\.36\b", shown)  # the documented limit for a small corpus
    assert "no rescorer" in shown
    assert "no rescorer" not in cli("info").stdout


def test_evaluate(cli, tmp_path, toy):
    (tmp_path / "gold.txt").write_text(TOY_TEXT + "a/[bold]$x^$ b/NN\n")
    report = json.loads(
        cli("evaluate", "gold.txt", "-m", "toy.hmm", "--json", "--plot", "p.png").stdout
    )
    assert (
        report["accuracy"]
        == hmm_pos.evaluate(toy, hmm_pos.read_corpus(tmp_path / "gold.txt")).accuracy
    )
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")
    text = cli("evaluate", "gold.txt", "--folds", 3, "--order", 2).stdout
    assert all(
        part in text for part in ("Unknown words", "confidence interval", "By fold", "[bold]$x^$")
    )


def test_compare(cli):
    results = json.loads(cli("compare", "toy.txt", "--test", "toy.txt", "--slow", "--json").stdout)
    assert len(results) == 8 and all(result["accuracy"] > 0.8 for result in results)
    assert "NLTK TnT" in cli("compare", "toy.txt").stdout


def printed(result):
    """A report ends its lines as the platform does."""
    return result.stdout.replace(os.linesep, "\n")


def test_explain(cli, tmp_path, english):
    result = cli("explain", "They can fish.", "-o", "t.svg")
    assert printed(result) == f"{english.explain(['They', 'can', 'fish', '.'])}\n"
    assert (tmp_path / "t.svg").read_text("utf-8").startswith("<svg")


def test_the_grid_and_the_tables(cli, tmp_path):
    cli("train", "toy.txt", "--strict", "-o", "m")
    tagger = hmm_pos.load(tmp_path / "m")
    shown = printed(cli("explain", "They can fish.", "--grid", "-m", "m"))
    assert shown == f"{tagger.explain(['They', 'can', 'fish', '.'], grid=True)}\n"
    shown = printed(cli("info", "m", "--transitions", "--words", "can fish"))
    assert shown == f"{tagger.transition_table()}\n\n{tagger.emission_table(['can', 'fish'])}\n"
    tables = json.loads(cli("info", "m", "--emissions", "--json").stdout)
    assert tables["emissions"]["VBP"]["like"] == pytest.approx(0.5)


def test_training_on_a_named_corpus(cli, nltk_data):
    assert "45 tags, from 94,084 tokens" in cli("train", "nltk:treebank", "-o", "m").stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("tag nothing.txt", "error: nothing.txt: "),
        ("tag -m toy.txt", "not an hmm_pos model"),
        ("tag --input-format pdf", "'vertical'"),
        ("tag --lang de", "-m de"),
        ("tag -m toy.hmm --lang zz --input-format text toy.txt", "no language 'zz'"),
        ("tag -m toy.hmm -o toy.hmm", "would destroy"),
        ("tag toy.txt --encoding rot13", "unknown encoding"),
        ("train toy.txt -o toy.txt", "would destroy"),
        ("train toy.txt -o no/m", f"no{os.sep}m: No such file"),
        ("train toy.txt -o m --smoothing kats", "'katz'"),
        ("train toy.txt -o m --smoothing interpolation:weights=a", "weights must"),
        ("train toy.hmm -o m", "this is a model"),
        ("train nltk:brown -o toy.txt", "not a model"),
        ("train nltk:nothing -o m", "no corpus 'nothing'"),
        ("explain a --forward --backward", "one grid"),
        ("evaluate toy.txt --order 2", "--folds"),
        ("evaluate toy.txt --plot p.txt", ".png"),
    ],
)
def test_an_error_is_one_line_with_the_fix(cli, arguments, message):
    result = cli(*arguments.split(), check=False)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert message in result.stderr


def test_blas_is_limited_to_one_thread_before_numpy_is_imported(monkeypatch):
    monkeypatch.delenv("OPENBLAS_NUM_THREADS", raising=False)
    program = """if True:
        import os, sys, hmm_pos.integrations.cli
        print(os.environ["OPENBLAS_NUM_THREADS"], "numpy" in sys.modules)"""
    assert python(program).split() == ["1", "False"]


def test_every_command_and_flag_has_a_sentence_of_help():
    for command in typer.main.get_command(app).commands.values():
        # An old Typer loses the help of arguments. scripts/reference.py checks those.
        flags = [item for item in command.params if item.param_type_name == "option"]
        assert all(item.help.endswith(".") for item in [command, *flags])
