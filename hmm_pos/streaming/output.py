"""The destination of some output: standard output, a new file, or a file that must not change."""

import codecs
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
from hmm_pos.formats.core.base import Reader, Target, WouldLoseError
from hmm_pos.formats.core.source import LINE_END, Source
from hmm_pos.formats.corpus import is_model

Write = Callable[[bytes], object]
_BLANK = " \t\r\n\ufeff"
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


def check_output(
    output: Path | None, inputs: Iterable[object], force: bool, kind: str = ""
) -> None:
    """Refuse an output that is write-protected, or that would destroy one of the inputs.

    An output of the `kind` "model" or "picture" replaces only its like, and a "sheet" nothing.
    """
    descriptor = 1 if output is None or is_standard_output(output) else descriptor_of(output)
    if descriptor is not None:
        if any(same_file(descriptor, path) for path in inputs):
            raise ValueError("the output is redirected into an input; to replace a file, use -o")
        return
    assert output is not None
    check_writable(output)
    if force or not _has_content(output):
        return
    fix = "choose another name, or add --force"
    if any(same_file(output, path) for path in inputs):
        raise ValueError(f"writing to {output} would destroy that input; {fix}")
    if kind == "sheet" or (kind and not {"model": is_model, "picture": _is_picture}[kind](output)):
        what = "may hold your corrections" if kind == "sheet" else f"is not a {kind}"
        raise ValueError(f"writing to {output} would replace a file that {what}; {fix}")


def _is_picture(path: Path) -> bool:
    with open(path, "rb") as file:
        start = file.read(1000)
    return bool(re.match(rb"\x89PNG|%PDF|(<\?xml[^>]*>\s*)?(<!DOCTYPE svg|<svg)", start))


def open_output(path: Path | None) -> AbstractContextManager[BinaryIO]:
    """Standard output for None and "-". A file is replaced only once the new one is complete."""
    if path is None or str(path) == "-":
        return nullcontext(sys.stdout.buffer)
    return replacing(path)


@contextmanager
def opened(path: Path | None, first: Reader, target: Target, is_copy: bool) -> Iterator[Write]:
    """Gives the function that writes. Unless `target.force`, an existing file loses nothing.

    `is_copy` says that the output replaces the input `first`, and has all its lines.
    """
    if is_copy and target.only_copy and not _is_utf8(first.source):
        raise WouldLoseError("change its encoding to UTF-8")
    must_stay = path is not None and not (target.force or is_copy) and _has_content(path)
    with (
        _unchanged(path) if path and must_stay else open_output(path) as file,
        writing_to(file, str(path), target.format != "parquet", file.isatty()) as write,
    ):
        if not is_standard_output(path):
            write(byte_order_mark(first, target, is_copy))
        if is_copy:
            keeper = LineKeeper(Source(first.source.path, first.source.encoding))
            yield lambda content: write(keeper(content))
            write(keeper.rest())
        else:
            yield write


def byte_order_mark(first: Reader, target: Target, is_copy: bool = False) -> bytes:
    """The input's mark, in a copy and in CSV: Excel needs the one that it wrote."""
    is_kept = first.source.start == codecs.BOM_UTF8 and (is_copy or target.format == "csv")
    return codecs.BOM_UTF8 * is_kept


@contextmanager
def writing_to(file: Any, name: str, is_text: bool, is_terminal: bool = False) -> Iterator[Write]:
    """Gives a function that writes and flushes, and compresses if the file's name says so."""
    if is_terminal and not is_text:
        raise ValueError("Parquet is not for a terminal; name a file with -o")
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


def _has_content(path: Path) -> bool:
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


def _is_utf8(source: Source) -> bool:
    """Whether a source, of which something has been read, is in the output's encoding."""
    if source.start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return False
    name = codecs.lookup(source.encoding).name
    return source.start == codecs.BOM_UTF8 or name in ("utf-8", "utf-8-sig", "ascii")


def _is_left_out(old: str, new: str) -> bool:
    """Whether `old` is a blank line, and not the no-break space that `new` has as its word."""
    rest = old.strip(_BLANK)
    return not rest or (rest.isspace() and rest not in new)


class LineKeeper:
    """Keeps the line ends, blank lines and byte-order marks of a file that is tagged in place.

    It reads `source` anew. The tagged copy must have each line that is not blank, in order.
    """

    def __init__(self, source: Source) -> None:
        self._old = (line for chunk in source.as_written() for _, line in chunk.lines_with_ends())
        self._next, self._end = next(self._old, ""), "\n"

    def __call__(self, copy: bytes) -> bytes:
        """The copy's next whole lines, with the source's line ends and blank lines."""
        text, kept = copy.decode("utf-8", "surrogatepass"), []
        lines = LINE_END.split(text)[::2] if "\r" in text else text.split("\n")
        for line in lines[:-1]:
            if line.strip(_BLANK):
                while self._next and _is_left_out(self._next, line):
                    kept.append(self._take(None))
                kept.append(self._take(line))
            elif self._next and not self._next.lstrip("\ufeff").strip():
                kept.append(self._take(None))
            else:  # a blank line that the writer added after the last sentence
                kept.append(self._end)
        return "".join(kept).encode("utf-8", "surrogatepass")

    def rest(self) -> bytes:
        """The blank lines that follow the copy's last line. Reading them closes the source."""
        kept = []
        while self._next:
            kept.append(self._take(None))
        return "".join(kept).encode()

    def _take(self, new: str | None) -> str:
        """The next old line or its new text, with the old line's end."""
        old = self._next.rstrip("\r\n")
        self._next, self._end = next(self._old, ""), self._next[len(old) :] or self._end
        if new is not None and old[:1] == "\ufeff":
            new = "\ufeff" + new.lstrip("\ufeff")
        return (old if new is None else new) + self._end
