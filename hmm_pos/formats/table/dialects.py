"""How the lines of a table divide into cells, as editors, spreadsheets, pandas and R save them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hmm_pos.formats.core.source import MAX_UNBROKEN, ROWS, Chunk, Source

_INSIDE = r'[^"]*(?:""[^"]*)*'
_QUOTED = re.compile(f'"({_INSIDE})"')
_OPEN = re.compile(f' *"{_INSIDE}')
_COMMENT = re.compile(r"# [\w. ]+ =")
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")  # a plain number is no formula

Lines = list[tuple[int, str]]


class OpenQuoteError(ValueError):
    """The row goes on in the next line."""


class Tabs:
    """Cells between tabs. A quote is a character, unless a spreadsheet has clearly added it."""

    separator = "\t"
    special_bytes = b""  # `write` changes no value that has none of these

    def split(self, line: str) -> list[str]:
        """The cells as they are written."""
        return line.split("\t")

    def cells(self, line: str) -> list[str]:
        """The cells' values, without quotes and outer spaces."""
        cells = self.split(line)
        if " " in line:
            cells = [cell.strip(" ") for cell in cells]
        if '"' not in line:
            return cells
        if '\\"' in line and sum(cell[:1] == cell[-1:] == '"' for cell in cells) > 1:  # as R writes
            cells = [cell[:1] + cell[1:-1].replace('\\"', '""') + cell[1:][-1:] for cell in cells]
        matches = [len(cell) > 2 and _QUOTED.fullmatch(cell) for cell in cells]
        all_quoted = sum(map(bool, matches)) > 1
        for i, match in enumerate(matches):
            if match and (all_quoted or set(match[1]) & set('",;\n')):
                cells[i] = match[1].replace('""', '"')
            elif all_quoted and cells[i] == '""':
                cells[i] = ""
        return cells

    def exact_cells(self, line: str) -> list[str]:
        """The cells' values as pandas reads them, spaces included, so that offsets index them."""
        return self.cells(line)

    def write(self, value: str) -> str:
        return value

    def chunks(self, source: Source) -> Iterator[Chunk]:
        """The file, in the chunks that `rows` takes."""
        return source.chunks(ROWS)

    def rows(self, source: Source, chunks: Iterable[Chunk]) -> Iterator[Iterable[tuple[int, str]]]:
        """For each chunk, the rows that it completes, with their line numbers."""
        return (chunk.lines() for chunk in chunks)


class TextTabs(Tabs):
    """Tabs between documents' cells, where a quoted cell may hold newlines and tabs.

    Many such files have no quoting at all, so a quote that is not properly closed is a character.
    With `plain_rows`, a quote that is closed only after a line with a tab is a character too.
    """

    _CELL = re.compile(f'"{_INSIDE}"(?=\t|\\Z)|[^\t]*')
    _LEFT_OPEN = re.compile(f'"{_INSIDE}')

    def __init__(self, width: int = 0, plain_rows: bool = False) -> None:
        self._width, self._plain_rows = width, plain_rows

    def split(self, line: str) -> list[str]:
        cells = line.split("\t")
        if '"' not in line or len(cells) <= self._width:
            return cells
        cells, start = [], 0
        while start <= len(line) and (match := self._CELL.match(line, start)):
            cells.append(match[0])
            start = match.end() + 1
        return cells

    def cells(self, line: str) -> list[str]:
        return [cell.strip(" ") for cell in self.exact_cells(line)]

    def exact_cells(self, line: str) -> list[str]:
        if '"' not in line:
            return line.split("\t")
        cells = self.split(line)
        return [
            match[1].replace('""', '"')
            if (match := _QUOTED.fullmatch(cell))
            else (value if value != cell.strip(" ") else cell)  # as R escapes quotes
            for cell, value in zip(cells, super().cells(line), strict=True)
        ]

    def chunks(self, source: Source) -> Iterator[Chunk]:
        return source.as_written()

    def rows(self, source: Source, chunks: Iterable[Chunk]) -> Iterator[Lines]:
        held: list[tuple[int, str, str]] = []
        size = 0
        for chunk in chunks:
            rows: Lines = []
            for number, line, end in chunk.lines_with_ends():
                if held and self._continues_cell(line):
                    held.append((number, line, end))
                    if (size := size + len(line) + len(end)) > MAX_UNBROKEN:
                        raise source.too_long(held[0][0], "a record", "close its quote")
                    if not self._ends_open('"' + line):
                        rows.append(self._joined(source, held))
                        held = []
                    continue
                rows += [row[:2] for row in held]  # the quote that was open was only a character
                held, line, size = [], line.lstrip("\ufeff"), len(line)
                if '"' in line and self._ends_open(line):
                    held.append((number, line, end))
                else:
                    rows.append((number, line))
            yield rows
        yield [row[:2] for row in held]

    def _continues_cell(self, line: str) -> bool:
        inside = self._LEFT_OPEN.match('"' + line)
        assert inside is not None
        if self._plain_rows and "\t" in inside[0]:
            return False
        return line[inside.end() - 1 :][:2] in ("", '"', '"\t')

    def _ends_open(self, line: str) -> bool:
        start = 0
        while start < len(line) and (cell := self._CELL.match(line, start)):
            if self._LEFT_OPEN.fullmatch(line, start):
                return True
            start = cell.end() + 1
        return False

    def _joined(self, source: Source, held: list[tuple[int, str, str]]) -> tuple[int, str]:
        if self._width > 1 and all(line.count("\t") == self._width - 1 for _, line, _ in held):
            raise source.error(
                held[0][0],
                f"a quote opens here and closes in line {held[-1][0]}, but each of those lines "
                "could be a record; add --input-format csv if quotes enclose cells, or "
                "--input-format vertical if they are part of the text",
            )
        return held[0][0], "".join(line + end for _, line, end in held[:-1]) + held[-1][1]


