"""Compressed files, which are known by the ending of their names."""

from typing import IO, Any

ENDINGS = (".gz", ".bz2", ".xz", ".zst")
_LONGEST_WINDOW = 31  # as a power of two; published dumps are made with `zstd --long=31`


def ending(path: str) -> str:
    """The ending of the name that stands for a compression, or ""."""
    return path[path.rindex(".") :].lower() if path.lower().endswith(ENDINGS) else ""


def opened(file: IO[bytes], ending: str, writing: bool) -> Any:
    """A stream that decompresses from `file`, or compresses to it, always to the same bytes."""
    if ending == ".gz":
        import gzip

        return gzip.GzipFile("", "wb" if writing else "rb", 6, file, mtime=0)
    if ending == ".bz2":
        import bz2

        return bz2.BZ2File(file, "wb") if writing else bz2.BZ2File(file)
    if ending == ".xz":
        import lzma

        return lzma.LZMAFile(file, "wb", preset=1) if writing else lzma.LZMAFile(file)
    from hmm_pos._util.zstandard import zstd

    if writing:
        return zstd.ZstdFile(file, "wb")
    return zstd.ZstdFile(
        file, options={zstd.DecompressionParameter.window_log_max: _LONGEST_WINDOW}
    )
