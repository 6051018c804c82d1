"""Which reader a file gets, from its extension and its first lines."""

import json
import re
from pathlib import Path

from hmm_pos.formats import foreign, slash, trees
from hmm_pos.formats.conllu import Conllu, is_conllu
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import Reader, ReadOptions
from hmm_pos.formats.core.cells import are_known_tags, are_prose, share
from hmm_pos.formats.core.source import Source, extension
from hmm_pos.formats.jsonl import JsonLines
from hmm_pos.formats.table.detect import decide
from hmm_pos.formats.table.documents import DocumentTable
from hmm_pos.formats.table.layout import is_markup
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.text import RawText, Tokens

CORPUS_FORMATS = ("conllu", "columns", "csv", "slash", "trees", "jsonl")
INPUT_FORMATS = ("text", "tokens", "vertical", "conllu", "csv", "jsonl", "slash", "trees")
OUTPUT_FORMATS = ("slash", "tsv", "csv", "conllu", "jsonl", "treetagger", "parquet")
_BY_EXTENSION = {
    **dict.fromkeys((".conllu", ".conllup"), "conllu"),
    **dict.fromkeys((".tsv", ".tab", ".tt", ".tts", ".conll", ".vert", ".vrt"), "columns"),
    **dict.fromkeys((".jsonl", ".ndjson"), "jsonl"),
    ".csv": "csv",
    ".mrg": "trees",
}
_CSV_HEADER = re.compile(r'[\w #"]*([,;][\w"][\w #"]*)+')
_JSON_ARRAY = re.compile(r'\[\s*\{\s*"[^"]*"\s*:')
# How much of a pipe may be awaited: no more than its first sentence, or its first record.
_LINE = re.compile(r"\S.*\n")
_BLOCK = re.compile(r"(?m)^[^\s<#].*\n(?:[<#].*\n)*?(?:[ \t]*|</s>.*)\n|^.+\n[ \t]*\n")
_SENTENCE = re.compile(
    r"(?m)\A\s*\{.*\n|\S.*\n[^\S\n]*\n"
    r"""|^(?!# \S+ =)[^\t\n]*[.!?。！？؟।։።۔]["'”’»)\]]{0,3}[^\S\n]*\n"""
)


def by_extension(path: str) -> str | None:
    return _BY_EXTENSION.get(extension(path))


def open_reader(source: Source, choices: ReadOptions) -> Reader:
    format = "columns" if choices.format == "vertical" else choices.format
    format = format or format_of(source, choices)
    if format == "text":
        return RawText(source, choices)
    if format == "tokens":
        return Tokens(source, choices)
    if format == "jsonl":
        return JsonLines(source, choices)
    if format == "trees":
        return trees.Trees(source, choices)
    by_line = format == "slash" or choices.text_column
    head = source.head((_LINE if by_line else _BLOCK) if choices.tagging else None)
    if format == "conllu":
        return Conllu(source, choices, head)
    if not (choices.word_column or choices.text_column):
        foreign.refuse(source, head)
    if format == "slash":
        return slash.Slash(source, choices, head)
    layout = decide(source, head, choices, is_csv=format == "csv")
    return (TableReader if layout.text is None else DocumentTable)(source, choices, layout)


def format_of(source: Source, choices: ReadOptions) -> str:
    named = by_extension(source.path)
    if named not in (None, "columns"):
        return named
    by_line = choices.lines or choices.text_column
    head = source.head((_LINE if by_line else _SENTENCE) if choices.tagging else None)
    lines = [line.strip() for line in head if line.strip()]
    if is_conllu(head) and not (choices.word_column or str(choices.column).isdecimal()):
        return "conllu"
    if named:
        return named
    if lines and (_is_record(lines[0]) or _JSON_ARRAY.match("".join(lines[:3]))):
        return "jsonl"
    if lines and source.extension == ".json":
        return "jsonl"
    if trees.begins(head):
        return "trees"
    if choices.word_column or choices.text_column:
        return (
            "csv" if lines and "\t" not in lines[0] and re.search("[,;]", lines[0]) else "columns"
        )
    if lines and _CSV_HEADER.fullmatch(lines[0]):
        names = re.split("[,;]", lines[0])
        if headings.find(names, headings.WORD + headings.TEXT):
            return "csv"
    if _is_slash(lines, choices.tagging):
        return "slash"
    if _is_table(lines, choices.tagging):
        return "columns"
    return "text" if choices.tagging else "slash"


def _is_record(line: str) -> bool:
    try:
        return isinstance(json.loads(line), dict)
    except (ValueError, RecursionError):
        return line.startswith('{"') and len(line) > 100_000  # longer than the head


def _is_slash(lines: list[str], tagging: bool) -> bool:
    """Text to tag may be dates, paths or names with underscores, so there it must be clear."""
    tokens = [token for token in slash.tokens_of(lines) if token.strip("[]=")]
    separator = slash.separator_of(tokens)
    tags = [token.rpartition(separator)[2] for token in tokens if separator in token[1:-1]]
    if len(tags) <= 0.9 * len(tokens) or not tagging:
        return len(tags) > 0.9 * len(tokens)
    repeated = len(tags) > 20 and 2 * len(set(tags)) < len(tags)
    is_named = share(tags, lambda tag: re.fullmatch(r"[^\d.]{1,8}|\.", tag)) > 0.9
    return (len(tags) > 2 and are_known_tags(tags)) or (repeated and is_named)


def _is_table(lines: list[str], tagging: bool) -> bool:
    """Whether a file whose name says nothing is clearly a table."""
    rows = [line for line in lines if not re.match(r"# |#(begin|end) doc|%%|<.*>$", line)]
    if len(rows) <= tagging:
        return False
    if any(line.startswith(("#begin document", "-DOCSTART-")) for line in lines):
        return True
    if all("\t" in row for row in rows):
        cells = [row.split("\t") for row in rows]
        has_text = headings.find(cells[0], headings.TEXT)
        return bool(has_text) or not any(are_prose([row[i] for row in cells]) for i in (0, 1))
    if tagging:
        return any(map(is_markup, lines)) and not any(" " in row for row in rows)
    cells = [row.split() for row in rows]
    sizes = set(map(len, cells))
    return len(sizes) == 1 and min(sizes) > 1 and are_known_tags([c[1] for c in cells])


def output_format(path: Path | None, reader: Reader) -> str:
    """From the output's extension, or else like the input."""
    if extension(str(path)) == ".parquet":
        return "parquet"
    named = by_extension(str(path))
    if named == "columns":
        return "conllu" if reader.output == "conllu" and extension(str(path)) == ".conll" else "tsv"
    return named if named in OUTPUT_FORMATS else reader.output
