"""`ud:` sources, from a loopback server with archives laid out as GitHub's are."""

import json
import re
import shutil
import socket
import ssl
import sys
import time
from base64 import b64encode
from email.utils import formatdate
from types import SimpleNamespace

import pytest
import spacy

import hmm_pos
from hmm_pos.catalogue.treebanks import RELEASE

from support.github import ROW, Handler, packed, serving
from support.helpers import run

ABOUT = {"language": "Old Toy", "source": f"UD Old_Toy-ABC {RELEASE}", "licence": "CC BY-SA 4.0"}


def archive(name, words, licence="CC BY-SA 4.0"):
    """`words` has the one word of each split's file."""
    return packed(name, {split: ROW.format(word) for split, word in words.items()}, licence)


WHOLE = archive("Old_Toy-ABC", {"train-a": "eins", "train-b": "zwei", "dev": "d", "test": "drei"})
ARCHIVES = {
    "old_toy-abc": WHOLE,
    "toy-pud": archive("Toy-PUD", {"test": "vier"}, "CC BY-NC 3.0"),
    "toy-hidden": archive("Toy-Hidden", {"train": "_", "test": "_"}),
    "toy-cut": WHOLE,
    "toy-flipped": archive("Toy-Flipped", {"train": "eins"}).replace(b"eins", b"eIns"),
    "toy-other": WHOLE,
    "toy-empty": packed("Toy-Empty", {"train": "", "test": ROW.format("drei")}),
    "toy-locked": re.sub(
        rb"(?s)(PK\x01\x02.{4}).", b"\\1\x01", archive("Toy-Locked", {"train": "a"})
    ),
    "toy-bomb": packed("Toy-Bomb", {"train": ROW.format("a") + "\n" * 2 * 10**7}, deflated=True),
    "toy-old": packed("Toy-Old", {"train": ROW.format("alt")}, release="2.5"),
    "german-gsd": archive("German-GSD", {"test": "drei"}),
    "toy-abc": archive("Toy-Renamed", {"train": "alt"}),
    "toy-portal": b"<html>Please log in</html>",
}


@pytest.fixture(autouse=True)
def server(github):
    github.archives |= ARCHIVES
    return github


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(
        "hmm_pos.catalogue.download.time", SimpleNamespace(sleep=waits.append, time=time.time)
    )
    return waits


def words(source, split):
    return [token[0] for tokens in hmm_pos.read_corpus(source, split=split) for token in tokens]


def test_a_treebank_is_fetched_once_and_its_splits_kept_apart(server, caplog):
    assert words("ud:old_toy-abc", "train") == ["eins", "zwei"]
    assert "CC BY-SA 4.0" in caplog.text
    assert words("ud:UD_Old_Toy-ABC", "test") == ["drei"]
    with pytest.raises(hmm_pos.FormatError, match=r"ud:Old_Toy-ABC: .*'test', 'all'"):
        words("ud:Old_Toy-ABC", None)
    assert server.requests[0] == f"/UD_old_toy-abc/archive/refs/tags/r{RELEASE}.zip"
    assert len(server.requests) == 2


