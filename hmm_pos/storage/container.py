"""A JSON header and plain arrays, under a checksum. Numbers are little-endian.

After `_PREAMBLE` come the header and then the arrays, each padded to a multiple of 8 bytes. The
header's `arrays` lists each as [name, NumPy type, shape, stored size, compression, stored type,
values]. If `values` is not empty, the stored numbers are places in it. The compression is false,
"zstd", or in formats 1 and 2 true for zlib. A compressed array is a stream of all its items' first
bytes, then all their second bytes, and so on.
"""

import json
import math
import struct
import zlib
from typing import Any

import numpy as np

from hmm_pos._util.arrays import Array
from hmm_pos._util.zstandard import zstd

FORMAT_VERSION = 4
MAGIC = b"HMM-POS\n"
# The magic, the format's version, the CRC-32 of the rest, its size, and the header's.
_PREAMBLE = struct.Struct("<8sIIQQ")
_DTYPES = ("u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f4", "f8")
# A container may unpack to this many times its size, and some spare bytes more. Most grow twofold.
MAX_GROWTH = 50
_LEVEL = 6  # of compression
_LEAST_CODED = 4096  # a shorter array is not worth storing as indices into a list of its values


class ModelFileError(ValueError):
    """The `ValueError` for a file that is not a model, is damaged, or is too new."""


def damaged(name: str, reason: object) -> ModelFileError:
    return ModelFileError(f"{name} is damaged ({reason}); restore it from a copy, or train again")


def too_large(name: str) -> ModelFileError:
    return damaged(name, f"it would unpack to over {MAX_GROWTH} times its size, which is the limit")


def read(path: str) -> bytes | Array:
    """A file's content. Of a file that is no model, only the start is read."""
    with open(path, "rb") as file:
        start = file.read(len(MAGIC))
        if start != MAGIC:
            return start
        if not file.seekable():
            return start + file.read()
        file.seek(0)
        return np.fromfile(file, "u1")  # faster, as NumPy asks for huge pages


def pack(header: dict[str, Any], arrays: dict[str, Array], compress_below: float) -> bytes:
    """A file's bytes.

    Unpacking takes time, so an array is compressed only if it shrinks below `compress_below`.
    """
    blobs, listing = [], []
    for name, array in arrays.items():
        stored, values = _narrowed(array.ravel())
        stored = stored.astype(stored.dtype.newbyteorder("<"))
        compressed = zstd.compress(
            stored.view("u1").reshape(-1, stored.itemsize).T.tobytes(), _LEVEL
        )
        compression = len(compressed) < compress_below * stored.nbytes and "zstd"
        blob = compressed if compression else stored.tobytes()
        blobs.append(_padded(blob))
        described = name, array.dtype.str[1:], array.shape, len(blob), compression
        listing.append([*described, stored.dtype.str[1:], values])
    text = _padded(json.dumps(header | {"arrays": listing}, allow_nan=False).encode("ascii"))
    body = b"".join([text, *blobs])
    return _PREAMBLE.pack(MAGIC, FORMAT_VERSION, zlib.crc32(body), len(body), len(text)) + body


def _narrowed(array: Array) -> tuple[Array, list[float]]:
    """The array in its smallest type. If it has few distinct values: indices, and those values."""
    if array.dtype.kind != "f" and array.size and array.min() >= 0:
        array = array.astype(np.min_scalar_type(array.max()))
    if array.itemsize > 1 and array.size >= _LEAST_CODED and len(np.unique(array[:1024])) <= 256:
        values, places = np.unique(array, return_inverse=True)
        if len(values) <= 256 and np.isfinite(values).all():
            return places.astype("u1"), values.tolist()
    return array, []


def _padded(blob: bytes) -> bytes:
    """Starting each array at a multiple of 8 lets it be used where it lies."""
    return blob + b" " * (-len(blob) % 8)


def unpack(
    content: bytes | Array, name: str, spare: int = 50 * 10**6
) -> tuple[dict[str, Any], dict[str, Array]]:
    body, position = _checked(np.frombuffer(content, "u1").data, name)
    header = json.loads(bytes(body[:position]))
    arrays: dict[str, tuple[Array, str, list[float]]] = {}
    room = MAX_GROWTH * len(body) + spare
    for array_name, dtype, shape, length, compression, *coding in header["arrays"]:
        stored, values = coding or (dtype, [])  # format 1 stores each array as it is
        if dtype not in _DTYPES or stored not in _DTYPES or min(length, *shape) < 0:
            raise ValueError(f"{array_name!r} has an impossible type or size")
        if (room := room - math.prod(shape) * max(int(dtype[1]), int(stored[1]))) < 0:
            raise too_large(name)
        blob: bytes | memoryview = body[position : position + length]
        position += length + -length % 8
        if compression:
            size = int(stored[1])
            stream = zstd.ZstdDecompressor() if compression == "zstd" else zlib.decompressobj()
            blob = stream.decompress(blob, math.prod(shape) * size + 1)
            if coding and size > 1:  # all first bytes, then all second bytes, and so on
                blob = np.column_stack(list(np.frombuffer(blob, "u1").reshape(size, -1))).data
        array = np.frombuffer(blob, "<" + stored).reshape(shape)
        arrays[array_name] = array, dtype, values
    return header, _widened(arrays)


def _widened(stored: dict[str, tuple[Array, str, list[float]]]) -> dict[str, Array]:
    """The arrays in their own types.

    Those that must be copied share one block, which NumPy gives huge pages if it is large.
    """
    sizes = {
        name: -(-array.size * int(dtype[1]) // 64) * 64
        for name, (array, dtype, values) in stored.items()
        if values or array.dtype != dtype or not array.flags.aligned
    }
    block = np.empty(sum(sizes.values()), "u1")
    arrays: dict[str, Array] = {}
    for name, (array, dtype, values) in stored.items():
        arrays[name] = array
        if name in sizes:
            part, block = block[: sizes[name]], block[sizes[name] :]
            arrays[name] = part.view(dtype)[: array.size].reshape(array.shape)
            if values:
                np.array(values, dtype).take(array, out=arrays[name], mode="clip")
            else:
                arrays[name][...] = array
    return arrays


def _checked(content: memoryview, name: str) -> tuple[memoryview, int]:
    """Check a file's preamble and checksum. Returns its body, and the size of its header."""
    if (start := bytes(content[: len(MAGIC)])) != MAGIC:
        kind = "a pickle, which is never loaded" if start[:1] == b"\x80" else "not an hmm_pos model"
        raise ModelFileError(
            f"{name} is {kind}; pass a file written by Tagger.save or `hmm-pos train`"
        )
    if len(content) < _PREAMBLE.size:
        raise damaged(name, "it is cut short")
    _, version, checksum, size, header_size = _PREAMBLE.unpack_from(content)
    if version > FORMAT_VERSION:
        raise ModelFileError(
            f"{name} has format version {version}, which is newer than this hmm_pos reads "
            f"({FORMAT_VERSION}); upgrade hmm_pos"
        )
    body = content[_PREAMBLE.size :]
    if len(body) < size:
        raise damaged(name, f"it is cut short: {len(body):,} of {size:,} bytes")
    if version < 1 or len(body) > size or zlib.crc32(body) != checksum:
        raise damaged(name, "its checksum is wrong")
    return body, header_size
