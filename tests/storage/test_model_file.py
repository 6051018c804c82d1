"""Saving, loading, and refusing to load."""

import os
import pickle
import random
import struct
from pathlib import Path

import numpy as np
import pytest

import hmm_pos
from hmm_pos import ModelFileError, Tagger
from hmm_pos.data import BUNDLED
from hmm_pos.storage import container
from hmm_pos.tag import tables

from support.helpers import ROOT, TOY

WORDS = ["They", "can", "zorblat", "the", "Fish", "."]


def repacked(content, change):
    """A file with a right checksum and changed contents."""
    header, arrays = container.unpack(content, "")
    arrays = {name: array.copy() for name, array in arrays.items()}
    change(header, arrays)
    return container.pack(header, arrays, 0.5)


def test_loading_needs_no_training(toy, tmp_path, monkeypatch):
    toy.save(tmp_path / "m")
    monkeypatch.delattr("hmm_pos.pipeline.train.build.with_missing_tables")
    loaded = hmm_pos.load(tmp_path / "m")
    assert loaded.analyze(WORDS) == toy.analyze(WORDS)
    assert loaded.to_bytes() == toy.to_bytes()
    assert loaded.counts == hmm_pos.Counts(TOY)


def test_tables_of_another_version_are_rebuilt_from_the_counts(toy):
    def age(header, arrays):
        header["tables_version"] = 0
        del arrays["row_values"]

    assert Tagger.from_bytes(repacked(toy.to_bytes(), age)).to_bytes() == toy.to_bytes()


def test_a_file_of_format_1_opens_whole():
    """Never regenerate this file: it stands for the models that users have saved."""
    tagger = hmm_pos.load(ROOT / "tests/data/format-1.hmm")
    assert tagger.counts == hmm_pos.Counts([*TOY, [("Héllo", "UH", "INTJ", "Style=Coll")]])
    assert (tagger.options.smoothing, tagger.options.beam) == (hmm_pos.Katz(k=4), 5)
    assert tagger.lexicon == {"quillet": ("NN", "VB")}
    # If this fails, an estimator has changed: raise tables.VERSION, and rebuild the bundled model.
    assert tagger.log_score(WORDS) == pytest.approx(tagger.update([]).log_score(WORDS), abs=1e-2)


def test_the_bundled_model_is_small_and_current():
    content = Path(BUNDLED).read_bytes()
    assert len(content) <= 18_000_000
    assert container.unpack(content, "")[0]["tables_version"] == tables.VERSION
    assert "CC BY-SA" in Path(BUNDLED).with_name("LICENSE.md").read_text("utf-8")


def test_a_failed_save_leaves_the_old_file(toy, tmp_path, monkeypatch):
    path = tmp_path / "m"
    path.write_bytes(b"old")
    path.chmod(0o600)
    mode = path.stat().st_mode  # Windows keeps only whether a file is read-only

    def full_disk(_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(os, "fsync", full_disk)
        toy.save(path)
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("m", b"old")]
    toy.save(path)
    assert path.stat().st_mode == mode


def test_wrong_files_are_refused_with_the_reason(toy, tmp_path):
    good = toy.to_bytes()
    for content, reason in [
        (pickle.dumps(toy), "pickle"),
        (b"", "not an hmm_pos model"),
        (b"the/DT cat/NN", "not an hmm_pos model"),
        (good[:12], "cut short"),
        (good[: len(good) // 2], "cut short"),
        (good[:8] + struct.pack("<I", 99) + good[12:], "version 99.*upgrade"),
        (good[:-9] + b"\xff" + good[-8:], "checksum"),
    ]:
        (tmp_path / "m").write_bytes(content)
        with pytest.raises(ModelFileError, match=reason):
            hmm_pos.load(tmp_path / "m")


@pytest.mark.parametrize("name", tables.SCHEMA)
def test_damaged_arrays_are_refused_or_harmless(toy, name):
    generator, good, refused = random.Random(name), toy.to_bytes(), 0

    def damage(_, arrays):
        array = arrays[name]
        if attempt == 0:
            arrays[name] = array.astype("u1")
        elif attempt == 1 or array.size == 0:
            arrays[name] = np.concatenate([array, np.ones((1, *array.shape[1:]), array.dtype)])
        else:
            raw = array.reshape(-1).view("u1")
            raw[generator.randrange(len(raw))] = generator.choice([0, 1, 2, 9, 127, 128, 255])

    for attempt in range(25):  # noqa: B007
        try:
            tagger = Tagger.from_bytes(repacked(good, damage))
        except ModelFileError:
            refused += 1
        else:
            assert len(tagger.analyze(WORDS, {0: "NN"})) == len(tagger.tag(WORDS)) == len(WORDS)
    assert refused


@pytest.mark.parametrize("key", ["options", "lexicon", "states"])
@pytest.mark.parametrize("value", [None, 3, "x", [[1]], {"order": "x"}, {"a": ["NOPE"]}])
def test_a_damaged_header_is_refused(toy, key, value):
    with pytest.raises(ModelFileError, match="damaged"):
        Tagger.from_bytes(repacked(toy.to_bytes(), lambda header, _: header.update({key: value})))


def test_damaged_counts_are_refused(toy):
    def outer(_, arrays):
        inner = repacked(
            arrays["counts"].tobytes(), lambda _, a: a["after_key_steps"].fill(1 << 40)
        )
        arrays["counts"] = np.frombuffer(inner, "u1")

    with pytest.raises(ModelFileError, match="out of range"):
        Tagger.from_bytes(repacked(toy.to_bytes(), outer)).update(TOY)


@pytest.mark.parametrize("dtype", ["u1", "i2", "u4", "i8", "u8", "f4", "f8"])
@pytest.mark.parametrize("squeeze", [0, 1])
def test_arrays_come_back_exactly_however_they_are_stored(dtype, squeeze):
    generator = np.random.default_rng(0)
    values = {f"{n}": generator.integers(0, n, (3000, 2)) for n in (1, 200, 300, 70_000, 1 << 62)}
    values |= {"few": values["200"] * 977, "signed": values["200"] - 9, "none": np.zeros((0, 3))}
    arrays = {name: array.astype(dtype) for name, array in values.items()}
    if dtype[0] == "f":
        arrays["thirds"] = arrays["200"] / 3
    for name, array in container.unpack(container.pack({}, arrays, squeeze), "")[1].items():
        assert array.dtype == dtype and np.array_equal(array, arrays[name])


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_file_that_would_unpack_to_far_more_is_refused(toy, is_nested):
    def change(_, arrays):
        if is_nested:
            inner = container.pack({}, {"a": np.zeros(10**7, "u1")}, 0)
            arrays["counts"] = np.frombuffer(inner, "u1")
        else:
            arrays["a"] = np.zeros(10**8, "u8")

    with pytest.raises(ModelFileError, match="over 50 times its size"):
        Tagger.from_bytes(repacked(toy.to_bytes(), change))
