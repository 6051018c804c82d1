"""Imports run one way, in Python and in Cython, and only the integrations import a framework."""

import re

import pytest

from support.helpers import ROOT

# Each may import from those before it. Those that share a line import nothing of each other.
LAYERS = """
    _util data
    _native
    text
    corpus
    catalogue dictionary
    rescore
    split lemmatize
    smoothing unknown
    options
    tag
    storage
    pipeline
    annotation explain
    phrases
    formats
    dictionaries engine
    tagger
    teaching
    training streaming
    evaluation language_corpus
    corpora treebank_models
    loading
    drop_in language_model textbook
    review
    integrations
"""
RANKS = {name: i for i, line in enumerate(LAYERS.splitlines()) for name in line.split()}
FRAMEWORKS = {"nltk", "spacy", "typer"}
SOURCES = sorted(
    path
    for folder in ("hmm_pos", "integrations")
    for path in (ROOT / folder).rglob("*.p[yx]*")
    if path.suffix in (".py", ".pyx", ".pxd")
)


def imported(source):
    """The dotted names that some code imports when it runs."""
    source = re.sub(r"(?m)^if TYPE_CHECKING:\n(?:(?: .*)?\n)*", "", source)
    for module, names in re.findall(r"(?m)^ *from ([\w.]+) c?import (\([^)]*|.*)", source):
        yield from (f"{module}.{name}" for name in re.findall(r"\w+", names.partition("#")[0]))
    yield from re.findall(r"(?m)^ *c?import ([\w.]+)", source)


def violations(layer, source):
    for name in imported(source):
        package, other, *_ = *name.split("."), ""
        upwards = package == "hmm_pos" and other not in (layer, "__version__")
        upwards = upwards and RANKS.get(other, 99) >= RANKS[layer]
        if layer != "integrations" and (upwards or package in FRAMEWORKS):
            yield name


def test_no_module_imports_from_a_later_layer():
    found = {}
    for path in SOURCES:
        layer = path.relative_to(ROOT).as_posix().removeprefix("hmm_pos/").split("/")[0]
        if layer != "__init__.py":
            found[path] = list(violations(layer.removesuffix(".py"), path.read_text("utf-8")))
    assert len(found) > 100 and {path: names for path, names in found.items() if names} == {}


@pytest.mark.parametrize(
    "line",
    [
        "from hmm_pos.tag.lattice cimport (\n    Column,\n)",
        "    from hmm_pos import lemmatize",
        "import hmm_pos.integrations.cli",
        "from spacy.tokens import Doc",
    ],
)
def test_the_check_sees_every_kind_of_import(line):
    assert list(violations("split", line))


def test_no_test_imports_another():
    sources = (path.read_text("utf-8") for path in (ROOT / "tests").rglob("*.py"))
    assert not [name for source in sources for name in imported(source) if name.startswith("test")]