def test_a_model_keeps_the_licence_of_each_treebank():
    sentences = list(hmm_pos.read_corpus("ud:old_toy-abc", split="train"))
    tagger = hmm_pos.Tagger.from_bytes(hmm_pos.train(sentences).to_bytes())
    assert tagger.about == tagger.update(sentences).about == ABOUT
    more = tagger.update(hmm_pos.read_corpus("ud:Toy-PUD", split="test"))
    assert more.about["licence"] == "CC BY-SA 4.0; CC BY-NC 3.0"
    assert hmm_pos.train(sentences, about={"language": "x"}).about == ABOUT | {"language": "x"}


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("German", "not a language and a treebank"),
        ("../Toy-PUD", "not a language and a treebank"),
        ("Toy-Typo", f"no such treebank in release {RELEASE}"),
        ("Toy-Busy", "error 503"),
        ("Toy-Cut", "incomplete or damaged"),
        ("Toy-Flipped", "incomplete or damaged"),
        ("Toy-Portal", "incomplete or damaged"),
        ("Toy-Other", "holds another treebank"),
        ("Toy-Old", "holds another release"),
        ("German-GSD", "lacks the training split"),
        ("Toy-Empty", "file without words"),
        ("Toy-Locked", "is encrypted"),
        ("Toy-Bomb", "over 100 times its size"),
        ("Toy-Hidden", "without its words"),
        ("Toy-PUD", "no train split; choose 'test'"),
    ],
)
def test_errors(tmp_path, name, message):
    with pytest.raises((hmm_pos.FormatError, ConnectionError), match=message) as error:
        words(f"ud:{name}", "train")
    assert f"ud:{name}" in str(error.value) and "secret" not in str(error.value)
    kept = [path.name for path in tmp_path.glob("cache/ud-*/*")]
    assert kept == ([name.lower()] if name in ("Toy-Hidden", "Toy-PUD") else [])


def test_a_treebank_that_was_renamed_is_known_by_its_files():
    assert words("ud:Toy-ABC", "train") == ["alt"]


def test_a_busy_server_is_tried_again_when_it_says(monkeypatch, waits):
    errors = [(429, "7"), (502, None), (503, formatdate(time.time() + 30, usegmt=True))]
    usual = Handler.do_GET

    def answer(self):
        if not errors:
            return usual(self)
        code, wait = errors.pop(0)
        self.send_response(code)
        self.send_header("Retry-After", wait) if wait else None
        return self.end_headers()

    monkeypatch.setattr(Handler, "do_GET", answer)
    assert words("ud:Toy-PUD", "test") == ["vier"]
    assert waits == [7, 2, pytest.approx(25, abs=5)]
    errors[:] = [(429, "86400")]
    with pytest.raises(ConnectionError, match="429"):
        words("ud:Old_Toy-ABC", "test")
    assert len(waits) == 3


@pytest.mark.parametrize("password", ["se/cret", "se?cr#et", "se@cr/et", "se//cret"])
def test_a_password_may_have_any_character_and_is_never_shown(
    server, monkeypatch, caplog, password
):
    monkeypatch.setenv("HMM_POS_UD_URL", f"http://me:{password}@{server.host}/")
    with pytest.raises(hmm_pos.FormatError, match=f"Typo: http://{server.host} has no such"):
        words("ud:Toy-Typo", "test")
    assert f"from http://{server.host}\n" in caplog.text
    assert server.logins[0] == "Basic " + b64encode(f"me:{password}".encode()).decode()


def test_offline(monkeypatch):
    words("ud:Toy-PUD", "test")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HMM_POS_UD_URL", f"http://127.0.0.1:{closed.getsockname()[1]}")
        assert words("ud:Toy-PUD", "test") == ["vier"]
        with pytest.raises(ConnectionError, match="cannot be reached; check the connection"):
            words("ud:Old_Toy-ABC", "test")


def test_a_mirror_s_password_goes_to_that_mirror_alone(server):
    login = "Basic " + b64encode(b"me:secret!").decode()
    words("ud:Toy-PUD", "test")
    assert server.logins == [login, login]
    with serving(ARCHIVES) as other:
        server.other = f"http://{other.host}"
        words("ud:Old_Toy-ABC", "test")
    assert other.logins == [None]


