"""The real command, on a small real encoder. These tests need the `teacher` extra."""

import os
import shutil
from pathlib import Path

import pytest

import hmm_pos

from support.helpers import HMM_POS, run

torch = pytest.importorskip("torch", reason="the `teacher` extra is not installed")
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    from hmm_pos.integrations.transformers.encoder import encoder_folder

    monkeypatch.delenv("HMM_POS_OFFLINE")
    monkeypatch.setenv("HMM_POS_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return encoder_folder(ENCODER)


def test_the_command(folder, ud):
    sentences = [own for own in ud("en_ewt", "train", "upos")[:2500] if 5 < len(own) < 20]
    tagged, text = sentences[:150], [[word for word, _ in own] for own in sentences[150:]]
    rows = ("".join(f"{word}\t{tag}\n" for word, tag in own) for own in tagged)
    Path("tagged.tsv").write_text("\n".join(rows), "utf-8")
    Path("text.txt").write_text("\n\n".join(map(" ".join, text)), "utf-8")
    command = *HMM_POS, "train", "tagged.tsv", "--untagged", "text.txt", "--teacher", ENCODER
    said = run(*command, "-o", "taught.hmm").stderr
    assert all(part in said for part in ("will take", "are kept in", "the taught model"))
    taught, gold = hmm_pos.load("taught.hmm"), ud("en_ewt", "dev", "upos")
    assert ENCODER in taught.about["teacher"] and "model-labelled" in taught.about["teacher"]
    gain = (
        hmm_pos.evaluate(taught, gold).accuracy
        - hmm_pos.evaluate(hmm_pos.train(tagged), gold).accuracy
    )
    assert gain > 0.02

    again = run(*command, "-o", "again.hmm", HMM_POS_OFFLINE="1").stderr
    assert "fine-tuned already" in again
    assert Path("again.hmm").read_bytes() == Path("taught.hmm").read_bytes()


def test_a_killed_run_goes_on_to_the_same_teacher(folder, monkeypatch, caplog):
    from hmm_pos.integrations.transformers import fine_tune, fine_tuning

    tagged = [[("Dogs", "N"), ("bark", "V")], [("Cats", "N"), ("nap", "V"), ("here", "A")]]
    whole = fine_tune(tagged, folder)
    weights = (whole.folder / "teacher.safetensors").read_bytes()
    shutil.rmtree(whole.folder)
    save = fine_tuning.FineTuning.save
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):

        def save_and_stop(self, path):
            save(self, path)
            raise KeyboardInterrupt

        patch.setattr(fine_tuning, "_CHECKPOINT_SECONDS", 0)
        patch.setattr(fine_tuning.FineTuning, "save", save_and_stop)
        fine_tune(tagged, folder)
    teacher = fine_tune(tagged, folder)
    assert "goes on" in caplog.text
    assert (teacher.folder / "teacher.safetensors").read_bytes() == weights
    assert os.name != "posix" or teacher.folder.stat().st_mode & 0o077 == 0

    long = ["Dogs", "bark", "", "\u200b", "x-" * 2000] * 200
    found = teacher([long, [], ["Cats", "nap"]])
    assert [[token[0] for token in own] for own in found] == [long, [], ["Cats", "nap"]]
    monkeypatch.setattr(teacher, "_network", None)  # so the tags can come only from the cache
    assert teacher([long]) == found[:1]


def test_every_word_of_a_long_sentence_is_in_one_window(folder):
    from hmm_pos.integrations.transformers.encoder import open_encoder

    pieces = open_encoder(folder)[1]
    words = [str(i * 7919) for i in range(1500)]
    windows = list(pieces.windows([["a"], words]))
    places = [own.start + i for own in windows for i in range(len(own.edges))]
    assert places == list(range(1501)) and max(len(own.pieces) for own in windows) <= 512
    read = [own.pieces[first : last + 1] for own in windows for first, last in own.edges]
    assert read[1:] == [own.pieces[1:-1] for word in words for own in pieces.windows([[word]])]


def test_only_safetensors_are_loaded_and_offline_means_offline(folder, monkeypatch):
    from hmm_pos.integrations.transformers import fine_tune

    Path("pickled").mkdir()
    Path("pickled/pytorch_model.bin").touch()
    with pytest.raises(ValueError, match=r"no \.safetensors"):
        fine_tune([[("a", "X")]], "pickled")
    monkeypatch.setenv("HMM_POS_OFFLINE", "1")
    with pytest.raises(ValueError, match="HMM_POS_OFFLINE"):
        fine_tune([[("a", "X")]], "nobody/never-fetched")
