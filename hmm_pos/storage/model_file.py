"""What a model file holds, and how each part is checked as it is read."""

import json
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from hmm_pos._util.arrays import Array, CountTable, unpack
from hmm_pos._util.tables import Tables
from hmm_pos._util.zstandard import zstd
from hmm_pos.corpus.counts import Counts
from hmm_pos.corpus.states import BOUNDARY, MAX_STATES, State
from hmm_pos.dictionary import tables as dictionary_layout
from hmm_pos.lemmatize import tables as lemma_layout
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.split import tables as split_layout
from hmm_pos.storage import container
from hmm_pos.storage.container import ModelFileError, damaged
from hmm_pos.tag import tables as table_layout

MORPHOLOGY = "features"  # the name in a file for the second HMM, which chooses morphology
# The versions of the sets of tables that only some uses need. Each stays packed until it is used.
LAZY_SETS = {
    MORPHOLOGY: table_layout.VERSION,
    "lemmas": lemma_layout.VERSION,
    "splitting": split_layout.VERSION,
}
# An array is compressed if that leaves less than this share of its size. The share is low for the
# tables that every start-up reads.
_COMPRESS_BELOW = {
    "tables": 0.45,
    "splitting": 0.45,
    "rescorer": 0.7,
    MORPHOLOGY: 0.9,
    "lemmas": 0.9,
}
_COUNT_TABLES = ("trigrams", "before", "after")
_DENSE_TABLES = 700 * 10**6  # bytes that a strict model with the most tags unpacks to
_FORMAT_2_SMALL = 150_000  # tagged tokens
_DAMAGE = (
    ValueError,
    TypeError,
    LookupError,
    AttributeError,
    ArithmeticError,
    RecursionError,
    zlib.error,
    zstd.ZstdError,
)


class Model(NamedTuple):
    """What a file holds. The counts and the lazy sets of tables stay packed until needed."""

    options: dict[str, Any]  # as `Options.to_json` gives them
    lexicon: dict[str, dict[str, str]]  # by word, its tags, each with a lemma or ""
    counts: Counts | Array
    states: list[State]
    groups: list[int]  # by state: the lattice's state for it; empty if the two are the same
    tables: Tables | None  # the main HMM's tables; None if the file's are of another version
    lazy_sets: dict[str, Tables | Array]  # the lazy sets, except those of another version
    about: dict[str, str]  # any of its language, source and licence
    rescorers: Mapping[str, Rescorer | Array] = {}  # by what they decide, such as "sentences"
    tags_are_xpos: bool = False  # whether most of the corpus had its tags in the XPOS column
    dictionary: Tables = {}  # noqa: RUF012 (never changed in place); empty if the model has none
    table_order: Mapping[str, Sequence[str]] = {}  # the "tags" and "words" of given tables


def encode(model: Model) -> bytes:
    return container.pack(*_contents(model), _COMPRESS_BELOW["tables"])


def fingerprint(model: Model) -> int:
    """A checksum of all that the model holds, which saving and loading do not change."""
    header, arrays = _contents(model)
    checksum = zlib.crc32(json.dumps(header, sort_keys=True).encode("ascii"))
    for array in arrays.values():
        checksum = zlib.crc32(np.ascontiguousarray(array).data, checksum)
    return checksum


def _contents(model: Model) -> tuple[dict[str, Any], dict[str, Array]]:
    assert model.tables is not None
    counts = _pack_counts(model.counts) if isinstance(model.counts, Counts) else model.counts
    header = {
        "options": model.options,
        "lexicon": model.lexicon,
        "about": model.about,
        "tags_are_xpos": model.tags_are_xpos,
        "tables_version": table_layout.VERSION,
        "extra_versions": LAZY_SETS,
        "states": model.states,
        "groups": model.groups,
        "rescorers": sorted(model.rescorers),
    }
    if model.table_order:
        header["table_order"] = model.table_order
    lazy_sets = {name: _pack_lazy(name, each) for name, each in sorted(model.lazy_sets.items())}
    for task, rescorer in sorted(model.rescorers.items()):
        tables = rescorer.to_tables() if isinstance(rescorer, Rescorer) else rescorer
        lazy_sets[f"{task}_rescorer"] = _pack_lazy("rescorer", tables)
    tables = dict(sorted((model.tables | model.dictionary).items()))
    return header, {"counts": counts} | lazy_sets | tables


def decode(content: bytes | Array, name: str) -> Model:
    with reported_as_damage(name):
        header, arrays = container.unpack(content, name, _DENSE_TABLES)
        # Containers inside are packed already. If one grew much here, it could grow as much again.
        inner = (x.size for x in arrays.values() if x.ravel()[:8].tobytes() == container.MAGIC)
        if sum(inner) > 3 * len(content) + 10**6:
            raise container.too_large(name)
        options = header["options"]
        lexicon = {word: _entry(tags) for word, tags in header["lexicon"].items()}
        about = header.get("about", {})  # format 1 has none
        _strings(list(about.values()))
        counts = arrays.pop("counts")
        tasks = _strings(header.get("rescorers", []))  # formats 1 and 2 have none
        rescorers = {task: arrays.pop(f"{task}_rescorer") for task in tasks}
        dictionary = {key: arrays.pop(key) for key in dictionary_layout.SCHEMA if key in arrays}
        dictionary_layout.check(dictionary)
        order = {kind: _strings(items) for kind, items in header.get("table_order", {}).items()}
        lasting = Model(options, lexicon, counts, [], [], None, {}, about, rescorers)
        lasting = lasting._replace(dictionary=dictionary, table_order=order)
        if header["tables_version"] != table_layout.VERSION:
            return lasting
        states = _states(header["states"])
        versions = header.get("extra_versions", {})
        packed: dict[str, Tables | Array] = {n: arrays.pop(n) for n in versions}
        lazy_sets = {n: packed[n] for n in LAZY_SETS if versions.get(n) == LAZY_SETS[n]}
        groups, are_xpos = header.get("groups", []), header.get("tags_are_xpos") is True
        if groups and (len(groups) != len(states) or groups[0] or min(groups[1:]) != 1):
            raise ValueError("the groups of states are wrong")
        table_layout.check(arrays, len(set(groups)) or len(states))
    return lasting._replace(
        states=states, groups=groups, tables=arrays, lazy_sets=lazy_sets, tags_are_xpos=are_xpos
    )


