"""Files that are no corpus, and would pass for text, a table or word/TAG if they were not known."""

import codecs
import re
from typing import NamedTuple

from hmm_pos.formats.core.source import Source

READABLE = (
    "CoNLL-U, a table with a word on each line, word/TAG, word|TAG, bracketed trees, JSON, "
    "Parquet, XML with an element for each word, NEGRA's export format, MeCab's output and .spacy"
)
_AS_TEXT = "save its text as a .txt file"
_ZIP = rb"PK\x03\x04(?s:.{26})mimetypeapplication/"


class Kind(NamedTuple):
    """A kind of file. One with a `library` is a document, whose text can be tagged."""

    name: str
    extensions: str
    start: bytes = b""  # how a file starts whose extension says nothing
    library: str = ""
    fix: str = _AS_TEXT


_KINDS = [
    Kind("a PDF file", ".pdf", rb"%PDF-\d", "pypdfium2"),
    Kind("an RTF document", ".rtf", rb"\{\\rtf\d", "striprtf.striprtf"),
    Kind("an EPUB book", ".epub", _ZIP + b"epub", "kreuzberg"),
    Kind("a Word document", ".docx", b"", "mammoth"),
    Kind("an ODT document", ".odt", _ZIP + rb"vnd\.oasis\.opendocument\.text", "odfdo"),
    Kind("an e-mail", ".eml", rb"(?i)([\w-]+:.*\n|[ \t].*\n)*MIME-Version: ", "email.policy"),
    Kind("a file of subtitles", ".srt .vtt", rb"WEBVTT\s|\d+\s+[\d:]{8},\d+ --> ", "webvtt"),
    Kind("an old Office document", ".doc", rb"\xd0\xcf\x11\xe0", fix="save it as .docx"),
    Kind("a presentation", ".pptx"),
    Kind(
        "a mailbox or a saved message", ".mbox .msg .mht", fix="save each message as an .eml file"
    ),
    Kind("a spreadsheet", ".xlsx .xls .ods", fix="save it as CSV"),
    Kind("an archive", ".zip .7z .tar .tgz", rb"PK\x03\x04", fix="unpack it first"),
    Kind(
        "compressed data",
        "",
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd",
        fix="end its name in .gz, .bz2, .xz or .zst",
    ),
    Kind("a picture or a recording", ".png .jpg .jpeg .gif .mp3 .wav .mp4", fix="leave it out"),
    Kind("a model", ".hmm", fix="give it to --model"),
]
EXTENSIONS = {ending: kind for kind in _KINDS for ending in kind.extensions.split()}
_STARTS = [(re.compile(kind.start), kind) for kind in _KINDS if kind.start]
UNIMORPH = "a UniMorph word list"
# By name: a line that only this format has, and the least share of a file's lines that are such.
_SIGNATURES = {
    "Apertium's stream format": (r".*?\^[^/^$]+/[^/^$<]+(<\w+>)+[^^$]*\$.*", 0.5),
    "the Shakti Standard Format": (r"[\d.]+\t\(\(\t.*", 0),
    UNIMORPH: (r"[^\t]+\t[^\t]+\t(N|V|ADJ|V\.[A-Z]+)([;|][A-Z\d][^\t;]*)+(\t[^\t]*)?", 0.8),
}


def name_of(lines: list[str]) -> str | None:
    """The format that these lines are in, if it is one of `_SIGNATURES`."""
    lines = [line.strip()[:1000] for line in lines if line.strip()]
    for name, (pattern, least) in _SIGNATURES.items():
        if sum(map(bool, map(re.compile(pattern).fullmatch, lines))) > least * len(lines):
            return name
    return None


def kind_of_file(source: Source, by_content: bool) -> Kind | None:
    kind = EXTENSIONS.get(source.extension)
    if by_content and not kind:
        start = source.first_bytes(4096, until_line=True)[:4096].removeprefix(codecs.BOM_UTF8)
        kind = next((kind for pattern, kind in _STARTS if pattern.match(start)), None)
    return kind


def refuse_document(source: Source, by_content: bool = False) -> None:
    if kind := kind_of_file(source, by_content):
        problem = "is read only as text to tag" if kind.library else "is not read"
        raise source.error(None, f"this is {kind.name}, which {problem}; {kind.fix}")


def refuse(source: Source, head: list[str]) -> None:
    if (name := name_of(head)) == UNIMORPH:
        problem = f"this is {name}, not a corpus; give it to --word-list or --lexicon"
        raise source.error(None, f"{problem}. The corpora that are read are {READABLE}")
    if name:
        raise source.error(
            None,
            f"this is {name}, which is not read; convert it. The formats that are read are "
            f"{READABLE}. If it is such a table, name its words with --word-column",
        )
