"""What may be overwritten. An existing output is judged by what it holds, never by its name."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from hmm_pos._util.atomic import check_writable, descriptor_of
from hmm_pos.formats.core.base import WouldLoseError
from hmm_pos.formats.corpus import is_model

Objection = Callable[[str], str | None]  # says what a file is, if a command must not replace it


def same_file(first: object, second: object) -> bool:
    """Whether both are one regular file. "-" is standard input, and a number a descriptor."""
    try:
        a, b = (
            os.stat(sys.stdin.fileno() if x == "-" else x if isinstance(x, int) else str(x))
            for x in (first, second)
        )
    except (OSError, ValueError):
        return False
    return None not in (first, second) and stat.S_ISREG(a.st_mode) and os.path.samestat(a, b)


def is_standard_output(output: Path | None) -> bool:
    return output is None or str(output) == "-" or descriptor_of(output) == 1


def check_output(
    output: Path | None, inputs: Iterable[object], objection: Objection, force: bool
) -> None:
    """Refuse an output that is one of the inputs, or that the command could not have written."""
    descriptor = 1 if output is None or is_standard_output(output) else descriptor_of(output)
    if descriptor is not None:
        if any(same_file(descriptor, path) for path in inputs):
            raise ValueError("the output is redirected into an input; to replace a file, use -o")
        return
    assert output is not None
    check_writable(output)
    if force or not output.is_file() or not output.stat().st_size:
        return
    if any(same_file(output, path) for path in inputs):
        what = "would destroy that input"
    elif kind := objection(str(output)):
        what = f"would replace {kind}"
    else:
        return
    raise ValueError(f"writing to {output} {what}; choose another name, or add --force")


def unless_model(path: str) -> str | None:
    return None if is_model(path) else "a file that is not a model"


def unless_picture(path: str) -> str | None:
    with open(path, "rb") as file:
        start = file.read(1000)
    is_picture = re.match(rb"\x89PNG|%PDF|(<\?xml[^>]*>\s*)?(<!DOCTYPE svg|<svg)", start)
    return None if is_picture else "a file that is not a picture"


def holds_something(output: Path | None) -> bool:
    """Whether the output is a file that has any bytes to lose."""
    if output is None or is_standard_output(output) or descriptor_of(output) is not None:
        return False
    return output.is_file() and output.stat().st_size > 0


@contextmanager
def unchanged(path: Path) -> Iterator[Any]:
    """Stands in for an output file, and takes only the bytes that the file has already."""
    with open(path, "rb") as file:
        yield _Comparison(file)
        if file.read(1):
            raise WouldLoseError(_Comparison.PROBLEM)
    os.utime(path)  # as if it had been written, for `make`


class _Comparison(io.RawIOBase):
    PROBLEM = "replace what it holds with something else"

    def __init__(self, old: BinaryIO) -> None:
        self._old = old

    def write(self, content: Any) -> int:
        if self._old.read(len(content)) != content:
            raise WouldLoseError(self.PROBLEM)
        return len(content)
