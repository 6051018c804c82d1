"""A text file or standard input, read as it arrives and in bounded memory."""

import codecs
import io
import os
import re
import sys
import weakref
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

from hmm_pos._util.errors import FormatError
from hmm_pos._util.progress import warn
from hmm_pos.formats.core import compression

CHUNK = 1 << 15  # bytes in one read: few enough that their tokens stay in the processor's cache
LONG_CHUNK = 1 << 18  # bytes in one read, where no token becomes a Python object
MAX_CHUNK = 1 << 18  # characters; a longer sentence is handed on in parts
MAX_UNBROKEN = 1 << 22  # characters in one token, or in one line of a token-per-line file
LINE_END = re.compile(r"(\r\n?|\n)")
_HEAD = 500  # lines that decide a file's layout
PLAIN = (".txt", ".md")  # their text has no markup, unless the user says so
_XML_DECLARATION = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")


class Chunk(NamedTuple):
    """Some of a file's text: whole lines or sentences, unless one is overlong."""

    text: str
    line: int  # the number of its first line
    continues: bool = False  # its last sentence goes on in the next chunk

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(self.text.removesuffix("\n").split("\n"), self.line)

    def lines_with_ends(self) -> Iterator[tuple[int, str]]:
        """For a chunk from `Source.as_written`: each numbered line, with its line end."""
        return enumerate(io.StringIO(self.text, newline=""), self.line)


class Breaks(NamedTuple):
    """Where a format's text may be cut into chunks."""

    sentence_end: re.Pattern[str]  # a match ends with a newline
    token_gap: re.Pattern[str]  # for an overlong sentence; a match ends just before a token


LINES = Breaks(re.compile(r"\n"), re.compile(r"(?<!\\)\s(?=\S)"))
PARAGRAPHS = Breaks(re.compile(r"\n[ \t]*\n"), re.compile(r"\n(?=[^\S\n]*\S)"))
ROWS = Breaks(LINES.sentence_end, LINES.sentence_end)


@lru_cache(256)
def extension(path: str) -> str:
    """The name's extension, before any ending of a compression."""
    return os.path.splitext(path.lower().removesuffix(compression.ending(path)))[1]


