"""The destination of some output: standard output, a new file, or a file that must not change."""

import io
import os
import re
import stat
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any, BinaryIO

from hmm_pos._util.atomic import check_writable, descriptor_of, replacing
from hmm_pos._util.escaping import printable
from hmm_pos.formats.core import compression
from hmm_pos.formats.core.base import WouldLoseError

Write = Callable[[bytes], object]
_SURROGATE = re.compile(b"\xed[\xa0-\xbf]")


def same_file(first: object, second: object) -> bool:
    """Whether both name one regular file. "-" is standard input, and a number is a descriptor."""
    try:
        a, b = (
            os.stat(sys.stdin.fileno() if x == "-" else x if isinstance(x, int) else str(x))
            for x in (first, second)
        )
    except (OSError, ValueError):
        return False
    return None not in (first, second) and stat.S_ISREG(a.st_mode) and os.path.samestat(a, b)


def is_standard_output(path: Path | None) -> bool:
    return path is None or str(path) == "-" or descriptor_of(path) == 1


def is_in_place(path: Path | None, inputs: list[str]) -> bool:
    """Whether the output is the one input file."""
    is_one_file = len(inputs) == 1 and inputs != ["-"]
    return is_one_file and not is_standard_output(path) and same_file(path, inputs[0])


def check_not_an_input(output: Path | None, inputs: Iterable[object], force: bool) -> None:
    """Refuse an output that is write-protected, or that would destroy one of the inputs."""
    descriptor = 1 if output is None or is_standard_output(output) else descriptor_of(output)
    if descriptor is not None:
        if any(same_file(descriptor, path) for path in inputs):
            raise ValueError("the output is redirected into an input; to replace a file, use -o")
        return
    assert output is not None
    check_writable(output)
    if not force and has_content(output) and any(same_file(output, path) for path in inputs):
        raise ValueError(
            f"writing to {output} would destroy that input; choose another name, or add --force"
        )


def open_output(path: Path | None) -> AbstractContextManager[BinaryIO]:
    """Standard output for None and "-". A file is replaced only once the new one is complete."""
    if path is None or str(path) == "-":
        return nullcontext(sys.stdout.buffer)
    return replacing(path)


@contextmanager
def writing(path: Path | None, may_replace: bool, is_text: bool) -> Iterator[Write]:
    """Gives a function that writes. Unless `may_replace`, a file accepts only what it has."""
    must_stay = path is not None and not may_replace and has_content(path)
    with _unchanged(path) if path and must_stay else open_output(path) as file:
        if file.isatty() and not is_text:
            raise ValueError("Parquet is not for a terminal; name a file with -o")
        with writing_to(file, str(path), is_text, file.isatty()) as write:
            yield write


@contextmanager
def writing_to(file: Any, name: str, is_text: bool, is_terminal: bool = False) -> Iterator[Write]:
    """Gives a function that writes and flushes, and compresses if the file's name says so."""
    ending = compression.ending(name)
    with compression.writing(file, ending) if ending else nullcontext(file) as stream:

        def write(content: bytes) -> None:
            # JSON input can hold a lone surrogate, which is not valid UTF-8 and so is escaped.
            if is_terminal or (is_text and b"\xed" in content and _SURROGATE.search(content)):
                text = content.decode("utf-8", "surrogatepass")
                text = printable(text, keep="\t\n") if is_terminal else text
                content = text.encode(errors="backslashreplace")
            stream.write(content)
            file.flush()

        yield write


def has_content(path: Path) -> bool:
    if is_standard_output(path) or descriptor_of(path) is not None:
        return False
    return path.is_file() and path.stat().st_size > 0


@contextmanager
def _unchanged(path: Path) -> Iterator[Any]:
    """A stand-in for an output file, which accepts only the bytes that the file has already."""
    with open(path, "rb") as file:
        yield _Comparison(file)
        if file.read(1):
            raise WouldLoseError(_Comparison.PROBLEM)
    os.utime(path)  # so that `make` sees the file as newly written


class _Comparison(io.RawIOBase):
    PROBLEM = "replace what it holds with something else"

    def __init__(self, old: BinaryIO) -> None:
        self._old = old

    def write(self, content: Any) -> int:
        if self._old.read(len(content)) != content:
            raise WouldLoseError(self.PROBLEM)
        return len(content)
