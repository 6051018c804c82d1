"""Writing a file so that a failure leaves the old one whole."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


def descriptor_of(path: str | os.PathLike[str]) -> int | None:
    """The number of the open file that a path such as /dev/stdout stands for."""
    path = os.path.abspath(path)
    for _ in range(8):
        if match := re.fullmatch(r"/(?:dev|proc/self)/fd/(\d+)", path):
            return int(match[1])
        if not os.path.islink(path):
            break
        path = os.path.normpath(os.path.join(os.path.dirname(path), os.readlink(path)))
    return None


def check_writable(path: str | os.PathLike[str]) -> None:
    """Refuse a write-protected file, which moving a new file into place would overwrite."""
    if os.path.isfile(path) and not (os.access(path, os.W_OK) and os.stat(path).st_mode & 0o222):
        problem = "the file is write-protected; choose another name, or make it writable"
        raise PermissionError(errno.EACCES, problem, os.fspath(path))


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Write beside `path`, and move the result into place only if the block completes."""
    if (descriptor := descriptor_of(path)) is not None:  # opening it anew would empty it
        with open(descriptor, "wb", closefd=False) as file:
            yield file
        return
    check_writable(path)
    if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must stay what it is
        with open(path, "wb") as file:
            yield file
        return
    with staged(path, os.path.realpath(path)) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def staged(path: str | os.PathLike[str], target: str, label: str = "") -> Iterator[BinaryIO]:
    """A hidden file that becomes `target` if the block completes, with any old one's permissions.

    Errors name `path`. The hidden file's name has `label`, so that a leftover can be recognised.
    """
    name = f".hmm-pos-{label}{os.urandom(6).hex()}.tmp"
    temporary = os.path.join(os.path.dirname(target), name)
    try:
        with open(temporary, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(temporary, stat.S_IMODE(os.stat(target).st_mode))
            yield file
        os.replace(temporary, target)
    except BaseException as error:
        with suppress(OSError):
            os.unlink(temporary)
        if isinstance(error, OSError) and error.filename in (temporary, target):
            error.filename = os.fspath(path)
        raise
