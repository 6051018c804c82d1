"""Which writer an output gets."""

from hmm_pos.formats.conllu import Conllu
from hmm_pos.formats.conllu_writer import ConlluFiller, ConlluWriter
from hmm_pos.formats.core.base import Reader, Target, Writer
from hmm_pos.formats.jsonl import JsonLines
from hmm_pos.formats.jsonl_writer import JsonWriter, RecordWriter
from hmm_pos.formats.plain import PlainWriter, RowWriter
from hmm_pos.formats.table.reader import TableReader
from hmm_pos.formats.table.writer import TableWriter
from hmm_pos.formats.text import RawText
from hmm_pos.formats.treetagger import TableMarkupWriter, TextMarkupWriter, TreeTaggerWriter


def own_writer(reader: Reader, target: Target) -> Writer | None:
    """The writer that puts the tags back into this file, if the output format allows it."""
    format = target.format
    if isinstance(reader, Conllu) and format == "conllu":
        reader.check_room(target)
        return ConlluFiller(target, reader.names)
    if isinstance(reader, JsonLines) and format == "jsonl" and not reader.is_raw:
        return RecordWriter(target, reader.has_tags, reader.is_array)
    if isinstance(reader, TableReader) and format in ("tsv", "csv"):
        writer = TableWriter(reader.layout, reader.is_bare, target)
        reader.keeps_blocks = not writer.only_adds
        return writer
    if isinstance(reader, TableReader) and format == "treetagger":
        reader.keeps_blocks = True
        return TableMarkupWriter(target, reader.layout.marks_sentences)
    if isinstance(reader, RawText) and format == "treetagger":
        return TextMarkupWriter(target, reader.marks_sentences)
    return None


def new_writer(target: Target, has_ids: bool) -> Writer:
    """The writer for output that is made anew, and not put into the input."""
    if target.format == "conllu":
        return ConlluWriter(target)
    if target.format == "jsonl":
        return JsonWriter(target)
    if target.format == "treetagger":
        return TreeTaggerWriter(target)
    if target.format == "parquet":
        from hmm_pos.formats.parquet import ParquetWriter

        return ParquetWriter(target)
    if target.format == "csv" or (target.format == "tsv" and has_ids):
        return RowWriter(target, has_ids)
    return PlainWriter(target)
