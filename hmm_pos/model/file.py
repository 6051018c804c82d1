"""The model file: JSON and plain arrays. docs/model-file.md gives the layout."""

import json
import math
import struct
import zlib
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, Table, unpack
from hmm_pos.model import tables as table_layout
from hmm_pos.model.counts import Counts
from hmm_pos.model.extras import EXTRAS
from hmm_pos.model.states import BOUNDARY, MAX_STATES, State
from hmm_pos.model.tables import Tables

FORMAT_VERSION = 2
MAGIC = b"HMM-POS\n"
_PREAMBLE = struct.Struct(
    "<8sIIQQ"
)  # magic, format version, CRC-32 of the rest, its size, header's
_DTYPES = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")
_COUNT_TABLES = ("trigrams", "before", "after")
DAMAGE = (
    ValueError,
    TypeError,
    KeyError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    zlib.error,
)


class ModelFileError(ValueError):
    """A file that is not a model, or is damaged, or is too new."""


class Model(NamedTuple):
    """What a file holds. The counts and extras stay packed until something needs them."""

    options: dict[str, Any]  # as `Options.to_json` gives them
    lexicon: dict[str, dict[str, str]]  # by word, its tags, each with a lemma or ""
    counts: Counts | bytes
    states: list[State]
    groups: list[int]  # by state: the lattice's state for it; empty if the two are the same
    tables: Tables | None  # None if the file's are of another version
    extras: dict[str, Tables | bytes]  # without those of another version
    about: dict[str, str]  # any of its language, source and licence


def encode(model: Model) -> bytes:
    assert model.tables is not None
    counts = _pack_counts(model.counts) if isinstance(model.counts, Counts) else model.counts
    header = {
        "options": model.options,
        "lexicon": model.lexicon,
        "about": model.about,
        "tables_version": table_layout.VERSION,
        "extra_versions": {name: extra.version for name, extra in EXTRAS.items()},
        "states": model.states,
        "groups": model.groups,
    }
    packed = {"counts": counts} | {
        name: _pack_extra(extra) for name, extra in sorted(model.extras.items())
    }
    arrays = {name: np.frombuffer(content, "u1") for name, content in packed.items()}
    return _pack(header, arrays | dict(sorted(model.tables.items())))


def decode(content: bytes, name: str) -> Model:
    try:
        header, arrays = _unpack(content, name)
        options = header["options"]
        lexicon = {word: _entry(tags) for word, tags in header["lexicon"].items()}
        about = header.get("about", {})  # format 1 has none
        _strings(list(about.values()))
        counts = arrays.pop("counts").tobytes()
        if header["tables_version"] != table_layout.VERSION:
            return Model(options, lexicon, counts, [], [], None, {}, about)
        states = _states(header["states"])
        versions = header.get("extra_versions", {})
        extras: dict[str, Tables | bytes] = {n: arrays.pop(n).tobytes() for n in versions}
        extras = {n: extras[n] for n, extra in EXTRAS.items() if versions.get(n) == extra.version}
        groups = header.get("groups", [])
        if groups and (len(groups) != len(states) or groups[0] or min(groups[1:]) != 1):
            raise ValueError("the groups of states are wrong")
        table_layout.check(arrays, len(set(groups)) or len(states))
    except ModelFileError:
        raise
    except DAMAGE as error:
        raise damaged(name, error) from None
    return Model(options, lexicon, counts, states, groups, arrays, extras, about)


def _pack_extra(extra: Tables | bytes) -> bytes:
    """One that the model has no need of takes no bytes, so that asking costs nothing."""
    if isinstance(extra, bytes):
        return extra
    return _pack({}, dict(sorted(extra.items()))) if extra else b""


def unpack_extra(model: Model, extra: str, name: str) -> Tables:
    """One of the model's extra sets of tables, checked."""
    content = model.extras[extra]
    if isinstance(content, dict):
        return content
    try:
        tables = _unpack(content, name)[1] if content else {}
        EXTRAS[extra].check(tables, len(model.states))
    except ModelFileError:
        raise
    except DAMAGE as error:
        raise damaged(name, error) from None
    return tables


def damaged(name: str, reason: object) -> ModelFileError:
    return ModelFileError(f"{name} is damaged ({reason}); restore it from a copy, or train again")


def _pack(header: dict[str, Any], arrays: dict[str, Array]) -> bytes:
    blobs, listing = [], []
    for name, array in arrays.items():
        blob = array.astype(array.dtype.newbyteorder("<")).tobytes()
        squeezed = zlib.compress(blob, 4)
        # Inflating costs load time, so it has to pay.
        deflated = len(squeezed) < 0.45 * len(blob)
        blob = squeezed if deflated else blob
        blobs.append(_padded(blob))
        listing.append([name, array.dtype.str[1:], array.shape, len(blob), deflated])
    text = _padded(json.dumps(header | {"arrays": listing}, allow_nan=False).encode("ascii"))
    body = b"".join([text, *blobs])
    return _PREAMBLE.pack(MAGIC, FORMAT_VERSION, zlib.crc32(body), len(body), len(text)) + body


def _padded(blob: bytes) -> bytes:
    """Starting each array at a multiple of 8 lets it be used where it lies."""
    return blob + b" " * (-len(blob) % 8)