class Source:
    """One pass over a file, or over standard input if `path` is "-".

    A byte-order mark decides the encoding; then `encoding`; then what the file declares; and else
    it is UTF-8.
    """

    def __init__(
        self,
        path: str,
        encoding: str | None = None,
        *,
        chunk_size: int = CHUNK,
        encoding_flag: str | None = "--encoding",
    ) -> None:
        self.path, self.extension = path, extension(path)
        self.named_encoding, self.encoding = encoding, encoding or "utf-8"
        self.name = "standard input" if path == "-" else path
        self.is_file = path != "-" and os.path.isfile(path)  # only a file can be read again
        self.chunk_size, self._flag = chunk_size, encoding_flag
        self.progress: Callable[[int], object] = lambda size: None  # told of the bytes read
        self.say: Callable[[str], object] = warn  # to the user
        self.on_bad_record: Callable[[FormatError], object] | None = None  # see `reject`
        self._rejected: set[int] = set()  # lines of the head, which is read twice
        self.start = b""  # the file's first bytes, once they have been read
        # Through a proxy, the generators do not keep this object alive. The file then closes as
        # soon as the source is dropped, which Windows requires before a file is replaced.
        self._unread_bytes, self._seen_bytes = Source._reads(weakref.proxy(self)), list[bytes]()
        self._unread = Source._blocks(weakref.proxy(self))
        self._seen: list[str] = []

    def size(self) -> int:
        """The file's size in bytes, or 0 for a pipe."""
        return os.path.getsize(self.path) if self.is_file else 0

    def close(self) -> None:
        self._unread_bytes.close()

    def error(self, line: int | None, problem: str) -> FormatError:
        return FormatError(self.name, line, problem)

    def reject(self, line: int, problem: str) -> None:
        """Raise the error of a bad record, or else report it so that the caller can skip it."""
        if self.on_bad_record is None:
            raise self.error(line, problem) from None
        if line not in self._rejected:
            self.on_bad_record(self.error(line, problem))
        if line <= _HEAD:
            self._rejected.add(line)

    def first_bytes(self, size: int, until_line: bool = False) -> bytes:
        """At least `size` bytes if there are so many, which stay to be read. Call it before `head`.

        With `until_line`, a pipe is read only until its first line has arrived.
        """
        n_missing = size - sum(map(len, self._seen_bytes))
        while n_missing > 0:
            if until_line and not self.is_file and b"\n" in b"".join(self._seen_bytes).lstrip():
                break
            if not (data := next(self._unread_bytes, b"")):
                break
            self._seen_bytes.append(data)
            n_missing -= len(data)
        return b"".join(self._seen_bytes)

    def head(self, enough: re.Pattern[str] | None = None) -> list[str]:
        """The first lines, which stay to be read.

        A pipe's writer may be waiting for an answer, so a pipe is read only until `enough` matches.
        """
        while True:
            text = "".join(_tidy(self._seen))
            if enough and not self.is_file and (match := enough.search(text, 0, MAX_CHUNK)):
                return text[: match.end()].split("\n")[:-1][:_HEAD]
            if text.count("\n") >= _HEAD or len(text) > MAX_CHUNK:
                lines = text[:MAX_CHUNK].split("\n")
                return (lines[:-1] or lines)[:_HEAD]
            if (block := next(self._unread, None)) is None:
                return text.removesuffix("\n").split("\n")
            self._seen = ["".join([*self._seen, block])]

    def blocks(self) -> Iterator[str]:
        """The text as it arrives, with its line ends as they are written."""
        yield from self._seen
        yield from self._unread

    def as_written(self) -> Iterator[Chunk]:
        """Whole lines as soon as they have arrived, with their line ends as they are written."""
        held, line = "", 1
        for block in self.blocks():
            held += block
            # A final \r may be the first half of \r\n.
            if end := max(held.rfind("\n"), held.rfind("\r", 0, -1)) + 1:
                text, held = held[:end], held[end:]
                yield Chunk(text, line)
                line += text.count("\n") + text.count("\r") - text.count("\r\n")
            if len(held) > MAX_UNBROKEN:
                raise self.too_long(line, "a line")
        if held:
            yield Chunk(held, line)

    def too_long(self, line: int, what: str, fix: str = "check its format") -> FormatError:
        return self.error(
            line,
            f"{what} has over {MAX_UNBROKEN:,} characters, which is the limit; put so long a text "
            f"in a plain text file of its own, or {fix}",
        )

    def lines(self) -> Iterator[tuple[int, str]]:
        return chain.from_iterable(chunk.lines() for chunk in self.chunks(ROWS))

    def chunks(self, breaks: Breaks) -> Iterator[Chunk]:
        """Whole sentences, as soon as they have arrived.

        Where an overlong sentence is cut depends on the text alone, not on how it arrives.
        """
        held, line = "", 1
        for block in _tidy(self.blocks()):
            held += block
            while len(held) > MAX_CHUNK:
                first_token = len(held) - len(held.lstrip())
                gap = breaks.token_gap.search(held, first_token + MAX_CHUNK)
                if gap is None or breaks.sentence_end.search(held, first_token, gap.end()):
                    break
                yield Chunk(held[: gap.end()], line, True)
                held, line = held[gap.end() :], line + held.count("\n", 0, gap.end())
            if end := _last_end(breaks.sentence_end, held, len(block)):
                yield Chunk(held[:end], line)
                held, line = held[end:], line + held.count("\n", 0, end)
            if len(held) > MAX_UNBROKEN:
                raise self.too_long(line, "a line" if breaks is ROWS else "a token")
        if held:
            yield Chunk(held, line)

    def wrong_encoding(self, line: int, encoding: str) -> FormatError:
        """No encoding is suggested: most accept any bytes, and the wrong one garbles them."""
        other_fix = self._flag and (
            ", or name the encoding that it was saved in, which depends on its language, "
            f"with {self._flag} (in Python, encoding=)"
        )
        return self.error(line, f"not valid {encoding} text; save it as UTF-8{other_fix or ''}")

    def _blocks(self) -> Iterator[str]:
        import webencodings

        try:
            "".encode(self.encoding)
        except LookupError:
            problem = f"unknown encoding {self.encoding!r}; give one of Python's names for it"
            raise self.error(None, problem) from None
        codec = webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        may_declare = self.named_encoding is None and self.extension not in PLAIN
        if may_declare and (match := _XML_DECLARATION.match(self.first_bytes(100, True))):
            declared = webencodings.lookup(match[1].decode())
            if declared and not declared.name.startswith("utf-16"):  # then it would not be ASCII
                codec, self.encoding = declared, declared.name
        decoder, line = webencodings.IncrementalDecoder(codec, "strict"), 1
        for data in chain(self._seen_bytes, self._unread_bytes, [b""]):
            self.start += data[: 3 - len(self.start)]
            # The decoder waits for three bytes, which a co-process's first line may not have.
            final = not data or (decoder.encoding is None and data[-1:] == b"\n" and len(data) < 3)
            try:
                text = decoder.decode(data, final)
            except UnicodeError as error:
                before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                raise self.wrong_encoding(line + before.count(b"\n"), self.encoding) from None
            if "\0" in text:
                fix = f"add {self._flag} utf-16-le" if self._flag else "save it as UTF-8"
                raise self.error(
                    line + text.count("\n", 0, text.index("\0")),
                    "a NUL character, which text does not have; remove it, or if the file is "
                    f"UTF-16, {fix}",
                )
            line += text.count("\n")
            yield text

    def _reads(self) -> Generator[bytes, None, None]:
        """The bytes as they arrive."""
        raw: Any
        with nullcontext(sys.stdin.buffer) if self.path == "-" else open(self.path, "rb") as raw:
            ending, read = compression.ending(self.path), 0
            file = compression.reading(raw, ending) if ending else raw
            while True:
                try:
                    if ending and self.is_file and not (read or self.size()):
                        raise EOFError("it is empty")
                    data = file.read1(self.chunk_size)
                except Exception as error:  # each library of compression has errors of its own
                    if not ending:
                        raise
                    problem = f"not a whole {ending} file ({error}); fetch it again, or rename it"
                    raise self.error(None, problem) from None
                if not data:
                    break
                position = raw.tell() if ending and raw.seekable() else read + len(data)
                self.progress(position - read)
                read = position
                yield data


def _tidy(blocks: Iterable[str]) -> Iterator[str]:
    """The text with \\n for each line end, and without the byte-order marks of joined files."""
    last = "\n"
    for block in filter(None, blocks):
        text = block[1:] if last == "\r" and block[0] == "\n" else block
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\ufeff" in text:
            text = re.sub("\n\ufeff+", "\n", last.replace("\r", "\n") + text)[1:]
        last = block[-1]
        yield text


def _last_end(pattern: re.Pattern[str], text: str, new: int) -> int:
    """Where the last match ends, or 0. Only lines with the last `new` characters are searched."""
    earliest = max(text.rfind("\n", 0, max(len(text) - new, 0)), 0)
    for start in max(len(text) - 1024, earliest), earliest:
        ends = [match.end() for match in pattern.finditer(text, start)]
        if ends:
            return ends[-1]
    return 0
