"""A table's layout: which column is which, and which lines are comments or markup."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from hmm_pos.data import rows_of
from hmm_pos.formats.core import cells
from hmm_pos.formats.table.dialects import Csv, Spaces, Tabs

_TAGS = re.compile(r"""(?:<[/?!]?[A-Za-z-](?:"[^"]*"|[^<>"\t])*>[ \t]*)+""")
_UNITS = "s|p|sentence|seg|text|doc|corpus"
# Markup in any file. A line such as <unk> may be a token, in a file that has none of this.
_MARKUP = re.compile(rf"<(?:[/?!]|(?:{_UNITS})>|[^>]*(?:=|/>))")
_COMMENT = re.compile(r"%%( |$)|#(begin|end) document|# ?new(doc|par)\b|# [\w.: -]+ =|#[\w.]+ = ")
ENDS_SENTENCE = re.compile(rf"</?(?:{_UNITS})[ >]|-DOCSTART-|#(begin|end) document")
STARTS_ASIDE = frozenset("#%<-")  # an aside is a line of markup or a comment
# Published formats whose columns have fixed places. The heading "-" is a column that is not read.
_PUBLISHED = rows_of("table_layouts.tsv")
# What a column must hold to fit each of these headings. Any column fits any other heading.
_TESTS: dict[str, Callable[[list[str]], bool]] = {
    "doc_id": lambda column: len(set(column)) == 1 or cells.are_runs(column),
    "id": cells.are_ids,
    "word_id": lambda column: cells.are_ids(column) and cells.are_counting(column),
    "word": lambda column: not cells.are_ids(column),
    "head": cells.are_ids,
    "relation": lambda column: cells.share(column, lambda cell: cell[0].isalpha()) == 1,
}


@dataclass
class Layout:
    """How one table is read. Columns count from 0."""

    dialect: Tabs
    marked_up: bool = False  # the file has markup, so & and < may be escaped
    has_breaks: bool = False  # blank lines stand between some rows
    marks_sentences: bool = False  # the file puts its sentences in <s>
    published: list[str] = field(default_factory=list)  # the headings of a published format
    is_ragged: bool = False  # that format's number of columns may differ from row to row
    width: int = 1
    header: list[str] | None = None
    unnamed: int = 0  # 1 if the header lacks a cell for the first column, as R writes it
    word: int = 0
    tag: int | None = None
    lemma: int | None = None
    text: int | None = None  # the column of documents, if the rows are not words
    id: int | None = None  # the column that names each document
    groups: list[int] = field(default_factory=list)  # a new value in one starts a sentence
    position: int | None = None  # the column that numbers a sentence's words
    sample: list[list[str]] = field(default_factory=list)  # the first rows, without the header

    @property
    def names(self) -> list[str]:
        return [""] * self.unnamed + (self.header or [])

    @property
    def format(self) -> str:
        return "csv" if isinstance(self.dialect, Csv) else "tsv"

    def column(self, i: int) -> list[str]:
        """The filled cells of a column of the sample."""
        return [row[i] for row in self.sample if i < len(row) and row[i]]

    def take_header(self) -> None:
        """Move the first row of the sample, and any repeats of it, to `header`."""
        self.header = header = self.sample[0]
        self.sample = [row for row in self.sample if row != header]
        are_longer = all(len(row) == len(header) + 1 for row in self.sample)
        self.unnamed = int(are_longer and cells.are_counting(self.column(0)))

    def find_published(self) -> None:
        """Take the headings of the first published format that the sample fits, if any."""
        width = max(map(len, self.sample), default=0)
        for _, headings, least_width, ragged in _PUBLISHED:
            tested = ((i, name) for i, name in enumerate(headings.split()) if name in _TESTS)
            if width >= int(least_width) and all(_TESTS[x](self.column(i)) for i, x in tested):
                self.published, self.is_ragged = headings.split(), bool(ragged)
                return

    @property
    def is_simple(self) -> bool:
        """Whether the word comes first, before a tab, and no line depends on another."""
        return type(self.dialect) is Tabs and not (self.word or self.header or self.published)

    def is_row(self, line: str) -> bool:
        return bool(line.strip()) and not self.is_aside(line)

    def is_aside(self, line: str) -> bool:
        """Whether a line that has no space around it is a comment or markup."""
        if line[:1] not in STARTS_ASIDE:
            return False
        if line[0] == "<":
            clear = self.marked_up or self.width > 1 or _MARKUP.match(line)
            return bool(clear and _TAGS.fullmatch(line))
        if line.startswith("-DOCSTART-") or _COMMENT.match(line):
            return True
        if line[0] != "#":
            return False
        if self.word > 0 and self.header is None:
            return True
        if isinstance(self.dialect, Spaces):  # "# # B-NP" and "#fun NN" are tokens
            row = line.split()
            wordy = len(row) > 1 and re.search("[a-z]{4}", row[1])
            return row[0] == "#" and (bool(wordy) or 1 < self.width < len(row))
        line = line.rstrip(self.dialect.separator)
        first, _, rest = line.partition(self.dialect.separator)
        is_token = self.width == 2 and re.fullmatch(r"#\S* ([A-Z$]{2,5}|#)", line)  # "#fun NN"
        return " " in first and not rest and not is_token


def is_markup(line: str) -> bool:
    return bool(_MARKUP.match(line) and _TAGS.fullmatch(line))


def has_sentence_markup(lines: list[str]) -> bool:
    return any(re.search("<s[ >]", line) for line in lines if "<s" in line)