def _unpack(content: bytes, name: str) -> tuple[dict[str, Any], dict[str, Array]]:
    if not content.startswith(MAGIC):
        kind = (
            "a pickle, which is never loaded" if content[:1] == b"\x80" else "not an hmm_pos model"
        )
        raise ModelFileError(
            f"{name} is {kind}; pass a file written by Tagger.save or `hmm-pos train`"
        )
    if len(content) < _PREAMBLE.size:
        raise damaged(name, "it is cut short")
    _, version, checksum, size, position = _PREAMBLE.unpack_from(content)
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{name} has format version {version}, which is newer than this hmm_pos reads "
            f"({FORMAT_VERSION}); upgrade hmm_pos"
        )
    body = memoryview(content)[_PREAMBLE.size :]
    if len(body) < size:
        raise damaged(name, f"it is cut short: {len(body):,} of {size:,} bytes")
    if version < 1 or len(body) > size or zlib.crc32(body) != checksum:
        raise damaged(name, "its checksum is wrong")
    header = json.loads(bytes(body[:position]))
    arrays = {}
    for array_name, dtype, shape, length, deflated in header["arrays"]:
        if dtype not in _DTYPES or min(length, *shape) < 0:
            raise ValueError(f"{array_name!r} has an impossible type or size")
        blob: bytes | memoryview = body[position : position + length]
        position += length + -length % 8
        if deflated:
            blob = zlib.decompressobj().decompress(blob, math.prod(shape) * int(dtype[1]) + 1)
        arrays[array_name] = np.frombuffer(blob, "<" + dtype).reshape(shape)
        arrays[array_name] = np.require(arrays[array_name], dtype, "A")
    return header, arrays


def _pack_counts(counts: Counts) -> bytes:
    words = json.dumps(counts.words).encode("ascii")
    arrays: dict[str, Array] = {"words": np.frombuffer(words, "u1")}
    for name, table in zip(_COUNT_TABLES, counts.tables, strict=True):
        arrays[f"{name}_key_steps"] = np.diff(table.keys, prepend=0)
        arrays[f"{name}_counts"] = table.counts
    for name, tally in sorted(counts.tallies.items()):
        keys = sorted(tally)
        text = json.dumps(keys, separators=(",", ":"), ensure_ascii=False)
        arrays[f"{name}_keys"] = np.frombuffer(text.encode("utf-8", "surrogatepass"), "u1")
        arrays[f"{name}_counts"] = np.array([tally[key] for key in keys])
    if counts.untagged:
        arrays["untagged"] = np.frombuffer(_pack_counts(counts.untagged), "u1")
    return _pack({"states": counts.states, "tallies": sorted(counts.tallies)}, arrays)


def unpack_counts(content: Counts | bytes, name: str) -> Counts:
    if isinstance(content, Counts):
        return content
    try:
        header, arrays = _unpack(content, name)
        words, states = _strings(json.loads(arrays["words"].tobytes())), _states(header["states"])
        tables = []
        for table in _COUNT_TABLES:
            steps, counts = arrays[f"{table}_key_steps"], arrays[f"{table}_counts"]
            if not (steps.dtype == "i8" and steps.shape == counts.shape == (len(steps),)):
                raise ValueError(f"the {table} counts have the wrong type or shape")
            keys = np.cumsum(steps)
            limits = (
                [2 * len(states)] * 3 if table == "trigrams" else [len(words), *[len(states)] * 2]
            )
            if keys.min() < 0 or (np.max(unpack(keys), axis=1) >= limits).any():
                raise ValueError(f"the {table} counts are out of range")
            tables.append(Table(keys, _counted(counts)))
        for side in tables[1:]:
            word_ids, state_ids, _ = unpack(side.keys)
            if len(np.unique(word_ids)) != len(words) or state_ids.min() == 0:
                raise ValueError("the counts do not match the vocabulary")
        tallies = {}
        for tally in _strings(header.get("tallies", [])):  # format 1 has none
            tuples = map(_strings, json.loads(arrays[f"{tally}_keys"].tobytes()))
            values = _counted(arrays[f"{tally}_counts"]).tolist()
            tallies[tally] = Counter(dict(zip(tuples, values, strict=True)))
        untagged = (
            unpack_counts(arrays["untagged"].tobytes(), name) if "untagged" in arrays else None
        )
        return Counts.assemble(words, states, tables, tallies, untagged)
    except ModelFileError:
        raise
    except DAMAGE as error:
        raise damaged(name, error) from None


def _counted(counts: Array) -> Array:
    """Counts are whole, or fractions where a sentence had a weight."""
    if counts.dtype not in ("i8", "f8") or not 0 < counts.min() <= counts.max() < 2**62:
        raise ValueError("some counts are out of range")
    return counts


def _strings(values: object) -> tuple[str, ...]:
    if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
        raise ValueError("a list of strings holds something else")
    return tuple(values)


def _entry(tags: Any) -> dict[str, str]:
    if isinstance(tags, list):  # format 1 has no lemmas
        return dict.fromkeys(_strings(tags), "")
    return dict(zip(tags, _strings(list(tags.values())), strict=True))


def _states(values: list[object]) -> list[State]:
    states = [State(*_strings(value)) for value in values]
    if states[:1] != [BOUNDARY] or len(states) > MAX_STATES + 1:
        raise ValueError("the list of states is wrong")
    return states
