"""The quick start and the how-to pages run, and print what they show.

A `text` block holds the standard output of the `python` or `sh` block before it. To rewrite those
blocks from what the code prints now, set HMM_POS_UPDATE_MANUAL=1.
"""

import gzip
import os
import re
import sysconfig
from importlib.util import find_spec
from pathlib import Path

import pytest

from support.github import packed
from support.helpers import ROOT, missing, needs_posix, python

DOCS = ROOT / "docs"
EXAMPLE = re.compile(r"(?s)```(python|sh)\n(.*?)```(?:\n\n```text\n(.*?)```)?")
INSTALLS = re.compile(r"pip install|nltk\.downloader|spacy download")
SEPARATOR = "--- end of an example ---\n"


def as_python(language, code):
    if language == "python":
        return code
    if INSTALLS.search(code):
        return ""
    return f"__import__('subprocess').run(['sh', '-ec', {code!r}], check=True)\n"


def printed_by(examples, folder):
    """What each example prints, when all run in one process."""
    separator = f"print({SEPARATOR!r}, end='', flush=True)\n"
    program = "".join(as_python(*example.group(1, 2)) + separator for example in examples)
    path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    outputs = python(program, cwd=folder, PATH=path).split(SEPARATOR)[:-1]
    return [re.sub(r"(?m) +$", "", output).rstrip("\n") + "\n" * bool(output) for output in outputs]


def check(page, folder):
    text = page.read_text("utf-8")
    examples = list(EXAMPLE.finditer(text))
    printed = printed_by(examples, folder)
    if os.environ.get("HMM_POS_UPDATE_MANUAL"):
        for example, output in reversed(list(zip(examples, printed, strict=True))):
            if example[3] is not None:
                text = text[: example.start(3)] + output + text[example.end(3) :]
        page.write_text(text, "utf-8")
    assert printed == [example[3] or "" for example in EXAMPLE.finditer(text)]
    assert any(printed)


@needs_posix("sh")
def test_the_quick_start(tmp_path):
    check(DOCS / "index.md", tmp_path)


@needs_posix("sh")
def test_tagging_a_data_frame_or_a_corpus(tmp_path):
    check(DOCS / "how-to/data-frame-or-corpus.md", tmp_path)


def test_replacing_nltk(nltk_data, tmp_path):
    check(DOCS / "how-to/replace-nltk.md", tmp_path)


def test_replacing_spacy(tmp_path):
    if not find_spec("en_core_web_sm"):
        missing("en_core_web_sm is not installed (docs/development.md)")
    check(DOCS / "how-to/replace-spacy.md", tmp_path)


@needs_posix("sh")
def test_using_another_language(github, tmp_path):
    """French-Sequoia stands in for French's main treebank."""
    folder = os.environ.get("HMM_POS_UD25") or missing("HMM_POS_UD25 is not set")
    source = next(Path(folder).glob("fr_sequoia*train*"))
    with (gzip.open if source.suffix == ".gz" else open)(source, "rt", encoding="utf-8") as file:
        sentences = file.read().split("\n\n")[:1000]
    github.archives["french-gsd"] = packed("French-GSD", {"train": "\n\n".join([*sentences, ""])})
    check(DOCS / "how-to/another-language.md", tmp_path)


@needs_posix("sh")
def test_training(nltk_data, tmp_path):
    check(DOCS / "how-to/train.md", tmp_path)


def test_teaching_the_hmm(tmp_path):
    check(DOCS / "how-to/teach-the-hmm.md", tmp_path)
    picture, shown = tmp_path / "viterbi.svg", DOCS / "images/viterbi.svg"
    if os.environ.get("HMM_POS_UPDATE_MANUAL"):
        shown.write_bytes(picture.read_bytes())
    assert picture.read_text("utf-8") == shown.read_text("utf-8")


SETUP, *RECIPES = EXAMPLE.finditer((DOCS / "how-to/recipes.md").read_text("utf-8"))


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe[2].split()[1])
def test_a_recipe(recipe):
    for package in "keyphrase_vectorizers", "en_core_web_sm":  # the `dev` extra has neither
        if package in recipe[2]:
            pytest.importorskip(package)
    printed = python(SETUP[2] + recipe[2])  # in a new process, as a recipe may patch NLTK
    assert printed.splitlines()[-1] + "\n" == recipe[3]  # pytextrank prints as it loads


def test_no_page_is_left_out():
    tests = (ROOT / "tests/test_manual.py").read_text("utf-8")
    assert all(f"how-to/{page.name}" in tests for page in DOCS.glob("how-to/*.md"))
