"""The layout of a table, decided once from its first rows. Mixed evidence is an error."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from hmm_pos.formats import FormatError
from hmm_pos.formats.core import headings
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.source import Chunk, Source
from hmm_pos.formats.table.dialects import (
    Csv,
    HeadedTabs,
    QuotedSpaces,
    SheetTabs,
    Spaces,
    Tabs,
    TextTabs,
)
from hmm_pos.formats.table.guess_columns import Roles

XML = (".vert", ".vrt")  # corpus managers' files
_TAGS = re.compile(r"""(?:<[/?!]?[A-Za-z-](?:"[^"]*"|[^<>"\t])*>[ \t]*)+""")
UNITS = "s|p|sentence|seg|text|doc|corpus"
# Markup in any file. A line such as <unk> may be a token, in a file that has none of this.
_MARKUP = re.compile(rf"<(?:[/?!]|(?:{UNITS})>|[^>]*(?:=|/>))")
_COMMENT = re.compile(r"%%( |$)|#(begin|end) document|# ?new(doc|par)\b|# [\w.: -]+ =|#[\w.]+ = ")
_ENDS_SENTENCE = re.compile(rf"</?(?:{UNITS})[ >]|-DOCSTART-|#(begin|end) document")
STARTS_ASIDE = frozenset("#%<-")


@dataclass
class Layout:
    """Columns count from 0."""

    dialect: Tabs
    marked_up: bool = False  # so & and < may be escaped
    has_breaks: bool = False  # blank lines stand between its rows
    marks_sentences: bool = False  # with <s>
    width: int = 1
    header: list[str] | None = None
    unnamed: int = 0  # 1 if the header lacks a cell for the first column, as R writes it
    word: int = 0
    tag: int | None = None
    lemma: int | None = None
    text: int | None = None  # set if the rows are documents, and not words
    id: int | None = None
    groups: list[int] = field(default_factory=list)  # a new value starts a sentence
    position: int | None = None  # the word's number
    sample: list[list[str]] = field(default_factory=list)  # the first rows, without the header

    @property
    def names(self) -> list[str]:
        return [""] * self.unnamed + (self.header or [])

    def column(self, i: int) -> list[str]:
        return [row[i] for row in self.sample if i < len(row) and row[i]]

    def is_aside(self, line: str) -> bool:
        """Whether a line that has no space around it is a comment or markup."""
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
            cells = line.split()
            wordy = len(cells) > 1 and re.search("[a-z]{4}", cells[1])
            return cells[0] == "#" and (bool(wordy) or 1 < self.width < len(cells))
        line = line.rstrip(self.dialect.separator)
        first, _, rest = line.partition(self.dialect.separator)
        return " " in first and not rest and not self.is_spaced_token(line)

    def is_spaced_token(self, line: str) -> bool:
        return self.width == 2 and bool(re.fullmatch(r"#\S* ([A-Z$]{2,5}|#)", line))


def is_markup(line: str) -> bool:
    return bool(_MARKUP.match(line) and _TAGS.fullmatch(line))


def has_sentence_markup(lines: list[str]) -> bool:
    return any(re.search("<s[ >]", line) for line in lines if "<s" in line)


def ends_sentence(aside: str) -> bool:
    return bool(_ENDS_SENTENCE.search(aside))


def decide(source: Source, head: list[str], choices: ReadOptions, is_csv: bool) -> Layout:
    lines = [line.strip(" ") for line in head]
    marked_up = source.extension in (*XML, ".tt") or any(map(is_markup, lines))
    layout = Layout(Tabs(), marked_up)
    layout.marks_sentences = has_sentence_markup(lines)

    def is_row(line: str) -> bool:
        return bool(line.strip()) and not (line[0] in STARTS_ASIDE and layout.is_aside(line))

    layout.dialect = dialect = _dialect(source, list(filter(is_row, lines)), choices, is_csv)
    layout.width = len(next((dialect.cells(x) for x in lines if re.match(r'[^#<%"]+$', x)), [""]))
    rows: list[tuple[int, list[str]]] = []
    joiner = dialect
    if type(dialect) is Tabs and _has_texts(lines, choices):
        joiner = TextTabs(plain_rows=choices.format == "vertical")
    blank = {number for number, line in enumerate(lines[:-1], 1) if not line}
    for number, line in enumerate(lines):  # so that a quote in a comment opens nothing
        lines[number] = line if is_csv or joiner is not dialect or is_row(line) else ""
    with suppress(FormatError):  # the head may end inside a cell; reading will report the rest
        for part in joiner.rows(source, [Chunk("\n".join(lines) + "\n", 1, False)]):
            for number, line in part:
                layout.has_breaks |= number in blank and bool(rows)
                if is_row(line):
                    rows.append((number, joiner.cells(line)))
    rows = [(number, cells) for number, cells in rows if any(cells)]
    if rows:
        Roles(source, layout, choices, rows).assign()
    else:
        layout.tag = 1
    if layout.text is not None and type(dialect) is Tabs:
        layout.dialect = TextTabs(layout.width, plain_rows=choices.format == "vertical")
    elif layout.header and type(dialect) is Tabs:
        layout.dialect = HeadedTabs()
    return layout


def _has_texts(lines: list[str], choices: ReadOptions) -> bool:
    first = next(filter(None, lines), "").split("\t")
    texts = headings.find(first, headings.TEXT) and not headings.find(first, headings.WORD[:-1])
    return bool(choices.text_column or (texts and not headings.find(first, headings.TAG[:-1])))


def _dialect(source: Source, rows: list[str], choices: ReadOptions, is_csv: bool) -> Tabs:
    if is_csv:
        return Csv.of([row for row in rows if row.strip(",; \t")])
    names = rows[0].split("\t") if rows else []  # `review` and `tag` write these two headers
    if "rivals" in names or names[:4] == ["id", "sentence", "word", "tag"]:
        return SheetTabs()
    tabbed = headings.share(rows, lambda row: "\t" in row) > 0.3
    if not rows or tabbed or choices.text_column:
        return Tabs()
    if re.fullmatch(r'"[^"]*"( "[^"]*")+', rows[0]):
        return QuotedSpaces()
    if headings.share(rows, lambda row: " " in row) <= 0.5:
        return Tabs()
    expected = not choices.tagging and source.extension not in XML
    if (
        expected
        or source.extension in (".conll", ".tt", ".tts")
        or choices.word_column not in (None, "1", 1)
    ):
        return Spaces()
    split = [row.split() for row in rows]  # columns, or else a sentence on each line?
    width = min(map(len, split))
    labels = ([row[i] for row in split[1:] or split] for i in range(1, width))
    even = len(set(map(len, split))) == 1 or width > 10
    return Spaces() if even and any(map(headings.are_capitals, labels)) else Tabs()