@pytest.mark.parametrize("variable", ["http_proxy", "all_proxy"])
def test_a_proxy_is_taken_from_the_environment(server, monkeypatch, variable):
    monkeypatch.delenv("no_proxy")
    with serving(ARCHIVES) as proxy:
        monkeypatch.setenv(variable, f"http://{proxy.host}")
        assert words("ud:Toy-PUD", "test") == ["vier"]
    assert proxy.requests[0].startswith(f"http://{server.host}/UD_") and not server.requests


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
@pytest.mark.parametrize("variable", ["REQUESTS_CA_BUNDLE", "SSL_CERT_FILE"])
def test_https_needs_a_trusted_certificate(tmp_path, monkeypatch, variable):
    command = "openssl req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test"
    run(*command.split(), "-addext", "subjectAltName=IP:127.0.0.1", cwd=tmp_path)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "cert", tmp_path / "key")
    with serving(ARCHIVES, context) as secure:
        monkeypatch.setenv("HMM_POS_UD_URL", f"https://{secure.host}")
        with pytest.raises(ConnectionError, match="cannot be reached"):
            words("ud:Toy-PUD", "test")
        monkeypatch.setenv(variable, str(tmp_path / "cert"))
        assert words("ud:Toy-PUD", "test") == ["vier"]


def test_a_terminal_shows_progress(monkeypatch, capsys):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    words("ud:Old_Toy-ABC", "test")
    assert "kB" in capsys.readouterr().err


def test_the_commands(tmp_path):
    def shell(*arguments, check=True):
        main = "from hmm_pos.integrations.cli.main import main; main()"
        return run(sys.executable, "-c", main, *arguments, cwd=tmp_path, check=check)

    said = shell("train", "ud:Old_Toy-ABC", "-o", "m").stderr
    assert (
        "B/s" not in said and "the train split of ud:Old_Toy-ABC" in said and "CC BY-SA 4.0" in said
    )
    tagger = hmm_pos.load(tmp_path / "m")
    assert (sorted(tagger.counts.words), tagger.about) == (["eins", "zwei"], ABOUT)
    assert (
        json.loads(shell("evaluate", "ud:Old_Toy-ABC", "-m", "m", "--json").stdout)["tokens"] == 1
    )
    failed = shell("train", "ud:Toy-PUD", "-o", "other", check=False)
    assert "error: ud:Toy-PUD: " in failed.stderr and not (tmp_path / "other").exists()


def test_spacy():
    nlp = spacy.blank("xx")
    component = nlp.add_pipe("hmm_tagger", config={"corpus": "ud:Old_Toy-ABC"})
    assert component.tagger.about == ABOUT
    reader = spacy.registry.readers.get("hmm_pos.Corpus.v1")("ud:Old_Toy-ABC", "dev")
    nlp.initialize(lambda: reader(nlp))
    assert (list(component.tagger.counts.words), component.tagger.about) == (["d"], ABOUT)


def cached(tmp_path):
    words("ud:Old_Toy-ABC", "train")
    return tmp_path / "cache" / f"ud-{RELEASE}" / "old_toy-abc"


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])


DAMAGE = {
    "cut": lambda folder: cut(folder / "xx_abc-ud-train-b.conllu", 20),
    "emptied file": lambda folder: cut(folder / "xx_abc-ud-train-b.conllu", 0),
    "emptied folder": lambda folder: [path.unlink() for path in folder.iterdir()],
    "no note": lambda folder: (folder / ".hmm_pos.json").unlink(),
    "cut note": lambda folder: cut(folder / ".hmm_pos.json", 9),
    "cut sizes": lambda folder: (folder / ".hmm_pos.sizes.json").write_bytes(b"{"),
    "lost file": lambda folder: (folder / "xx_abc-ud-train-b.conllu").unlink(),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_copy_is_fetched_again(tmp_path, server, damage):
    DAMAGE[damage](cached(tmp_path))
    tagger = hmm_pos.train(hmm_pos.read_corpus("ud:Old_Toy-ABC", split="train"))
    assert (tagger.counts.words, tagger.about) == (("eins", "zwei"), ABOUT)
    assert len(server.requests) == 4  # two downloads, each redirected


def test_fetching_again_keeps_what_a_user_added(tmp_path):
    folder = cached(tmp_path)
    DAMAGE["lost file"](folder)
    path = folder / "xx_abc-ud-test.conllu"
    path.write_bytes(path.read_bytes().replace(b"drei", b"restored"))
    (folder / "notes").write_bytes(b"mine")
    assert words("ud:Old_Toy-ABC", "test") == ["restored"] and (folder / "notes").exists()
