"""Formats that no reader takes, and that would pass for text, a table or word/TAG."""

import codecs
import re

from hmm_pos.formats.core.source import Source

READABLE = (
    "CoNLL-U, a table with a word on each line, word/TAG, word|TAG, bracketed trees, JSON, "
    "Parquet, XML with an element for each word, NEGRA's export format, MeCab's output and .spacy"
)
_AS_TEXT = "save its text as a .txt file"
# Its name, the fix, its extensions, and how a file starts whose extension says nothing.
_DOCUMENTS = [
    ("a PDF file", _AS_TEXT, ".pdf", rb"%PDF-\d"),
    ("an RTF document", _AS_TEXT, ".rtf", rb"\{\\rtf\d"),
    ("an EPUB book", _AS_TEXT, ".epub", rb"PK\x03\x04(?s:.{26})mimetypeapplication/epub"),
    ("a word processor's document", _AS_TEXT, ".docx .doc .odt .pptx", rb"\xd0\xcf\x11\xe0"),
    ("a spreadsheet", "save it as CSV", ".xlsx .xls .ods", b""),
    ("an e-mail", _AS_TEXT, ".eml .mbox .msg .mht", rb"(?i)([\w-]+:.*\n|[ \t].*\n)*MIME-Version: "),
    ("a file of subtitles", _AS_TEXT, ".srt .vtt", rb"WEBVTT\s|\d+\s+\d\d:\d\d:\d\d,\d+ --> "),
    ("an archive", "unpack it first", ".zip .7z .tar .tgz", rb"PK\x03\x04"),
    (
        "compressed data",
        "end its name in .gz, .bz2, .xz or .zst",
        "",
        rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\(\xb5/\xfd",
    ),
    ("a picture or a recording", "leave it out", ".png .jpg .jpeg .gif .mp3 .wav .mp4", b""),
    ("a model", "give it to --model", ".hmm", b""),
]
EXTENSIONS = {ending: row for row in _DOCUMENTS for ending in row[2].split()}
_STARTS = [(re.compile(row[3]), row) for row in _DOCUMENTS if row[3]]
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


def refuse_document(source: Source, by_content: bool = False) -> None:
    row = EXTENSIONS.get(source.extension)
    if by_content and not row:
        start = source.first_bytes(4096, until_line=True)[:4096].removeprefix(codecs.BOM_UTF8)
        row = next((row for pattern, row in _STARTS if pattern.match(start)), None)
    if row:
        raise source.error(None, f"this is {row[0]}, which is not read; {row[1]}")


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
