"""How the lines of a table divide into cells, as editors, spreadsheets, pandas and R save them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress

from hmm_pos.formats.source import MAX_UNBROKEN, Piece, Source

_INSIDE = r'[^"]*(?:""[^"]*)*'
_QUOTED = re.compile(f'"({_INSIDE})"')
_OPEN = re.compile(f' *"{_INSIDE}')
_COMMENT = re.compile(r"# [\w. ]+ =")
# A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*[=+\-@]")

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
        """Their values."""
        cells = line.split("\t")
        if " " in line:
            cells = [cell.strip(" ") for cell in cells]
        if '"' not in line:
            return cells
        if '\\"' in line and sum(cell[:1] == cell[-1:] == '"' for cell in cells) > 1:  # as R writes
            cells = [cell[:1] + cell[1:-1].replace('\\"', '""') + cell[1:][-1:] for cell in cells]
        matches = [len(cell) > 2 and _QUOTED.fullmatch(cell) for cell in cells]
        all_quoted = sum(map(bool, matches)) > 1
        return [
            match[1].replace('""', '"')
            if match and (all_quoted or set(match[1]) & set('",;\n'))
            else ""
            if cell == '""' and all_quoted
            else cell
            for cell, match in zip(cells, matches, strict=True)
        ]

    def write(self, value: str) -> str:
        return value

    def rows(self, source: Source, pieces: Iterable[Piece]) -> Iterator[Iterable[tuple[int, str]]]:
        """For each piece, the rows that it completes, with their line numbers."""
        return (piece.lines() for piece in pieces)


class TextTabs(Tabs):
    """The same for documents, where a quoted cell may hold newlines."""

    _GOES_ON = re.compile(r'[^"\t]*(?:""[^"\t]*)*("(?:\t.*)?)?')

    def rows(self, source: Source, pieces: Iterable[Piece]) -> Iterator[Lines]:
        held: Lines = []
        for piece in pieces:
            rows: Lines = []
            for number, line in piece.lines():
                if held and len(held) < 10_000 and (match := self._GOES_ON.fullmatch(line)):
                    held.append((number, line))
                    if not match[1]:
                        continue
                    number, line = held[0][0], "\n".join(part for _, part in held)
                else:  # any quote that was open was only a character
                    rows += held
                is_open = '"' in line and _OPEN.fullmatch(line.rpartition("\t")[2])
                held = []
                (held if is_open else rows).append((number, line))
            yield rows
        yield held


class SheetTabs(Tabs):
    """The same for `hmm-pos review`, which writes for a spreadsheet: formulas are disarmed."""

    def cells(self, line: str) -> list[str]:
        return [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in super().cells(line)]

    def write(self, value: str) -> str:
        if _FORMULA.match(value):
            value = "'" + value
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
    """As R's write.table saves them."""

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
    """The `csv` module cannot give a cell back as it was written, so rows are split here."""

    def __init__(self, separator: str = ",") -> None:
        self.separator = separator
        self._cell = re.compile(f' *"{_INSIDE}" *(?={separator}|\\Z)|(?! *")[^{separator}]*')
        self.special_bytes = f'"\n{separator}=+-@'.encode()
        self._special = re.compile(f'["\n{separator}]')

    @classmethod
    def of(cls, lines: list[str]) -> "Csv":
        """With the separator that gives most lines as many cells as the first."""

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
        if "'" in line:
            cells = [c[1:] if c[:1] == "'" and _FORMULA.match(c) else c for c in cells]
        return cells

    def write(self, value: str) -> str:
        if _FORMULA.match(value):
            value = "'" + value
        return '"' + value.replace('"', '""') + '"' if self._special.search(value) else value

    def rows(self, source: Source, pieces: Iterable[Piece]) -> Iterator[Lines]:
        held: list[str] = []
        first = size = 0
        advice = 'close the quote, and write a " inside a cell as "", or a " token as """"'
        for piece in pieces:
            rows: Lines = []
            for number, line in piece.lines():
                if not held and ('"' not in line or _COMMENT.match(line)):
                    rows.append((number, line))
                    continue
                first, size = (first, size + len(line) + 1) if held else (number, 0)
                held.append(line)
                if size > MAX_UNBROKEN:
                    raise source.error(first, f"not valid CSV; {advice}")
                if len(held) == 1 or '"' in line.replace('""', ""):
                    try:
                        self.split(row := "\n".join(held))
                    except OpenQuoteError:
                        continue
                    except ValueError:
                        raise source.error(first, f"not valid CSV; {advice}") from None
                    rows.append((first, row))
                    held = []
            yield rows
        if held:
            raise source.error(first, f"not valid CSV; {advice}")
