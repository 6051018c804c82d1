"""Invented corpora, and ways to run things as a user would."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
SMOOTHING = [
    "mle",
    "add-lambda",
    "good-turing",
    "katz",
    "interpolation",
    "witten-bell",
    "kneser-ney",
]
UNKNOWN = ["good-turing", "good-turing-suffix", "weischedel", "suffix", "log-linear"]
HMM_POS = [sys.executable, "-c", "from hmm_pos.integrations.cli.main import main; main()"]


def tagged(text):
    return [[tuple(t.rsplit("/", 1)) for t in line.split()] for line in text.strip().splitlines()]


TOY_TEXT = """\
The/DT cat/NN was/VBD on/IN the/DT table/NN ./.
The/DT dog/NN was/VBD on/IN the/DT porch/NN ./.
A/DT bird/NN sat/VBD on/IN the/DT fence/NN ./.
The/DT kettle/NN sat/VBD on/IN a/DT stove/NN ./.
They/PRP can/MD fish/VB ./.
They/PRP can/MD swim/VB ./.
They/PRP can/VBP fish/NN ./.
They/PRP like/VBP fish/NN ./.
They/PRP like/VBP the/DT can/NN ./.
They/PRP swim/VBP on/IN the/DT lake/NN ./.
"""
TOY = tagged(TOY_TEXT)


def random_corpus(generator, n_tags=3, n_words=5, n_sentences=12, layered=False):
    """Words have mixed case, and layered corpora have two states for each tag."""
    words = [f"{generator.choice('wW')}{'abcdefghijklmnop'[i]}" for i in range(n_words)]

    def token():
        pair = generator.choice(words), f"T{generator.randrange(n_tags)}"
        return (*pair, generator.choice(["NOUN", "VERB"]), "") if layered else pair

    return [[token() for _ in range(generator.randint(1, 5))] for _ in range(n_sentences)]


def tags_of(tokens):
    return [token[1] for token in tokens]


def words_of(sentences):
    return [[token[0] for token in sentence] for sentence in sentences]


def missing(reason):
    """Skip for want of data, except in CI, which must have it."""
    if os.environ.get("CI"):
        pytest.fail(reason)
    pytest.skip(reason)


def needs_posix(what):
    """Marks a test that cannot run on Windows."""
    return pytest.mark.skipif(os.name != "posix", reason=f"Windows has no {what}")


def run(*command, stdin=b"", cwd=None, check=True, **environment):
    result = subprocess.run(
        list(map(str, command)),
        input=stdin.encode() if isinstance(stdin, str) else stdin,
        capture_output=True,
        cwd=cwd,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        timeout=300,
    )
    result.stdout, result.stderr = result.stdout.decode(), result.stderr.decode()
    assert not check or result.returncode == 0, result.stdout + result.stderr
    return result


def python(program, *arguments, **settings):
    """What the program prints, with the same line endings on every platform."""
    printed = run(sys.executable, "-c", program, *arguments, **settings).stdout
    return printed.replace(os.linesep, "\n")
