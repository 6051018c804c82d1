"""The types of file that data/file_types.tsv lists, and errors for those that are not read."""

import codecs
import re
from typing import NamedTuple

from hmm_pos.data import rows_of
from hmm_pos.formats.core.source import Source, extension

READABLE = (
    "CoNLL-U, a table with a word on each line, word/TAG, word|TAG, bracketed trees, JSON, "
    "Parquet, XML with an element for each word, NEGRA's export format, MeCab's output and .spacy"
)
UNIMORPH = "a UniMorph word list"
# By name: a line that only this format has, and the least share of a file's lines that are such.
_SIGNATURES = {
    "Apertium's stream format": (r".*?\^[^/^$]+/[^/^$<]+(<\w+>)+[^^$]*\$.*", 0.5),
    "the Shakti Standard Format": (r"[\d.]+\t\(\(\t.*", 0),
    UNIMORPH: (r"[^\t]+\t[^\t]+\t(N|V|ADJ|V\.[A-Z]+)([;|][A-Z\d][^\t;]*)+(\t[^\t]*)?", 0.8),
}


class FileType(NamedTuple):
    """A row of data/file_types.tsv."""

    extensions: str = ""
    format: str = ""  # the format that its extension stands for, if any
    written_as: str = ""  # if such files are not written: the format of their output
    in_treebanks: str = ""  # "yes" if such a file is read beside CoNLL-U files
    name: str = ""  # for messages; only a type that is no corpus has one
    library: str = ""  # for a document: the package that extracts its text
    start: str = ""  # a pattern for the first bytes of a file whose extension says nothing
    fix: str = ""  # for a type that is not read: what to do, unless that is to save it as text


_TYPES = [FileType(*row) for row in rows_of("file_types.tsv")]
BY_EXTENSION = {ending: row for row in _TYPES for ending in row.extensions.split()}


def by_name(path: str) -> FileType:
    return BY_EXTENSION.get(extension(path), FileType())


def of_source(source: Source, by_content: bool) -> FileType:
    """The type that the extension shows or, if that is no document's, the first bytes."""
    named = by_name(source.path)
    if named.name or not by_content:
        return named
    start = source.first_bytes(4096, until_line=True)[:4096].removeprefix(codecs.BOM_UTF8)
    return next((row for row in _TYPES if row.start and re.match(row.start.encode(), start)), named)


def foreign_format(lines: list[str]) -> str | None:
    """The format that these lines are in, if it is one of `_SIGNATURES`."""
    lines = [line.strip()[:1000] for line in lines if line.strip()]
    for name, (pattern, least) in _SIGNATURES.items():
        if sum(map(bool, map(re.compile(pattern).fullmatch, lines))) > least * len(lines):
            return name
    return None


def refuse_document(source: Source, by_content: bool = False) -> None:
    if (found := of_source(source, by_content)).name:
        problem = "is read only as text to tag" if found.library else "is not read"
        fix = found.fix or "save its text as a .txt file"
        raise source.error(None, f"this is {found.name}, which {problem}; {fix}")


def refuse_foreign_format(source: Source, head: list[str]) -> None:
    if (name := foreign_format(head)) == UNIMORPH:
        problem = f"this is {name}, not a corpus; give it to --word-list or --lexicon"
        raise source.error(None, f"{problem}. The corpora that are read are {READABLE}")
    if name:
        raise source.error(
            None,
            f"this is {name}, which is not read; convert it. The formats that are read are "
            f"{READABLE}. If it is such a table, name its words with --word-column",
        )
