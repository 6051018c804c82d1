"""The record in an output folder, which says what each output was made from.

It is a hidden folder with a journal for each share of the work, so machines never write to one
file. A line is added before its output gets its name. An entry counts only while the output has its
digest, so a kill at any moment leaves the record true.
"""

import json
import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from hmm_pos._util.atomic import replacing
from hmm_pos.formats.core.listing import File

FOLDER = ".hmm-pos"
BadRecords = tuple[tuple[int | None, str], ...]  # for each: its line, and its problem


class Entry(NamedTuple):
    """What an output was made from. All but its name and its bad records are digests."""

    output: str  # its name below the folder, with / as the separator
    written: str
    place: str = ""  # of the way from the folder to the input
    content: str = ""  # of the input
    settings: str = ""  # of the model and the flags
    n_bad_records: int = 0
    bad_records: BadRecords = ()  # the first few

    def line(self) -> bytes:
        return json.dumps(self).encode("ascii") + b"\n"


def digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()[:32]


def file_digest(path: str) -> str:
    """The digest of a file's bytes, or "" if it cannot be read."""
    found = sha256()
    with suppress(OSError), open(path, "rb", buffering=0) as file:
        while block := file.read(1 << 16):
            found.update(block)
        return found.hexdigest()[:32]
    return ""


def entries_of(folder: str) -> dict[str, list[Entry]]:
    """By output: its entries in all the journals."""
    entries = defaultdict(list)
    for journal in sorted(Path(folder, FOLDER).glob("*.jsonl")):
        for entry in _read(journal):
            entries[entry.output].append(entry)
    return entries


def _read(journal: Path) -> Iterator[Entry]:
    for line in journal.read_bytes().splitlines():
        with suppress(ValueError, TypeError):  # a kill may have cut a line short
            yield Entry(*json.loads(line))


@contextmanager
def appending(folder: str, name: str) -> Iterator[Callable[[Entry], object]]:
    """Gives the function that adds to a journal. In the end, each output's last entry stays."""
    journal = Path(folder, FOLDER, f"{name}.jsonl")
    journal.parent.mkdir(exist_ok=True)
    with open(journal, "ab", buffering=0) as file:
        has_entries = file.tell() > 0
        file.write(b"\n" * has_entries)
        yield lambda entry: file.write(entry.line())
    if has_entries:
        last = {entry.output: entry for entry in _read(journal)}
        with replacing(journal) as new:
            new.writelines(entry.line() for entry in last.values())


@contextmanager
def claiming(folder: str, share: tuple[int, int]) -> Iterator[str]:
    """Hold one share of a folder's work against other runs. Gives the name of its journal."""
    from filelock import FileLock, Timeout

    name, record = "{}-of-{}".format(*share), Path(folder, FOLDER)
    record.mkdir(parents=True, exist_ok=True)
    lock = FileLock(record / f"{name}.lock")
    try:
        lock.acquire(timeout=1)
        for other in record.glob("*.lock"):
            if not other.stem.endswith(f"-of-{share[1]}"):  # a share of another division overlaps
                with FileLock(other).acquire(timeout=1):
                    pass
        yield name
    except Timeout:
        raise ValueError(f"another run is writing to {folder}; let it finish first") from None
    finally:
        lock.release()


def without_outputs(files: list[File], folder: str) -> list[File]:
    """The files of a folder, but for those that a record in or below it shows to be our outputs."""
    parents = {Path(name) for name in {os.path.dirname(file.path) for file in files}}
    above = {path for parent in parents for path in (parent, *parent.parents)}
    ours = {
        os.path.normpath(path / name): {entry.written for entry in entries}
        for path in above - set(Path(folder).parents)
        for name, entries in entries_of(str(path)).items()
    }
    return [
        file
        for file in files
        if not (known := ours.get(os.path.normpath(file.path)))
        or file_digest(file.path) not in known
    ]
