"""The headings that name a table's columns, and the fields of a JSON record."""

import re
from collections.abc import Iterable, Sequence

# Headings, as `plain` spells them, in order of preference.
ONLY_WORD = ("word", "words", "token", "tokens", "form", "wordform", "headword")
WORD = (*ONLY_WORD, "text")  # spaCy calls a token its `text`, and data sets a document
ONLY_TAG = ("tag", "tags", "xpos", "pos", "postag", "postags", "partofspeech", "upos")
TAG = (*ONLY_TAG, "label")  # a label may also be the class of a document
LEMMA = ("lemma", "lemmas")
TEXT = ("text", "sentence")
_UNITS = ("sentence", "sent", "doc", "document", "paragraph", "par", "utterance", "file")
GROUP = tuple(u + end for u in _UNITS for end in ("id", "", "no", "nr", "num", "number", "idx"))
POSITION = ("tokenid", "wordid", "tid", "id")
_OTHER = ("gloss", "translation", "note", "notes", "ner", "chunk", "index", "probability")
KNOWN = frozenset(TAG + LEMMA + GROUP + POSITION + _OTHER)


def plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.lower())


def find(header: Sequence[str], headings: Iterable[str]) -> list[int]:
    """The columns that have these headings, in the order of the headings."""
    names = list(map(plain, header))
    return [i for heading in headings for i, name in enumerate(names) if name == heading]


def named(header: Sequence[str], name: str) -> int | None:
    """The column that a user means by `name`, whatever its case and punctuation."""
    if name in header:
        return header.index(name)
    return next(iter(find(header, [plain(name)])), None)


def record_ids(header: Sequence[str]) -> list[int]:
    """The columns that may name a record: `id`, those such as `review_id`, or pandas' index."""
    others = [i for i, name in enumerate(header) if re.search(r"([\W_](?i:id)|I[dD])$", name)]
    index = [0] if header and header[0] in ("", "Unnamed: 0") else []
    return find(header, ["id", "docid", "uid", "uuid", "idx"])[:1] or others or index
