"""Models by the name of a language or treebank, fetched from a loopback server."""

import errno
import gzip
import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import hmm_pos
from hmm_pos.catalogue.languages import is_non_commercial, language_named
from hmm_pos.corpus.states import MAX_STATES
from hmm_pos.data import rows_of
from hmm_pos.integrations.nltk import HMMTagger

from support.github import FRENCH, packed
from support.helpers import HMM_POS, ROOT, python, run

N_REQUESTS = 6  # French has three treebanks, and each request is redirected
RAINS = [[("Il", "PRON"), ("pleut", "VERB"), (".", "PUNCT")]]


def model_file(tmp_path):
    (path,) = tmp_path.glob("cache/models-*/*")
    return path


def test_the_list():
    listed = hmm_pos.languages()
    assert len(listed) == 96 and sum(is_non_commercial(own.licence) for own in listed) == 25
    assert ("de", "German", "German-GSD", 263_777, "CC BY-SA 4.0") in listed
    for code, name, *_, others in rows_of("languages.tsv"):  # no name stands for two languages
        assert {language_named(own).code for own in (code, name, *others.split(","))} == {code}
        assert len(others.split(",")[0]) == 3


def test_every_name_gives_one_model_that_is_fetched_and_trained_once(french, tmp_path, caplog):
    assert hmm_pos.load("fr").tag_text("Il pleut.") == RAINS
    assert all(said in caplog.text for said in ("French-GSD", "CC BY-SA 4.0", french.host))
    assert "commercial" not in caplog.text and "secret" not in caplog.text
    caplog.clear()
    for name in "FR", "French", "french", "fra", "français", "fr_CA", "fr@2.17":
        assert hmm_pos.load(name).to_bytes() == model_file(tmp_path).read_bytes()
    assert HMMTagger.load("fr").tag(["Il", "pleut", "."]) == RAINS[0]
    assert hmm_pos.load("fr", rescore=False).about["source"] == "UD French-GSD 2.17"
    assert len(french.requests) == N_REQUESTS and not caplog.text


def test_a_real_treebank_from_the_shell_and_then_without_the_server(github, ud, tmp_path):
    source = Path(ud("hu_szeged", "train")[0].file)
    text = (gzip.decompress if source.suffix == ".gz" else bytes)(source.read_bytes()).decode()
    github.archives["hungarian-szeged"] = packed("Hungarian-Szeged", {"train": text})
    first = run(*HMM_POS, "tag", "-m", "hu", stdin="A kutya ugat.")
    assert first.stdout.split() == ["A/DET", "kutya/NOUN", "ugat/VERB", "./PUNCT"]
    assert "CC BY-NC-SA 3.0, which forbids commercial use" in first.stderr
    github.archives.clear()
    second = run(*HMM_POS, "tag", "-m", "Hungarian", stdin="A kutya ugat.", HMM_POS_OFFLINE="1")
    assert (second.stdout, second.stderr) == (first.stdout, "")
    assert hmm_pos.evaluate(hmm_pos.load("hu"), ud("hu_szeged", "dev")).upos_accuracy > 0.94
    assert hmm_pos.load("hu").about["dictionary"].startswith("simplemma")


def test_another_release_and_a_treebank_without_a_training_split(french, caplog):
    french.archives["french-gsd@2.18"] = packed("French-GSD", {"train": FRENCH}, release="2.18")
    french.archives["french-pud"] = packed("French-PUD", {"test": FRENCH}, "CC BY-NC 4.0")
    assert hmm_pos.load("fr@2.18").about["source"] == "UD French-GSD 2.18"
    assert hmm_pos.load("ud:French-PUD").tag_text("Il pleut.") == RAINS
    assert "forbids commercial use" in caplog.text and "every split" in caplog.text
    for name, message in ("fr@2.99", "in release 2.99"), ("fr@../x", "not a release"):
        with pytest.raises(hmm_pos.FormatError, match=message):
            hmm_pos.load(name)


def test_a_file_wins_over_a_name_but_a_folder_does_not(french, tmp_path, monkeypatch, toy):
    monkeypatch.chdir(tmp_path)
    assert hmm_pos.load("en") is hmm_pos.load("English") is hmm_pos.load()
    toy.save("en")
    os.mkdir("fr")
    assert hmm_pos.load("en").tags == toy.tags and not french.requests
    assert hmm_pos.load("fr").tag_text("Il pleut.") == RAINS


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("Frensh", "for French, write fr"),
        ("fr-news", "for French, write fr"),
        ("klingon", "hmm-pos languages"),
        ("fr.hmm", "No such file"),
        ("./fr", "No such file"),
        (Path("fr"), "No such file"),
    ],
)
def test_what_names_no_language_fetches_nothing(french, name, message):
    with pytest.raises(FileNotFoundError, match=message):
        hmm_pos.load(name)
    assert not french.requests


@pytest.mark.parametrize("damage", ["cut", "empty", "flipped", "older"])
def test_a_damaged_or_outdated_model_is_trained_again_offline(
    french, tmp_path, monkeypatch, damage
):
    whole, path = hmm_pos.load("fr").to_bytes(), model_file(tmp_path)
    monkeypatch.setenv("HMM_POS_OFFLINE", "1")
    older = (ROOT / "tests/data/format-2.hmm").read_bytes()
    flipped = whole[:-50] + bytes([whole[-50] ^ 1]) + whole[-49:]
    path.write_bytes({"cut": whole[:999], "empty": b"", "flipped": flipped, "older": older}[damage])
    assert hmm_pos.load("fr").to_bytes() == whole == path.read_bytes()


