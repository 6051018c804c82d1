import os
from functools import cache
from pathlib import Path

import pytest

import hmm_pos

from support.github import FRENCH, packed, serving
from support.helpers import TOY, missing

os.environ["HMM_POS_OFFLINE"] = "1"  # only a test that has the `github` fixture may download


@pytest.fixture
def github(tmp_path, monkeypatch):
    """A loopback server in GitHub's place, and an empty cache. Add treebanks to its `archives`."""
    for name in list(os.environ):
        if name.lower().endswith(("_proxy", "_ca_bundle", "hmm_pos_offline")):
            monkeypatch.delenv(name)
    with serving({}) as server:
        monkeypatch.setenv("HMM_POS_UD_URL", f"http://me:secret%21@{server.host}/")
        monkeypatch.setenv("HMM_POS_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture
def french(github):
    """The server, with a tiny treebank in the place of the one that "fr" stands for."""
    github.archives["french-gsd"] = packed("French-GSD", {"train": FRENCH})
    return github


@pytest.fixture(scope="session")
def english():
    return hmm_pos.load()


@pytest.fixture(scope="session")
def toy():
    return hmm_pos.train(TOY)


@pytest.fixture(scope="session")
def nltk_data():
    import nltk.data

    for name in (
        "corpora/treebank",
        "corpora/brown",
        "corpora/masc_tagged",
        "taggers/universal_tagset",
    ):
        try:
            nltk.data.find(f"{name}.zip")
        except LookupError:
            missing(f"NLTK's {name} was not found; point NLTK_DATA at it (docs/development.md)")


@pytest.fixture(scope="session")
def treebank(nltk_data):
    """Training and development sentences."""
    import nltk.corpus

    from hmm_pos.integrations.nltk import tagged_sentences

    files = sorted(nltk.corpus.treebank.fileids())
    training = [file for i, file in enumerate(files) if i % 6 not in (2, 5)]
    return [list(tagged_sentences("treebank", fileids=part)) for part in (training, files[2::6])]


@pytest.fixture(scope="session")
def ud():
    """Gives the sentences of, say, `ud("en_ewt", "dev", "xpos")`."""
    folder = os.environ.get("HMM_POS_UD")
    if not folder:
        missing("HMM_POS_UD is not set to a folder of UD treebanks (docs/development.md)")

    @cache
    def read(treebank, split, column="all"):
        paths = sorted(Path(folder).glob(f"{treebank}-ud-{split}.conllu*"))
        if not paths:
            missing(f"HMM_POS_UD has no {treebank}-ud-{split}.conllu")
        return list(hmm_pos.read_corpus(paths[0], column=column))

    return read


@pytest.fixture
def cli(tmp_path, monkeypatch, toy):
    """Runs a command in this process, in a folder that has toy.hmm and these files."""
    from typer.testing import CliRunner

    from hmm_pos.integrations.cli.main import app

    monkeypatch.chdir(tmp_path)
    toy.save("toy.hmm")

    def cli(command, files=(), stdin=None):
        for name in files:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(files[name], encoding="utf-8", newline="")
        return CliRunner().invoke(app, command.split(), stdin, catch_exceptions=False)

    return cli
