"""The files that some paths stand for."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

_LITTER = ("Thumbs.db", "desktop.ini", "__MACOSX")


class Input(NamedTuple):
    path: str
    size: int = 0
    modified: int = 0  # in nanoseconds


def listed(paths: list[str], output: str | None) -> list[Input]:
    """The named files, and those in the named folders, in name order and without the output."""
    ours = {_identity(os.stat(output))} if output and os.path.exists(output) else set()
    inputs = []
    for path in paths:
        if not os.path.isdir(path):
            status = None if path == "-" else os.stat(path)
            inputs.append(
                Input(path, status.st_size, status.st_mtime_ns) if status else Input(path)
            )
        elif _identity(os.stat(path)) in ours:
            raise ValueError(f"{path} is both the input and the output; name another folder")
        elif found := list(_walk(path, ours)):
            inputs += found
        else:
            raise ValueError(f"{path} has no files to tag; check the path")
    return inputs


def _identity(status: os.stat_result) -> tuple[int, int]:
    return status.st_dev, status.st_ino


def _walk(folder: str, avoided: set[tuple[int, int]]) -> Iterator[Input]:
    """A folder's files, but for hidden ones. Links are followed, unless they lead in a circle."""
    avoided = avoided | {_identity(os.stat(folder))}
    for name in sorted(os.listdir(folder)):
        if name[0] == "." or name in _LITTER:
            continue
        path = os.path.join(folder, name)
        try:
            status = os.stat(path)
            if _identity(status) in avoided:
                continue
            if stat.S_ISDIR(status.st_mode):
                yield from _walk(path, avoided)
            elif stat.S_ISREG(status.st_mode):
                yield Input(path, status.st_size, status.st_mtime_ns)
        except OSError:  # opening it, in its turn, will give the error
            yield Input(path)
