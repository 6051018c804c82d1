"""Formats that no reader takes, and that would pass for a table or for word/TAG."""

import re

from hmm_pos.formats.core.source import Source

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


def name_of(lines: list[str]) -> str | None:
    """The format that these lines are in, if it is one of `_SIGNATURES`."""
    lines = [line.strip()[:1000] for line in lines if line.strip()]
    for name, (pattern, least) in _SIGNATURES.items():
        if sum(map(bool, map(re.compile(pattern).fullmatch, lines))) > least * len(lines):
            return name
    return None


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
