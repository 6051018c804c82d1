"""Parquet files: a document, a sentence's tokens, or one word in each row."""

import json
from collections.abc import Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import MAX_SENTENCE, ReadOptions, in_groups
from hmm_pos.formats.core.source import LONG_CHUNK, Source
from hmm_pos.formats.records.reader import Record, Records, Row, by_column

_MOST_ROWS = 4096  # in one read
_SAMPLE = 16  # rows that decide the fields
_SENTENCE_ROWS = 16  # about as many rows as a sentence has, if each is a word
_PER_SENTENCE = ("source", "id", *headings.GROUP)  # of a table with a word in each row
_PLAIN_TYPES = (str, bytes, int, float, list, dict, type(None))


class Parquet(Records):
    """Reads a few rows at a time, however large the file's row groups are."""

    def __init__(self, source: Source, options: ReadOptions) -> None:
        super().__init__(source, options)
        try:
            with pq.ParquetFile(source.path) as file:
                schema, metadata = file.schema_arrow, file.metadata
        except pa.ArrowException as error:
            raise self._damaged(error) from None
        names = schema.names
        self._labels = _label_names(schema.metadata or {})
        chosen = headings.named(names, str(options.word_column)) if options.word_column else None
        words = headings.find(names, headings.ONLY_WORD) if chosen is None else [chosen]
        has_words = bool(words) and not options.text_column
        self._groups: list[str] = []  # if each row is a word: the columns that name its sentence
        if has_words and not pa.types.is_nested(schema.types[words[0]]):
            if options.tagging and chosen is None and headings.find(names, ["text"]):
                both = f"{names[words[0]]!r} may hold words, and 'text' documents"
                raise source.error(None, f"{both}; choose with --word-column or --text-column")
            if not headings.find(names, headings.GROUP):
                problem = "each row is a word, but no column numbers the sentences; add `sentence`"
                raise source.error(None, problem)
            self._groups = [names[i] for i in headings.find(names, _PER_SENTENCE)]
            if "doc" not in names and "id" in self._groups:  # it may number the words, as in CoNLL
                self._groups.remove("id")
        self.decide(1, [row.fields or {} for row in next(self._rows(names, _SAMPLE), [])])
        self.rows = self._all_rows(names, metadata)

    def _all_rows(self, names: list[str], metadata: Any) -> Iterator[list[Row]]:
        if self.is_raw:
            fields = self.word_field, self.id_field
            roots = {*fields, *(field.partition(".")[0] for field in fields)}
            names = [name for name in names if name in roots]
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        widest = max((g.total_byte_size // max(g.num_rows, 1) for g in groups), default=0)
        size, done = self.source.size(), 0
        for rows in self._rows(names, min(LONG_CHUNK // (widest + 1) + 1, _MOST_ROWS)):
            share = size * rows[-1].line // metadata.num_rows
            self.source.progress(share - done)
            done = share
            yield rows

    def _rows(self, names: list[str], count: int) -> Iterator[list[Row]]:
        """Records, from about `count` of the file's rows at a time."""
        values = chain.from_iterable(self._values(names, count))
        if self._groups:
            return in_groups(self._sentences(names, values), lambda _: 1, count // _SENTENCE_ROWS)
        records = (self._record(dict(zip(names, row, strict=True))) for row in values)
        return in_groups((Row(*pair) for pair in enumerate(records, 1)), lambda _: 1, count)

    def _values(self, names: list[str], count: int) -> Iterator[Iterator[tuple[Any, ...]]]:
        """For each read, the values of each row."""
        try:
            with pq.ParquetFile(self.source.path, buffer_size=1 << 20, pre_buffer=False) as file:
                for group in range(file.num_row_groups):
                    for batch in file.iter_batches(count, [group], names, use_threads=False):
                        columns = dict(zip(batch.schema.names, batch.columns, strict=True))
                        yield zip(*(_as_list(columns[name]) for name in names), strict=True)
        except (pa.ArrowException, OSError, UnicodeError) as error:
            raise self._damaged(error) from None

    def _record(self, row: Record) -> Record:
        for name, labels in self._labels.items():
            if isinstance(numbers := row.get(name), list):
                row[name] = [labels.get(number, number) for number in numbers]
        record: Record = by_column(row)
        return record

    def _sentences(self, names: list[str], values: Iterator[tuple[Any, ...]]) -> Iterator[Row]:
        """A record for each sentence, with a list for each column that is not one of `_groups`."""
        number = 1
        for _, rows in groupby(values, itemgetter(*map(names.index, self._groups))):
            while words := list(islice(rows, MAX_SENTENCE)):
                columns = dict(zip(names, zip(*words, strict=True), strict=True))
                record = {k: list(v) for k, v in columns.items() if k not in self._groups}
                record |= {"id": columns["id"][0]} if "id" in self._groups else {}
                yield Row(number, record)
                number += len(words)

    def _damaged(self, error: Exception) -> ValueError:
        problem = f"not a whole Parquet file ({error}); fetch it again, or rename it"
        return self.source.error(None, problem)


def _as_list(column: Any) -> list[Any]:
    """A column's values. One that is not plain, such as a date that is an id, becomes a string."""
    if pa.types.is_dictionary(column.type):  # Arrow is slow to list these
        column = column.dictionary_decode()
    try:
        values = column.to_pylist()
    except (OverflowError, ValueError):  # a time that Python's own types cannot hold
        values = column.cast(pa.string()).to_pylist()
    return [x if isinstance(x, _PLAIN_TYPES) else str(x) for x in values]


def _label_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """By column: the names of its numbered labels, which a Hugging Face data set records."""
    try:
        features: Any = json.loads(metadata[b"huggingface"])["info"]["features"]
        labels = {
            name: kind[0] if isinstance(kind, list) else kind.get("feature", {})
            for name, kind in features.items()
        }
        return {name: dict(enumerate(x["names"])) for name, x in labels.items() if "names" in x}
    except (LookupError, ValueError, TypeError, AttributeError):
        return {}
