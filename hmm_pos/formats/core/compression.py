"""Compressed files, which are known by the ending of their names."""

from collections.abc import Callable
from importlib import import_module
from typing import IO, Any

ENDINGS = (".gz", ".bz2", ".xz", ".zst")
_LONGEST_WINDOW = 31  # as a power of two; published dumps are made with `zstd --long=31`


def ending(path: str) -> str:
    """The ending of the name that stands for a compression, or ""."""
    return path[path.rindex(".") :].lower() if path.lower().endswith(ENDINGS) else ""


def _library(ending: str) -> Any:
    """Each is imported only when needed, since a Python may have been built without it."""
    if ending == ".zst":
        return import_module("hmm_pos._util.zstandard").zstd
    return import_module({".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}[ending])


def writing(file: IO[bytes], ending: str) -> Any:
    """A stream that compresses to `file`, always to the same bytes."""
    if ending == ".gz":
        return _library(ending).GzipFile("", "wb", 6, file, mtime=0)
    return _library(ending).open(file, "wb", **{"preset": 1} if ending == ".xz" else {})


def reading(file: IO[bytes], ending: str) -> Any:
    """Something whose `read1` decompresses from `file`."""
    library = _library(ending)
    if ending == ".gz":
        return library.open(file)
    if ending == ".zst":
        window = {library.DecompressionParameter.window_log_max: _LONGEST_WINDOW}
        return _JoinedStreams(file, lambda: library.ZstdDecompressor(options=window))
    return _JoinedStreams(
        file, library.LZMADecompressor if ending == ".xz" else library.BZ2Decompressor
    )


class _JoinedStreams:
    """Reads streams that follow one another, with any padding of NULs between them.

    The standard library's file objects take padding or a damaged stream for the end of the file.
    """

    def __init__(self, file: IO[bytes], new_stream: Callable[[], Any]) -> None:
        self._file, self._new_stream, self._stream = file, new_stream, new_stream()

    def read1(self, size: int) -> bytes:
        while True:
            packed = b""
            if self._stream.eof:
                packed = self._stream.unused_data.lstrip(b"\0")
                while not packed:
                    if not (more := self._file.read(size)):
                        return b""
                    packed = more.lstrip(b"\0")
                self._stream = self._new_stream()
            elif self._stream.needs_input and not (packed := self._file.read(size)):
                raise EOFError("it ends too early")
            if data := self._stream.decompress(packed, size):
                return bytes(data)
