"""Deciding a table's layout, once, from its first lines."""

import re
from contextlib import suppress

from hmm_pos._util.errors import FormatError
from hmm_pos.formats.core import cells, headings
from hmm_pos.formats.core.base import ReadOptions
from hmm_pos.formats.core.source import Chunk, Source
from hmm_pos.formats.table import columns, dialects
from hmm_pos.formats.table.dialects import Spaces, Tabs, TextTabs
from hmm_pos.formats.table.layout import Layout, has_sentence_markup, is_markup

_VERTICAL = (".vert", ".vrt")  # corpus managers' files, in which only a tab divides cells
_TABBED_SHARE = 0.3  # a row whose other cells are empty may lack its tab
_WIDE = 10  # sentences are not all longer than this, but CoNLL-2012's rows are


def decide(source: Source, head: list[str], options: ReadOptions, is_csv: bool) -> Layout:
    lines = [line.strip(" ") for line in head]
    marked_up = source.extension in (*_VERTICAL, ".tt") or any(map(is_markup, lines))
    layout = Layout(Tabs(), marked_up, marks_sentences=has_sentence_markup(lines))
    layout.dialect = _dialect(source, list(filter(layout.is_row, lines)), options, is_csv)
    rows = _first_rows(source, lines, layout, options)
    if not rows:
        layout.tag = 1
        return layout
    layout.sample = [row for _, row in rows]
    try:
        if columns.has_header(layout, options):
            layout.take_header()
        layout.find_published()
        layout.width = len(layout.names) or max(map(len, layout.sample))
        columns.assign(layout, options)
    except columns.UnclearError as error:
        raise source.error(rows[0][0], str(error)) from None
    if layout.text is not None and type(layout.dialect) is Tabs:
        layout.dialect = TextTabs(layout.width, plain_rows=options.format == "vertical")
    elif layout.header and type(layout.dialect) is Tabs:
        layout.dialect = dialects.HeadedTabs()
    return layout


def _first_rows(
    source: Source, lines: list[str], layout: Layout, options: ReadOptions
) -> list[tuple[int, list[str]]]:
    """The line number and the cells of each row. Also sets `has_breaks`, and a first `width`."""
    dialect = layout.dialect
    layout.width = len(next((dialect.cells(x) for x in lines if re.match(r'[^#<%"]+$', x)), [""]))
    blank = {number for number, line in enumerate(lines[:-1], 1) if not line}
    if type(dialect) is Tabs and _has_texts(lines, options):
        dialect = TextTabs(plain_rows=options.format == "vertical")
    rows: list[tuple[int, list[str]]] = []
    with suppress(FormatError):  # the head may end inside a cell; reading will report the rest
        for part in dialect.rows(source, [Chunk("\n".join(lines) + "\n", 1)]):
            for number, line in part:
                layout.has_breaks |= number in blank and bool(rows)
                if layout.is_row(line) and any(row := dialect.cells(line)):
                    rows.append((number, row))
    if layout.width > 1 and cells.are_ids([row[0] for _, row in rows if row[0][:1] != "#"]):
        # Where the rows are numbered, "#" starts a comment or a header, and is no token.
        return [(n, row) for n, row in rows if row[0][:1] != "#" or columns.is_header(row)]
    return rows


def _has_texts(lines: list[str], options: ReadOptions) -> bool:
    """Whether a cell may be a document, which can run over several lines."""
    first = next(filter(None, lines), "").split("\t")
    of_tokens = headings.find(first, headings.ONLY_WORD + headings.ONLY_TAG)
    return bool(options.text_column or (headings.find(first, headings.TEXT) and not of_tokens))


def _dialect(source: Source, rows: list[str], options: ReadOptions, is_csv: bool) -> Tabs:
    if is_csv:
        return dialects.Csv.of([row for row in rows if row.strip(",; \t")])
    names = rows[0].split("\t") if rows else []  # `review` and `tag` write such headers
    if "rivals" in names or (names[:1] in (["id"], ["source"]) and {"word", "sentence"} < {*names}):
        return dialects.SheetTabs()
    if not rows or options.text_column or cells.share(rows, lambda x: "\t" in x) > _TABBED_SHARE:
        return Tabs()
    if re.fullmatch(r'"[^"]*"( "[^"]*")+', rows[0]):
        return dialects.QuotedSpaces()
    if 2 * sum(" " in row for row in rows) <= len(rows):
        return Tabs()
    needs_columns = not options.tagging and source.extension not in _VERTICAL
    needs_columns |= options.word_column not in (None, "1", 1)
    if needs_columns or source.extension in (".conll", ".tt", ".tts"):
        return Spaces()
    split = [row.split() for row in rows]  # columns, or else a sentence on each line?
    width = min(map(len, split))
    labels = ([row[i] for row in split[1:] or split] for i in range(1, width))
    is_even = len(set(map(len, split))) == 1 or width > _WIDE
    return Spaces() if is_even and any(map(cells.are_capitals, labels)) else Tabs()
