"""A data frame that was saved as CSV or TSV with a list of tokens in each row."""

import ast
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.source import Source
from hmm_pos.formats.records.reader import Records, Row, by_column
from hmm_pos.formats.table.dialects import Csv

# Python and JSON put commas between the items. NumPy does not, so `ast` would join them.
_ITEM = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|-?\d+"""
_LIST = re.compile(rf"\[\s*(?:(?:{_ITEM})(?:[\s,]+(?:{_ITEM}))*)?[\s,]*\]")
_LIST_START = re.compile(r"""(^|[,;\t])"?\[[(\[]?['"]""")


def has_list_cells(head: list[str], options: ReadOptions) -> bool:
    """Whether the first row under the header has a list in the column of words."""
    lines = [line for line in head[:10] if line.strip()]
    if options.text_column or len(lines) < 2 or not _LIST_START.search(lines[1]):
        return False
    names = re.split("[,;\t]", lines[0])
    return bool(options.word_column or headings.find(names, ("tokens", "words")))


def _value(cell: str) -> Any:
    if re.match(r"""\[[(\[]['"]""", cell):  # pairs of a word and its tag
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return list(map(list, ast.literal_eval(cell)))
    if _LIST.fullmatch(cell):
        with suppress(ValueError, SyntaxError):
            items = re.findall(_ITEM, cell)
            return [x[1:-1] if x[0] in "'\"" and "\\" not in x else _unescaped(x) for x in items]
    return cell


def _unescaped(item: str) -> Any:
    value = ast.literal_eval(item.replace("\\/", "/"))
    if isinstance(value, str):  # JSON writes a rare character as two halves
        return value.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return value


class ListCells(Records):
    def __init__(self, source: Source, options: ReadOptions, head: list[str]) -> None:
        super().__init__(source, options)
        unread = filter(None, self._read(Csv.of([next(line for line in head if line.strip())])))
        first = next(unread, [])
        self.rows = chain([first], unread)
        self.decide(2, [row.fields for row in first[:1] if row.fields])

    def _read(self, dialect: Csv) -> Iterator[list[Row]]:
        header: list[str] = []
        for lines in dialect.rows(self.source):
            rows = []
            for number, line in lines:
                cells = dialect.cells(line)
                header = header or (cells if any(cells) else [])
                if any(cells) and cells != header:
                    record = dict(zip(header, map(_value, cells), strict=False))
                    rows.append(Row(number, by_column(record)))
            yield rows
