"""Tagged corpora, from files and folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from hmm_pos._util.arguments import not_one_of
from hmm_pos.formats import conllu, slash, table
from hmm_pos.formats.source import Source

FORMATS = ("conllu", "columns", "csv", "slash")
_BY_EXTENSION = {
    ".conllu": "conllu",
    ".csv": "csv",
    **dict.fromkeys((".tsv", ".tab", ".tt", ".tts", ".conll", ".vert", ".vrt"), "columns"),
}
_NOT_CORPORA = ("readme", "license", "licence", "contributing", "changelog")
MAX_SENTENCE = 50_000  # tokens; a file with no sentence breaks is read in parts this long


def read_corpus(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    column: str | int | None = None,
    encoding: str = "utf-8",
) -> Iterator[list[tuple[str, ...]]]:
    """Stream the tagged sentences of a file (gzipped or not) or of a folder of files.

    `format` defaults to what the extension suggests, and else to "slash". `column` picks the
    tags: "all", "xpos", "upos" or "upos+feats" in CoNLL-U; a heading or a number in a table.
    """
    if format is not None and format not in FORMATS:
        raise not_one_of("format", format, FORMATS)
    return (
        sentence
        for file in corpus_files(path, format)
        for sentence in _sentences(Source(file, encoding), format, column)
    )


def format_of(path: str) -> str:
    return _BY_EXTENSION.get(Source(path).extension, "slash")


def corpus_files(path: str | os.PathLike[str], format: str | None = None) -> list[str]:
    """The file itself, or a folder's files without hidden ones, models, READMEs and licences.

    A folder with CoNLL-U files is a treebank, so its raw text and statistics are left out.
    """
    if not os.path.isdir(path):
        return [os.fspath(path)]
    files = [
        str(file)
        for file in sorted(Path(path).rglob("*"))
        if file.is_file()
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
        and file.suffix != ".hmm"
        and file.name.lower().partition(".")[0] not in _NOT_CORPORA
    ]
    if not files:
        raise Source(os.fspath(path)).error(None, "this folder has no corpus files; check the path")
    treebank = [file for file in files if format_of(file) == "conllu"]
    if treebank and format in (None, "conllu"):
        return (
            [file for file in files if format_of(file) != "slash"] if format is None else treebank
        )
    return files


def _sentences(
    source: Source, format: str | None, column: str | int | None
) -> Iterator[list[tuple[str, ...]]]:
    format = format or format_of(source.path)
    tokens: Iterator[tuple[str, ...] | None]
    if format == "conllu":
        tokens = conllu.tokens(source, column)
    elif format == "slash":
        tokens = slash.tokens(source)
    else:
        tokens = table.tokens(source, column, is_csv=format == "csv")
    sentence: list[tuple[str, ...]] = []
    for token in tokens:
        if token is not None:
            sentence.append(token)
        if sentence and (token is None or len(sentence) == MAX_SENTENCE):
            yield sentence
            sentence = []
    if sentence:
        yield sentence
