"""A text file or standard input, read as it arrives and in bounded memory."""

import codecs
import gzip
import io
import os
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from typing import Any, NamedTuple

from hmm_pos.formats import FormatError

PIECE = 1 << 18  # characters; a longer sentence is handed on in parts
MAX_UNBROKEN = 1 << 22  # characters in one token, or in one line of a token-per-line file
_NOT_TEXT = {
    **dict.fromkeys((".xlsx", ".xls", ".ods"), "save it as CSV"),
    **dict.fromkeys((".docx", ".doc", ".odt", ".pdf"), "save it as plain text"),
    **dict.fromkeys((".zip", ".bz2", ".xz", ".zst", ".tar", ".tgz"), "unpack it first"),
    ".hmm": "a model goes after --model",
    ".spacy": "train on it with `spacy train`",
}


class Piece(NamedTuple):
    text: str
    line: int  # the number of its first line
    continues: bool  # its last sentence goes on in the next piece


class Layout(NamedTuple):
    sentence_end: re.Pattern[str]  # ends with a newline
    token_gap: re.Pattern[str]  # ends just before a token


LINES = Layout(re.compile(r"\n"), re.compile(r"\s(?=\S)"))
PARAGRAPHS = Layout(re.compile(r"\n[^\S\n]*\n"), re.compile(r"\n(?=[^\S\n]*\S)"))
_ROWS = Layout(LINES.sentence_end, LINES.sentence_end)


@dataclass(frozen=True)
class Source:
    """`path` is "-" for standard input. A byte-order mark overrides `encoding`."""

    path: str
    encoding: str = "utf-8"
    chunk_size: int = 1 << 15  # few enough bytes that their tokens stay in the processor's cache

    @property
    def name(self) -> str:
        return "standard input" if self.path == "-" else self.path

    @property
    def extension(self) -> str:
        return os.path.splitext(self.path.lower().removesuffix(".gz"))[1]

    def error(self, line: int | None, problem: str) -> FormatError:
        return FormatError(self.name, line, problem)

    def lines(self) -> Iterator[tuple[int, str]]:
        for piece in self.pieces(_ROWS):
            yield from enumerate(piece.text.removesuffix("\n").split("\n"), piece.line)

    def pieces(
        self, layout: Layout, progress: Callable[[int], object] = lambda size: None
    ) -> Iterator[Piece]:
        """Whole sentences, as soon as they have arrived.

        Where an overlong sentence is cut depends on the text alone, not on how it arrives.
        `progress` is told how many bytes of the file each step has read.
        """
        held, line = "", 1

        def next_line() -> int:
            return line + held.count("\n")

        for block in self._blocks(progress, next_line):
            held += block
            while len(held) > PIECE:
                first_token = len(held) - len(held.lstrip())
                gap = layout.token_gap.search(held, first_token + PIECE)
                if gap is None or layout.sentence_end.search(held, first_token, gap.end()):
                    break
                yield Piece(held[: gap.end()], line, True)
                held, line = held[gap.end() :], line + held.count("\n", 0, gap.end())
            if end := _last_end(layout.sentence_end, held, len(block)):
                yield Piece(held[:end], line, False)
                held, line = held[end:], line + held.count("\n", 0, end)
            if len(held) > MAX_UNBROKEN:
                raise self.error(
                    line,
                    f"over {MAX_UNBROKEN:,} characters without a break between tokens; "
                    "check that the file has the format given",
                )
        if held:
            yield Piece(held, line, False)

    def _blocks(self, progress: Callable[[int], object], line: Callable[[], int]) -> Iterator[str]:
        import webencodings

        if self.extension in _NOT_TEXT:
            raise self.error(None, f"not a text file; {_NOT_TEXT[self.extension]}")
        try:
            "".encode(self.encoding)
        except LookupError:
            raise self.error(None, f"unknown encoding {self.encoding!r}; try cp1252") from None
        codec = webencodings.Encoding(self.encoding, codecs.lookup(self.encoding))
        decoder = webencodings.IncrementalDecoder(codec, "strict")
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        for chunk in self._chunks(progress):
            # The decoder waits for three bytes, which a co-process's first line may not have.
            final = not chunk or (
                decoder.encoding is None and chunk[-1:] == b"\n" and len(chunk) < 3
            )
            try:
                text = newlines.decode(decoder.decode(chunk, final), final)
            except UnicodeError as error:
                before = getattr(error, "object", b"")[: getattr(error, "start", 0)]
                raise self.error(
                    line() + before.count(b"\n"),
                    f"not valid {self.encoding} text; save it as UTF-8, or name its encoding, "
                    "as in --encoding cp1252 (in Python, encoding='cp1252')",
                ) from None
            if "\0" in text:
                raise self.error(
                    line() + text.count("\n", 0, text.index("\0")),
                    "a NUL character, so not a text file; for UTF-16, add --encoding utf-16-le",
                )
            yield text

    def _chunks(self, progress: Callable[[int], object]) -> Iterator[bytes]:
        """The bytes as they arrive, and then an empty chunk."""
        raw: Any
        with nullcontext(sys.stdin.buffer) if self.path == "-" else open(self.path, "rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if self.path.lower().endswith(".gz") else raw
            read = 0
            try:
                while chunk := file.read1(self.chunk_size):
                    position = raw.tell() if raw.seekable() else read + len(chunk)
                    progress(position - read)
                    read = position
                    yield chunk
            except (gzip.BadGzipFile, EOFError, zlib.error) as error:
                problem = f"not a whole gzip file ({error}); fetch it again, or drop the .gz"
                raise self.error(None, problem) from None
        yield b""


def _last_end(pattern: re.Pattern[str], text: str, new: int) -> int:
    """Where the last match ends, or 0. There is none before the last `new` characters' line."""
    earliest = max(text.rfind("\n", 0, max(len(text) - new, 0)), 0)
    for start in max(len(text) - 1024, earliest), earliest:
        ends = [match.end() for match in pattern.finditer(text, start)]
        if ends:
            return ends[-1]
    return 0
