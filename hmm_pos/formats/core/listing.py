"""The files that a folder stands for, in every command."""

import os
import stat
from collections import deque
from collections.abc import Collection
from typing import NamedTuple

_LITTER = ("thumbs.db", "desktop.ini", "__macosx")


class File(NamedTuple):
    path: str
    size: int = 0
    identity: tuple[int, int] | None = None  # equal for all names of a file; None if it is no file

    @classmethod
    def of(cls, path: str, status: os.stat_result) -> "File":
        is_file = stat.S_ISREG(status.st_mode)
        return cls(path, status.st_size, (status.st_dev, status.st_ino) if is_file else None)


def files_in(folder: str, avoided: Collection[str] = ()) -> list[File]:
    """The files in and below a folder, in name order, without hidden ones and the `avoided`.

    A link is followed, unless it leads upwards or to something that is listed already.
    """
    seen = set(map(os.path.realpath, avoided))
    files: list[File] = []
    links = deque([folder])  # these wait, so that a file is listed by its own name if it has one

    def visit(path: str, real: str) -> None:
        if real in seen:
            return
        seen.add(real)
        try:
            status = os.stat(path)
            if stat.S_ISREG(status.st_mode):
                files.append(File.of(path, status))
            entries = os.scandir(path) if stat.S_ISDIR(status.st_mode) else ()
            for entry in sorted(entries, key=lambda entry: entry.name):
                if entry.name[0] == "." or entry.name.lower() in _LITTER:
                    continue
                if entry.is_symlink():
                    links.append(entry.path)
                else:
                    visit(entry.path, os.path.join(real, entry.name))
        except OSError:  # opening it, in its turn, will give the error
            files.append(File(path))

    visit(links.pop(), root := os.path.realpath(folder))
    while links:
        real = os.path.realpath(link := links.popleft())
        below = root, os.path.realpath(os.path.dirname(link))
        if not any(path.startswith(os.path.join(real, "")) for path in below):
            visit(link, real)
    return sorted(files, key=lambda file: file.path.split(os.sep))
