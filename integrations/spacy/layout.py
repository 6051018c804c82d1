"""Where the running spaCy keeps a doc's tokens in memory.

A `Token` for each word costs more than tagging it, and so does `Doc.from_array`. Compiling against
spaCy would tie each build to one version. So known values are put into a doc through its public
methods and then looked for, within the blocks that its memory pools list. Unless each is found in
exactly one place, docs are copied to arrays and back.
"""

import ctypes
import gc
import struct
import sys
from collections.abc import Iterable
from functools import cache
from typing import Any

import numpy as np
from spacy.attrs import LEMMA, MORPH, ORTH, POS, SENT_START, SPACY, TAG
from spacy.tokens import Doc
from spacy.vocab import Vocab

from hmm_pos.pipeline.token_array import Layout

# Each field's attribute, and its type as `struct` names it.
_FIELDS = {
    "word": (ORTH, "q"),
    "space": (SPACY, "i"),
    "start": (SENT_START, "i"),
    "tag": (TAG, "q"),
    "pos": (POS, "i"),
    "morph": (MORPH, "q"),
    "lemma": (LEMMA, "q"),
}
COLUMNS = [attribute for attribute, _ in _FIELDS.values()]
WRITTEN = slice(2, None)  # of the columns
ARRAY_LAYOUT = Layout(
    None,
    size=8 * len(_FIELDS),
    **{
        name: 8 * i + 4 * (code == "i" and sys.byteorder == "big")
        for i, (name, (_, code)) in enumerate(_FIELDS.items())
    },
)


@cache
def token_layout() -> Layout:
    """That of a `Doc` itself or, failing that, of its `to_array(COLUMNS)`."""
    try:
        short, long = _offsets(_probe(5)), _offsets(_probe(50))
    except (AttributeError, LookupError, TypeError, ValueError, struct.error):
        return ARRAY_LAYOUT
    return Layout(Doc, **short) if short == long else ARRAY_LAYOUT


def _probe(length: int) -> Doc:
    """A doc whose values differ from field to field, and fill the bytes that we write."""
    words = [f"word{i}" for i in range(length)]
    doc = Doc(
        Vocab(),
        words,
        spaces=[i % 3 == 0 for i in range(length)],
        sent_starts=[i % 2 == 0 for i in range(length)],
        tags=[f"tag{word}" for word in words],
        morphs=[f"Word={word}" for word in words],
        lemmas=[f"lemma{word}" for word in words],
    )
    numbers: Any = np.arange(length, dtype="u8") + 0x12345678
    return doc.from_array([POS], numbers)


def _offsets(doc: Any) -> dict[str, int]:
    pools = [item for item in gc.get_referents(doc, doc.vocab) if type(item) is type(doc.mem)]
    blocks = {address: size for pool in pools for address, size in pool.addresses.items()}
    expected = dict(zip(_FIELDS, doc.to_array(COLUMNS).view("i8").T.tolist(), strict=True))
    head = ctypes.string_at(id(doc), Doc.__basicsize__)
    [(place, content)] = [
        (place, ctypes.string_at(address, start + size - address))
        for place, address in _pointers(head)
        for start, size in doc.mem.addresses.items()
        if start <= address < start + size
    ]
    first, second = (content.index(struct.pack("q", tag)) for tag in expected["tag"][:2])
    size = second - first
    tokens = [content[i * size : (i + 1) * size] for i in range(len(doc))]
    [entry] = [place for place, address in _pointers(tokens[0]) if address in blocks]
    addresses = [struct.unpack_from("P", token, entry)[0] for token in tokens]
    entries = [ctypes.string_at(address, blocks[address]) for address in addresses]
    offsets = {"tokens": place, "size": size, "entry": entry}
    for name, (_, code) in _FIELDS.items():
        records = entries if name == "word" else tokens
        [offsets[name]] = _places(records, code, expected[name])
    if _places(tokens, "q", expected["start"]):
        raise ValueError("a start has more than 32 bits")
    return offsets


def _pointers(content: bytes) -> Iterable[tuple[int, int]]:
    places = range(0, len(content), struct.calcsize("P"))
    return zip(places, memoryview(content).cast("P"), strict=True)


def _places(records: list[bytes], code: str, values: list[int]) -> list[int]:
    """The offsets at which each record has its value."""
    return [
        place
        for place in range(0, len(records[0]) - struct.calcsize(code) + 1, 4)
        if [struct.unpack_from(code, record, place)[0] for record in records] == values
    ]