class HeadedTabs(Tabs):
    """Tabs under a header, where an apostrophe may keep a cell from being a formula."""

    def cells(self, line: str) -> list[str]:
        cells = super().cells(line)
        return list(map(_without_apostrophe, cells)) if "'" in line else cells


class SheetTabs(HeadedTabs):
    """Tabs as we write them for pandas and spreadsheets: with quotes, and with no formulas."""

    special_bytes = b'"=+-@'

    def write(self, value: str) -> str:
        value = _with_apostrophe(value)
        return '"' + value.replace('"', '""') + '"' if '"' in value else value


class Spaces(Tabs):
    """Cells between runs of spaces."""

    separator = " "
    _CELL = re.compile(r"[^ \t]+")

    def split(self, line: str) -> list[str]:
        return line.split() if line.isascii() else self._CELL.findall(line)

    def cells(self, line: str) -> list[str]:
        return self.split(line) or [""]


class QuotedSpaces(Spaces):
    """Quoted cells between spaces, as R's write.table saves them."""

    _CELL = re.compile(r'"(?:\\"|[^"])*"(?![^ \t])|[^ \t]+')

    def split(self, line: str) -> list[str]:
        return self._CELL.findall(line)

    def cells(self, line: str) -> list[str]:
        return [
            cell[1:-1].replace('\\"', '"') if len(cell) > 1 and cell[0] == '"' else cell
            for cell in self.split(line) or [""]
        ]

    def write(self, value: str) -> str:
        return '"' + value.replace('"', '\\"') + '"'


class Csv(Tabs):
    """CSV, split here because the `csv` module cannot give a cell back as it was written."""

    def __init__(self, separator: str = ",") -> None:
        self.separator = separator
        self._cell = re.compile(f' *"{_INSIDE}" *(?={separator}|\\Z)|(?! *")[^{separator}]*')
        self.special_bytes = f'"\r\n{separator}=+-@'.encode()
        self._special = re.compile(f'["\r\n{separator}]')

    @classmethod
    def of(cls, lines: list[str]) -> "Csv":
        """The dialect whose separator gives most lines as many cells as the first."""

        def fit(dialect: Csv) -> tuple[int, int]:
            widths = []
            for line in lines:
                with suppress(ValueError):
                    widths.append(len(dialect.split(line)))
            return (widths.count(widths[0]), widths[0]) if widths and widths[0] > 1 else (0, 0)

        return max(map(cls, ",;\t"), key=fit)

    def split(self, line: str) -> list[str]:
        if '"' not in line:
            return line.split(self.separator)
        cells, start = [], 0
        while start <= len(line):
            if not (match := self._cell.match(line, start)):
                raise OpenQuoteError if _OPEN.fullmatch(line, start) else ValueError
            cells.append(match[0])
            start = match.end() + 1
        return cells

    def cells(self, line: str) -> list[str]:
        cells = self.split(line)
        if " " in line:
            cells = [cell.strip(" ") for cell in cells]
        if '"' in line:
            cells = [c[1:-1].replace('""', '"').strip(" ") if c[:1] == '"' else c for c in cells]
        return list(map(_without_apostrophe, cells)) if "'" in line else cells

    def exact_cells(self, line: str) -> list[str]:
        return list(map(_unquoted, self.split(line))) if '"' in line else self.split(line)

    def write(self, value: str) -> str:
        value = _with_apostrophe(value)
        return '"' + value.replace('"', '""') + '"' if self._special.search(value) else value

    def chunks(self, source: Source) -> Iterator[Chunk]:
        return source.as_written()

    def rows(self, source: Source, chunks: Iterable[Chunk]) -> Iterator[Lines]:
        held: list[str] = []  # the lines of a row whose quote is open, with their line ends
        first = size = 0
        invalid = (
            'not valid CSV; close the quote, and write a " inside a cell as "", '
            'or a " token as """"'
        )
        for chunk in chunks:
            rows: Lines = []
            for number, line, end in chunk.lines_with_ends():
                if not held:
                    first, size, line = number, 0, line.lstrip("\ufeff")
                    if '"' not in line or _COMMENT.match(line):
                        rows.append((number, line))
                        continue
                if (size := size + len(line) + len(end)) > MAX_UNBROKEN:
                    raise source.too_long(first, "a record", "close its quote if one is open")
                try:  # each line is looked at once, as if its open cell began there
                    self.split('"' + line if held else line)
                except OpenQuoteError:
                    held += line, end
                    continue
                except ValueError:
                    if held:  # there is no telling where the row should have ended
                        raise source.error(first, invalid) from None
                    source.reject(first, invalid)
                    line = self.separator  # an empty row keeps the numbers of the others
                rows.append((first, "".join(held) + line))
                held = []
            yield rows
        if held:
            raise source.error(first, invalid)


def _unquoted(cell: str) -> str:
    """A CSV cell's value. After a space pandas keeps the quotes, so there they become spaces."""
    if cell[:1] == '"':
        return cell.rstrip(" ")[1:-1].replace('""', '"')
    if match := _QUOTED.fullmatch(cell.strip(" ")):
        return " " * (cell.index('"') + 1) + match[1].replace('""', '" ')
    return cell


def _with_apostrophe(value: str) -> str:
    return "'" + value if _FORMULA.match(value) and not _NEGATIVE.fullmatch(value) else value


def _without_apostrophe(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
