"""Which format and which writer an output gets."""

from dataclasses import replace

from hmm_pos.formats import file_types, treetagger
from hmm_pos.formats.column_writers import (
    LineWriter,
    PhraseCounter,
    PhraseWriter,
    RowWriter,
    VerticalWriter,
)
from hmm_pos.formats.conllu import Conllu
from hmm_pos.formats.conllu_writer import ConlluFiller, ConlluWriter
from hmm_pos.formats.core.base import Reader, Target, Writer
from hmm_pos.formats.core.source import extension
from hmm_pos.formats.detect import OUTPUT_FORMATS
from hmm_pos.formats.markup.text import MarkedUpText
from hmm_pos.formats.records.json_writer import JsonWriter, RecordWriter
from hmm_pos.formats.records.jsonl import JsonLines
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.table.writer import TableWriter


def output_format(path: str, reader: Reader, keeps_columns: bool) -> str:
    """The format that the output's extension names, or else the one most like the input's."""
    ending, named = extension(path), file_types.by_name(path)
    if ending in (".vrt", ".vert"):  # a vertical file keeps its columns, and gets one more
        is_vertical = isinstance(reader, TableReader) and reader.layout.marked_up
        return "tsv" if is_vertical and keeps_columns else "vrt"
    if named.format == "columns":
        return "conllu" if reader.output == "conllu" and ending == ".conll" else "tsv"
    if named.format and not named.written_as:
        return named.format
    is_like_input = ending == reader.source.extension and not named.written_as
    if ending not in ("", ".txt") and not is_like_input:
        raise ValueError(
            f"{path}: {ending} files are not written; end the name with one of "
            f"{', '.join(dict.fromkeys(OUTPUT_FORMATS.values()))}, or add --output-format"
        )
    return reader.output


def file_writer(reader: Reader, target: Target) -> Writer | None:
    """A writer for this file alone: one that puts the tags back into it, or keeps its markup."""
    format = target.format
    if format in ("vrt", "treetagger"):
        if isinstance(reader, TableReader):
            return treetagger.TableMarkupWriter(target, reader.layout.marks_sentences)
        if isinstance(reader, MarkedUpText):
            return treetagger.TextMarkupWriter(target, reader.marks_sentences)
        return None if "records" in reader.traits else treetagger.TreeTaggerWriter(target)
    if target.keeps_tags:
        target = replace(target, layers=["lemma"], conllu_column="", chosen=("lemma",))
    if isinstance(reader, Conllu) and format == "conllu":
        return ConlluFiller(reader, target)
    if target.phrases or not target.adds_columns:
        return None
    if isinstance(reader, JsonLines) and format == "jsonl" and not reader.is_raw:
        return RecordWriter(reader, target)
    if isinstance(reader, TableReader) and format in ("tsv", "csv"):
        return TableWriter(reader.layout, target)
    return None


def shared_writer(target: Target) -> Writer:
    """The writer for output that is made anew, which several inputs may share."""
    format = target.format
    if target.phrases:
        return (PhraseCounter if target.counts_phrases else PhraseWriter)(target)
    if target.keeps_tags and format in ("slash", "underscore", "tsv", "csv"):
        others = target.columns(["source", "id", *["sentence"] * (format == "csv")])
        target = replace(target, chosen=(*others, "word", "tag", "lemma"))
    if format == "conllu":
        return ConlluWriter(target)
    if format == "jsonl":
        return JsonWriter(target)
    if format in ("vrt", "treetagger"):
        return treetagger.RecordMarkupWriter(target)
    if format == "parquet":
        from hmm_pos.formats.parquet_writer import ParquetWriter

        return ParquetWriter(target)
    if format in ("slash", "underscore"):
        return LineWriter(target)
    has_header = format == "csv" or "records" in target.inputs or target.names_sources
    return RowWriter(target) if has_header else VerticalWriter(target)
