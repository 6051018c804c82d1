"""How the lines of a table divide into cells, as editors, spreadsheets, pandas and R save them."""

import re
from collections.abc import Iterable, Iterator

from hmm_pos.formats.core.base import one_line
from hmm_pos.formats.core.source import MAX_UNBROKEN, ROWS, Chunk, Source

_INSIDE = r'[^"]*+(?:""[^"]*+)*'
_QUOTED = re.compile(f'"({_INSIDE})"')
_COMMENT = re.compile(r"# [\w. ]+ =")
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*\s*[=+\-@]")
_NEGATIVE = re.compile(r"-[0-9]+(\.[0-9]+)?")  # a plain number is no formula

Lines = Iterable[tuple[int, str]]  # each with its number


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

    def table(self, rows: Iterable[Iterable[str]]) -> str:
        cells = ((self.write(one_line(cell)) for cell in row) for row in rows)
        return "".join(self.separator.join(row) + "\n" for row in cells)

    def rows(self, source: Source, chunks: Iterable[Chunk] | None = None) -> Iterator[Lines]:
        """For each chunk of the file, or of the given `chunks`, the rows that it completes."""
        return (chunk.lines() for chunk in chunks or source.chunks(ROWS))


class TextTabs(Tabs):
    """Tabs between documents' cells, where a quoted cell may hold newlines and tabs.

    Many such files have no quoting at all, so a quote that is not properly closed is a character.
    With `plain_rows`, a quote that is closed only after a line with a tab is a character too.
    """

    _CELL = f'(?>"{_INSIDE}"(?=\t|\\Z)|[^\t]*)'
    _CELLS = re.compile(f"\t({_CELL})")
    _ENDS_OPEN = re.compile(f'(?:{_CELL}\t)*?"{_INSIDE}')
    _REST_OF_CELL = re.compile(f'({_INSIDE})(?:"(?=\t|\\Z)|\\Z)')

    def __init__(self, width: int = 0, plain_rows: bool = False) -> None:
        self._width, self._plain_rows = width, plain_rows

    def split(self, line: str) -> list[str]:
        cells = line.split("\t")
        if '"' not in line or len(cells) <= self._width:
            return cells
        return self._CELLS.findall("\t" + line)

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

    def rows(self, source: Source, chunks: Iterable[Chunk] | None = None) -> Iterator[Lines]:
        held: list[tuple[int, str]] = []  # the lines of a row whose quote is open, with their ends
        size = 0
        for chunk in chunks or source.as_written():
            rows = []
            for number, written in chunk.lines_with_ends():
                line = written.rstrip("\r\n")
                rest = held and self._REST_OF_CELL.match(line)
                if rest and not (self._plain_rows and "\t" in rest[1]):
                    held.append((number, written))
                    if (size := size + len(written)) > MAX_UNBROKEN:
                        raise source.too_long(held[0][0], "a record", "close its quote")
                    if not self._ENDS_OPEN.fullmatch('"' + line):
                        rows.append(self._joined(source, held))
                        held = []
                    continue
                rows += [(n, x.rstrip("\r\n")) for n, x in held]  # their quote was a character
                held, line, size = [], line.lstrip("\ufeff"), len(line)
                if '"' in line and self._ENDS_OPEN.fullmatch(line):
                    held.append((number, written.lstrip("\ufeff")))
                else:
                    rows.append((number, line))
            yield rows
        yield [(n, x.rstrip("\r\n")) for n, x in held]

    def _joined(self, source: Source, held: list[tuple[int, str]]) -> tuple[int, str]:
        if self._width > 1 and all(line.count("\t") == self._width - 1 for _, line in held):
            raise source.error(
                held[0][0],
                f"a quote opens here and closes in line {held[-1][0]}, but each of those lines "
                "could be a record; add --input-format csv if quotes enclose cells, or "
                "--input-format vertical if they are part of the text",
            )
        return held[0][0], "".join(line for _, line in held).rstrip("\r\n")


class HeadedTabs(Tabs):
    """Tabs under a header, where an apostrophe may keep a cell from being a formula."""

    def cells(self, line: str) -> list[str]:
        cells = super().cells(line)
        return list(map(_without_apostrophe, cells)) if "'" in line else cells


class SheetTabs(HeadedTabs):
    """Tabs as we write them for pandas and spreadsheets: with quotes, and with no formulas."""

    special_bytes = b'"=+-@'
    _needs_quotes = re.compile('"')

    def write(self, value: str) -> str:
        if _FORMULA.match(value) and not _NEGATIVE.fullmatch(value):
            value = "'" + value
        return '"' + value.replace('"', '""') + '"' if self._needs_quotes.search(value) else value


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


class Csv(SheetTabs):
    """CSV, split here because the `csv` module cannot give a cell back as it was written."""

    def __init__(self, separator: str = ",") -> None:
        self.separator = separator
        cell = f'(?: *"{_INSIDE}" *|(?! *")[^{separator}]*+)'
        self._cells = re.compile(f"{separator}({cell})(?={separator}|\\Z)")
        # A valid row, or the first line of one. Then the group "open" has the unfinished cell.
        self._row = re.compile(f'(?:{cell}{separator})*(?:{cell}|(?P<open> *"{_INSIDE}))')
        self.special_bytes = f'"\r\n{separator}=+-@'.encode()
        self._needs_quotes = re.compile(f'["\r\n{separator}]')

    @classmethod
    def of(cls, lines: list[str]) -> "Csv":
        """The dialect whose separator gives most lines as many cells as the first."""

        def fit(dialect: Csv) -> tuple[int, int]:
            matches = filter(None, map(dialect._row.fullmatch, lines))
            widths = [len(dialect.split(row[0])) for row in matches if not row["open"]]
            return (widths.count(widths[0]), widths[0]) if widths and widths[0] > 1 else (0, 0)

        return max(map(cls, ",;\t"), key=fit)

    def split(self, line: str) -> list[str]:
        if '"' not in line:
            return line.split(self.separator)
        return self._cells.findall(self.separator + line)

    def cells(self, line: str) -> list[str]:
        cells = self.split(line)
        if " " in line:
            cells = [cell.strip(" ") for cell in cells]
        if '"' in line:
            cells = [c[1:-1].replace('""', '"').strip(" ") if c[:1] == '"' else c for c in cells]
        return list(map(_without_apostrophe, cells)) if "'" in line else cells

    def exact_cells(self, line: str) -> list[str]:
        return list(map(_unquoted, self.split(line))) if '"' in line else self.split(line)

    def rows(self, source: Source, chunks: Iterable[Chunk] | None = None) -> Iterator[Lines]:
        held: list[str] = []  # the lines of a row whose quote is open, with their line ends
        first = size = 0
        invalid = (
            'not valid CSV; close the quote, and write a " inside a cell as "", '
            'or a " token as """"'
        )
        for chunk in chunks or source.as_written():
            rows = []
            for number, written in chunk.lines_with_ends():
                if not held:
                    first, size, written = number, 0, written.lstrip("\ufeff")
                line = written.rstrip("\r\n")
                if not held and ('"' not in line or _COMMENT.match(line)):
                    rows.append((number, line))
                    continue
                if (size := size + len(written)) > MAX_UNBROKEN:
                    raise source.too_long(first, "a record", "close its quote if one is open")
                # Each line is looked at once, as if its open cell began there.
                match = self._row.fullmatch('"' + line if held else line)
                if match and match["open"]:
                    held.append(written)
                    continue
                if not match:
                    if held:  # there is no telling where the row should have ended
                        raise source.error(first, invalid)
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


def _without_apostrophe(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell) else cell
