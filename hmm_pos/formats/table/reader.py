"""The readers of tables: one for a word in each row, and one for a document in each row."""

from collections.abc import Iterable, Iterator
from itertools import chain, pairwise
from reprlib import repr as brief

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.base import Batch, Reader, ReadOptions, each_on_one_line, lemmas_of
from hmm_pos.formats.core.source import CHUNK, LINE_END, LONG_CHUNK, ROWS, Chunk, Source
from hmm_pos.formats.table.dialects import Spaces
from hmm_pos.formats.table.layout import Layout
from hmm_pos.formats.table.line_parser import Line, LineParser

_NO_LEMMA = ("", "_", "-", "<unknown>", "@card@", "@ord@")


class TableReader(Reader):
    """A token on each line, with any other columns, comments and markup around it."""

    def __init__(self, source: Source, options: ReadOptions, layout: Layout) -> None:
        super().__init__(source, options)
        self.layout, self.output = layout, layout.format
        self._parser = LineParser(source, options, layout)

    def sentences(self) -> Iterator[Sentence]:
        layout = self.layout
        first = layout.names or next(iter(layout.sample), [])
        width = max(len(first), layout.word + 1, (layout.tag or 0) + 1)
        for blocks, _ in self._parser.blocks():
            for block in blocks:
                if words := [line for line in block if line[2]]:
                    yield from _tree_tagger_sentences(self._sentence(words, width))

    def _sentence(self, words: list[Line], width: int) -> Sentence:
        word, lemma, tag = self.layout.word, self.layout.lemma, self.layout.tag or 0
        numbers, lines, rows = map(list, zip(*words, strict=True))
        if set(map(len, rows)) != {width} or not all(map(all, rows)):
            rows = list(map(self._checked, numbers, lines, rows))
        tokens = [(cells[word].strip(), cells[tag].strip()) for cells in rows]
        if not all(map(all, tokens)) or (self.output == "csv" and LINE_END.search("".join(lines))):
            kept = [i for i, cells in enumerate(rows) if cells[word].strip(" \r\n\t")]
            tokens = [(tokens[i][0] or rows[i][word], tokens[i][1] or rows[i][tag]) for i in kept]
            rows, numbers = [rows[i] for i in kept], [numbers[i] for i in kept]
            for number, token in zip(numbers, tokens, strict=True):
                self._check_one_line(number, "".join(token))
        sentence = Sentence(tokens, file=self.source.name, lines=numbers)
        if lemma is not None:
            lemmas = [cells[lemma] if lemma < len(cells) else "" for cells in rows]
            sentence.lemmas = lemmas_of(sentence, lemmas, _NO_LEMMA)
        return sentence

    def _check_one_line(self, number: int, text: str) -> None:
        if LINE_END.search(text):
            raise self.source.error(
                number, 'not valid CSV: a word runs over several lines; write a " token as """"'
            )

    def _checked(self, number: int, line: str, cells: list[str]) -> list[str]:
        """The cells of a row that has an empty cell or an unusual width, or else an error."""
        layout, is_csv = self.layout, self.output == "csv"
        word, tag = layout.word, layout.tag or 0
        if not is_csv and len(cells) == 1:
            cells = Spaces().cells(line)
        if not is_csv and not layout.header and cells[0] and word == 0:
            cells = list(filter(None, cells))  # TnT aligns its columns with several tabs
        if len(cells) > max(word, tag) and cells[tag] in ("_SP", "SPACE") and not cells[word]:
            return cells  # spaCy's token for extra spaces
        if len(cells) <= max(word, tag) or not cells[word] or not cells[tag]:
            fix = "quote any cell that holds the separator"
            if not is_csv:
                fix = "separate them with a tab (for commas or semicolons, add --format csv)"
            raise self.source.error(
                number,
                f"expected a word in column {word + 1} and a tag in column {tag + 1}, "
                f"found {brief(cells)}; give both and {fix}, or delete the line",
            )
        first = layout.names or (layout.sample[0] if layout.sample else cells)
        is_too_wide = layout.header and any(cells[len(first) :])
        may_vary = layout.header or layout.is_ragged
        if is_too_wide or (not may_vary and _size(cells) != _size(first)):
            raise self.source.error(
                number,
                f"found {_size(cells)} columns, {brief(cells)}, but the first row has "
                f"{_size(first)}; give every row the same columns, or add a header row that "
                "names them all",
            )
        return cells

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        if in_full or not self.layout.is_simple:
            return self._by_line()
        # This imports NumPy, which a corpus is read without.
        from hmm_pos.formats.table.fast_path import in_bulk

        self.source.chunk_size *= LONG_CHUNK // CHUNK
        return in_bulk(self.source.chunks(ROWS), self._parser, self.layout.width, self._by_line)

    def _by_line(self, chunks: Iterable[Chunk] | None = None) -> Iterator[Batch]:
        word = self.layout.word
        for blocks, continues in self._parser.blocks(chunks):
            lines = list(chain.from_iterable(blocks))
            words = [[cells[word] for _, _, cells in block if cells] for block in blocks]
            if self.layout.header or self.output == "csv":
                self._check_rows(lines)
                words = list(map(each_on_one_line, words))
            yield Batch(list(filter(None, words)), continues=continues, lines=lines)

    def _check_rows(self, lines: list[Line]) -> None:
        """Refuse a word that runs over lines, and a cell that stands under no heading."""
        layout, width = self.layout, self.layout.width
        for number, line, cells in lines:
            if cells and ("\n" in line or "\r" in line):
                self._check_one_line(number, cells[layout.word].strip())
            if cells and len(cells) > width and layout.header and any(cells[width:]):
                raise self.source.error(
                    number,
                    f"found {_size(cells)} cells under {width} headings; add a heading, or "
                    "quote the cell that holds the separator",
                )