def _pack_lazy(name: str, tables: Tables | Array) -> Array:
    """A lazy set of tables as bytes. An empty set has none, so it is known without unpacking."""
    if not isinstance(tables, dict):
        return tables
    content = (
        container.pack({}, dict(sorted(tables.items())), _COMPRESS_BELOW[name]) if tables else b""
    )
    return np.frombuffer(content, "u1")


def unpack_lazy(model: Model, which: str, name: str) -> Tables:
    """One of the model's lazy sets of tables, checked. `name` is the file's, for messages."""
    content = model.lazy_sets[which]
    if isinstance(content, dict):
        return content
    with reported_as_damage(name):
        tables = container.unpack(content, name)[1] if len(content) else {}
        check_lazy(which, tables, len(model.states))
    return tables


def check_lazy(which: str, tables: Tables, n_states: int) -> None:
    """Raise ValueError unless a lazy set is safe to index. All but "splitting" may be empty."""
    if which == "splitting":
        split_layout.check(tables)
    elif which == "lemmas":
        lemma_layout.check(tables, n_states)
    elif tables:
        table_layout.check(tables, n_states)


def unpack_rescorer(model: Model, task: str, name: str) -> Rescorer | None:
    content = model.rescorers.get(task)
    if content is None or isinstance(content, Rescorer):
        return content
    with reported_as_damage(name):
        return Rescorer.from_tables(container.unpack(content, name)[1])


@contextmanager
def reported_as_damage(name: str) -> Iterator[None]:
    """Turns whatever goes wrong in reading a model's data into one error that names the file."""
    try:
        yield
    except ModelFileError:
        raise
    except _DAMAGE as error:
        raise damaged(name, error) from None


def _pack_counts(counts: Counts) -> Array:
    words = json.dumps(counts.words).encode("ascii")
    arrays: dict[str, Array] = {"words": np.frombuffer(words, "u1")}
    for name, table in zip(_COUNT_TABLES, counts.tables, strict=True):
        arrays[f"{name}_key_steps"] = np.diff(table.keys, prepend=0)
        arrays[f"{name}_counts"] = table.counts
    for name, tally in sorted(counts.tallies.items()):
        keys = sorted(tally)
        text = json.dumps(keys, separators=(",", ":"), ensure_ascii=False)
        arrays[f"{name}_keys"] = np.frombuffer(text.encode("utf-8", "surrogatepass"), "u1")
        arrays[f"{name}_counts"] = _wide(np.array([tally[key] for key in keys]))
    if counts.untagged:
        arrays["untagged"] = _pack_counts(counts.untagged)
    header = {"states": counts.states, "tallies": sorted(counts.tallies)}
    return np.frombuffer(container.pack(header, arrays, 1), "u1")


def unpack_counts(content: Counts | Array, name: str) -> Counts:
    if isinstance(content, Counts):
        return content
    with reported_as_damage(name):
        header, arrays = container.unpack(content, name)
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
            tables.append(CountTable(keys, _counted(counts)))
        for side in tables[1:]:
            word_ids, state_ids, _ = unpack(side.keys)
            if len(np.unique(word_ids)) != len(words) or state_ids.min() == 0:
                raise ValueError("the counts do not match the vocabulary")
        tallies = {}
        for tally in _strings(header.get("tallies", [])):  # format 1 has none
            tuples = map(_strings, json.loads(arrays[f"{tally}_keys"].tobytes()))
            values = _counted(arrays[f"{tally}_counts"]).tolist()
            tallies[tally] = Counter(dict(zip(tuples, values, strict=True)))
        untagged = unpack_counts(arrays["untagged"], name) if "untagged" in arrays else None
        # Format 2 trusted untagged text in full beside a small corpus, and otherwise not at all.
        is_small = tables[1].counts.sum() < _FORMAT_2_SMALL
        if untagged and "trusted" not in untagged.tallies and is_small:
            return Counts.assemble(words, states, tables, tallies).with_untagged(untagged, 1)
        return Counts.assemble(words, states, tables, tallies, untagged)


def _counted(counts: Array) -> Array:
    """Counts are whole, or fractions where a sentence had a weight."""
    counts = _wide(counts)
    if counts.dtype not in ("i8", "f8") or not 0 < counts.min() <= counts.max() < 2**62:
        raise ValueError("some counts are out of range")
    return counts


def _wide(counts: Array) -> Array:
    """NumPy 1.26 on Windows makes integers of 32 bits, and files saved there may have them."""
    return counts.astype("i8") if counts.dtype == "i4" else counts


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