def test_offline(french, monkeypatch):
    monkeypatch.setenv("HMM_POS_OFFLINE", "1")
    with pytest.raises(ConnectionError, match=r"HMM_POS_OFFLINE.*hmm-pos download fr`"):
        hmm_pos.load("fr")
    assert not french.requests


def test_a_cache_that_cannot_be_written_to(french, monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EROFS, "Read-only file system")

    hmm_pos.load("fr")
    monkeypatch.setattr(Path, "mkdir", refuse)
    assert hmm_pos.load("fr").tag_text("Il pleut.") == RAINS
    with pytest.raises(OSError, match=r"Read-only file system.*set HMM_POS_CACHE"):
        hmm_pos.load("de")


# Training notes that it has begun, and then waits for as long as the file "hold" exists.
SLOW = """
import os, time, hmm_pos, hmm_pos.training as training
train = training.train
def slow(sentences, **options):
    open(f"began-{os.getpid()}", "w").close()
    while os.path.exists("hold"):
        time.sleep(0.02)
    return train(sentences, **options)
training.train = slow
print(len(hmm_pos.load("fr").tags))
"""


def started(folder):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", SLOW], cwd=folder, **pipes)


def held_in_training(folder):
    (folder / "hold").touch()
    process = started(folder)
    while not any(folder.glob("began-*")):
        assert process.poll() is None
        time.sleep(0.02)
    return process


def test_two_processes_train_once(french, tmp_path):
    first, second = held_in_training(tmp_path), started(tmp_path)
    said = second.stderr.readline()
    (tmp_path / "hold").unlink()
    assert [process.communicate()[0].strip() for process in (first, second)] == ["6", "6"]
    assert "Waiting" in said and len(french.requests) == N_REQUESTS
    assert len(list(tmp_path.glob("began-*"))) == 1


def test_a_killed_run_leaves_nothing_half_made(french, tmp_path):
    process = held_in_training(tmp_path)
    process.kill()
    process.communicate()
    assert not list(tmp_path.glob("cache/models-*/*"))
    assert hmm_pos.load("fr").tag_text("Il pleut.") == RAINS
    assert sum("French-GSD" in path for path in french.requests) == 1
    assert all(path.suffix == ".lock" for path in tmp_path.glob("cache/.work/*"))


@pytest.mark.parametrize("varied", ["xpos", "feats"])
def test_too_many_states_lose_xpos_and_then_rare_features(github, monkeypatch, varied):
    def row(i):
        xpos, feats = (f"N{i}", "Case=Nom") if varied == "xpos" else ("N", f"Case=C{i}")
        return f"1\tw{i % 9}\tw\tNOUN\t{xpos}\t{feats}\t_\t_\t_\t_\n\n"

    text = "".join(map(row, [*range(MAX_STATES + 1), *[7] * 50]))
    github.archives["toy-big"] = packed("Toy-Big", {"train": text})
    counts = hmm_pos.Counts(hmm_pos.read_corpus("ud:Toy-Big", split="train"), sample=False)
    assert {state.tag for state in counts.states[1:]} == {"NOUN"}
    assert ("NOUN", "NOUN", "Case=Nom" if varied == "xpos" else "Case=C7") in counts.states
    if varied == "xpos":
        assert hmm_pos.load("ud:Toy-Big").analyze(["w1"])[0].morph == "Case=Nom"


def test_the_commands(french, cli, tmp_path):
    def states():
        return {own["code"]: own["model"] for own in json.loads(cli("languages --json").stdout)}

    assert (states()["fr"], states()["en"]) == ("", "bundled")
    assert cli("download fr").stdout.strip() == str(model_file(tmp_path))
    assert (states()["fr"], states()["de"]) == ("cached", "")
    assert cli("languages").stdout.count("*") == 25 + 1
    assert json.loads(cli("info fr --json").stdout)["licence"] == "CC BY-SA 4.0"
    assert "VERB" in cli("explain pleut -m fr").stdout
    for command in "tag", "explain Regen":
        with pytest.raises(ValueError, match="-m de"):
            cli(f"{command} --lang de")


def test_a_terminal_shows_the_steps_of_training(french, monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    hmm_pos.load("fr")
    assert "Estimating the model" in capsys.readouterr().err


def test_a_cached_model_is_opened_without_the_code_for_training_or_the_network(french):
    hmm_pos.load("fr")
    modules = python("import hmm_pos, sys; hmm_pos.load('fr'); print(*sys.modules)").split()
    assert not {"hmm_pos.training", "filelock", "rich", "ssl", "urllib.request"} & set(modules)


@pytest.mark.parametrize(
    ("name", "hint"), [("xx", "hmm-pos languages"), ("UD_Irish-IDT", "write ud:Irish-IDT")]
)
def test_download_checks_every_name_first(french, name, hint):
    result = subprocess.run([*HMM_POS, "download", "fr", name], capture_output=True, text=True)
    assert result.returncode == 1 and hint in result.stderr and not french.requests