def _size(cells: list[str]) -> int:
    """The number of cells, without empty ones at the end."""
    return max((i for i, cell in enumerate(cells, 1) if cell), default=0)


def _tree_tagger_sentences(sentence: Sentence) -> list[Sentence]:
    """TreeTagger writes no line between sentences: the tag SENT ends one."""
    if ends := [i for i, token in enumerate(sentence[:-2], 1) if token[1] == "SENT"]:
        return [sentence.part(*span) for span in pairwise([0, *ends, len(sentence)])]
    return [sentence] if sentence else []


class DocumentTable(Reader):
    """Counts records as pandas does: a row of empty cells is one, and a blank line is not."""

    def __init__(self, source: Source, options: ReadOptions, layout: Layout) -> None:
        super().__init__(source, options)
        self.layout, self.output = layout, layout.format
        self.traits = frozenset({"texts", "records"})
        if layout.id is not None:
            self.traits |= {"ids", "string ids"}

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        layout, dialect = self.layout, self.layout.dialect
        is_below_header = layout.header is None
        blank = " \t".replace(dialect.separator, "") if layout.width > 1 else " \t"
        for rows in dialect.rows(self.source):
            records = []
            for number, line in rows:
                if not line.strip(blank):
                    continue
                cells = dialect.cells(line)
                if is_below_header:
                    records.append(self._record(number, line, cells))
                else:  # only comments and empty rows may stand above the header
                    is_below_header = cells == layout.header
            if records:
                texts, ids = zip(*records, strict=True)
                yield Batch(texts=texts, ids=ids)

    def _record(self, number: int, line: str, cells: list[str]) -> tuple[bytes, str | None]:
        layout = self.layout
        assert layout.text is not None
        if len(cells) > 1 and cells == layout.header:  # files were joined end to end
            return b"", None
        if len(cells) <= max(layout.text, layout.id or 0) or any(cells[layout.width :]):
            if any(cells):
                self.source.reject(
                    number,
                    f"found {len(cells)} cells, not {layout.width}; put quotes around a text "
                    "that holds the separator or a newline",
                )
            return b"", None
        exact = layout.dialect.exact_cells(line)
        record_id = exact[layout.id] if layout.id is not None and cells[layout.id] else None
        return exact[layout.text].encode("utf-8", "surrogatepass"), record_id
