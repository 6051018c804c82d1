"""Formats that no reader takes, and that would pass for a table or for word/TAG."""

import re

from hmm_pos.formats.core.source import Source

READABLE = "CoNLL-U, a table with a word on each line, word/TAG, bracketed trees and JSON lines"
# By name: a line that only this format has, and the least share of a file's lines that are such.
_SIGNATURES = {
    "NEGRA's export format": (r"#BOS[ \t]+\d+\b.*|#FORMAT[ \t]+\d", 0),
    "Apertium's stream format": (r".*?\^[^/^$]+/[^/^$<]+(<\w+>)+[^^$]*\$.*", 0.5),
    "the Shakti Standard Format": (r"[\d.]+\t\(\(\t.*", 0),
    "XML with an element for each word": (r"(?=<).*<(w|wf|token)\b[^<>]*>[^<>\t]+</\1>.*", 0),
    "a UniMorph word list": (r"[^\t]+\t[^\t]+\t(N|V|ADJ|V\.[A-Z]+)(;[A-Z\d][^\t;]*)+", 0.8),
}


def name_of(lines: list[str]) -> str | None:
    """The format that these lines are in, if it is one of `_SIGNATURES`."""
    lines = [line.strip()[:1000] for line in lines if line.strip()]
    for name, (pattern, least) in _SIGNATURES.items():
        if sum(map(bool, map(re.compile(pattern).fullmatch, lines))) > least * len(lines):
            return name
    return None


def refuse(source: Source, head: list[str]) -> None:
    if name := name_of(head):
        raise source.error(
            None,
            f"this is {name}, which is not read; convert it. The formats that are read are "
            f"{READABLE}. If it is such a table, name its words with --word-column",
        )
