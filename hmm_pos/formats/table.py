"""A token on each line, with any other columns, comments and markup around it."""

import re
from collections.abc import Iterable, Iterator
from reprlib import repr as brief

from hmm_pos.formats import columns
from hmm_pos.formats.base import (
    MAX_SENTENCE,
    Batch,
    Choices,
    Reader,
    Target,
    Writer,
    lemmas_of,
    one_line,
)
from hmm_pos.formats.cells import Csv, Spaces
from hmm_pos.formats.layout import STARTS_ASIDE, XML, Layout, ends_sentence
from hmm_pos.formats.source import PARAGRAPHS, ROWS, Piece, Source
from hmm_pos.formats.table_writer import Block, TableWriter
from hmm_pos.model.sentence import Sentence

_NO_LEMMA = ("", "_", "-", "<unknown>", "@card@", "@ord@")
_NOT_BARE = (" ", "\t", "%%", '"""', "-DOCSTART-", "\n\n\n")
_MAYBE_NOT_BARE = {"<": r"(?m)<.+>$", '"': r'(?m)"[^"\n]+.*"$', "#": r"#new(doc|par)"}
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&quot;": '"', "&apos;": "'", "&amp;": "&"}


class Table(Reader):
    def __init__(self, source: Source, choices: Choices, layout: Layout) -> None:
        super().__init__(source, choices)
        self.layout = layout
        self.output = "csv" if isinstance(layout.dialect, Csv) else "tsv"
        self.is_bare = self.output == "tsv" and not (
            layout.width > 1 or layout.header or layout.marked_up
        )

    def _blocks(self, pieces: Iterable[Piece], most: float) -> Iterator[tuple[list[Block], bool]]:
        """The blocks that have ended, and whether the last was cut short at `most` lines."""
        layout, source = self.layout, self.source
        cells_of, header, word = layout.dialect.cells, layout.header, layout.word
        groups, position, escaped = layout.groups, layout.position, source.extension in XML
        labels, previous, headed = [""] * len(groups), "", False
        lines, rows, headers = block = Block([], [], [])
        for part in layout.dialect.rows(source, pieces):
            done = []
            for number, line in part:
                bare = line.strip(" ")
                ends = starts = False
                cells = None
                if bare[:1] in STARTS_ASIDE and layout.is_aside(bare):
                    ends = ends_sentence(bare)
                elif not any(cells := cells_of(line)) or (layout.width > 1 and line.isspace()):
                    if bare == ",,," and layout.width == 2 and self.output == "csv":
                        raise source.error(number, 'for a comma tagged as a comma, write ",",","')
                    ends, cells = True, None
                elif cells == header and (len(cells) > 1 or not headed):  # joined files repeat it
                    headers.append(len(lines))
                    headed = True
                    ends, cells = True, None
                else:
                    for i, column in enumerate(groups):
                        if column < len(cells) and cells[column] not in ("", labels[i]):
                            labels[i], starts = cells[column], True
                    if position is not None and position < len(cells):
                        place = cells[position]
                        if place.isdecimal():
                            starts |= place == "0" or (place == "1" and previous != "0")
                            previous = place
                        elif columns.RANGE.fullmatch(place):
                            cells = None
                        elif place and not header and not self.choices.word_column:
                            raise source.error(
                                number,
                                f"column {position + 1} has numbered the words so far, but here "
                                f"holds {brief(place)}; correct the line, or give --word-column",
                            )
                if rows and starts:
                    done.append(block)
                    lines, rows, headers = block = Block([], [], [])
                elif len(lines) >= most and not ends:
                    yield [*done, block], bool(rows)
                    done = []
                    lines, rows, headers = block = Block([], [], [])
                if cells is not None:
                    if escaped and "&" in line:
                        cells = list(map(_unescaped, cells))
                    if (word < len(cells) and cells[word]) or not self.choices.tagging:
                        rows.append((len(lines), number, cells))
                    elif word >= len(cells) and not header:
                        raise source.error(number, f"no word in column {word + 1}; add it")
                lines.append(line)
                if ends:
                    done.append(block)
                    lines, rows, headers = block = Block([], [], [])
            if done:
                yield done, False
        if lines:
            yield [block], False

    def sentences(self) -> Iterator[Sentence]:
        layout = self.layout
        word, lemma, tag = layout.word, layout.lemma, layout.tag
        assert tag is not None
        # CoNLL-2012 has a column for each predicate of a sentence.
        uneven = layout.header is not None or (word == 3 and layout.width >= 12)
        width = 0 if uneven else len(layout.sample[0]) if layout.sample else layout.width
        for blocks, _ in self._blocks(self.source.pieces(ROWS), MAX_SENTENCE):
            for block in blocks:
                sentence, numbers, lemmas = Sentence(file=self.source.name), [], []
                for i, number, cells in block.rows:
                    if len(cells) != (width or layout.width) or len(cells) <= tag or "" in cells:
                        cells = self._checked(number, block.lines[i], cells, uneven)
                        width = width and len(cells)
                    form, label = cells[word], cells[tag]
                    if "\n" in form or "\n" in label:
                        self._check_one_line(number, form.strip() + label)
                    if form.strip(" \n\t"):
                        sentence.append((form.strip() or form, label.strip() or label))
                        numbers.append(number)
                        if lemma is not None:
                            lemmas.append(cells[lemma] if lemma < len(cells) else "")
                sentence.lines = numbers
                if lemma is not None:
                    sentence.lemmas = lemmas_of(sentence, lemmas, _NO_LEMMA)
                yield from _tree_tagger_sentences(sentence) if sentence else ()

    def _check_one_line(self, number: int, text: str) -> None:
        if "\n" in text:
            raise self.source.error(
                number, 'not valid CSV: a word runs over several lines; write a " token as """"'
            )

    def _checked(self, number: int, line: str, cells: list[str], uneven: bool) -> list[str]:
        """The cells of a row that is not just like the first."""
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
        if (
            any(cells[len(first) :])
            if layout.header
            else not uneven and _size(cells) != _size(first)
        ):
            raise self.source.error(
                number,
                f"found {_size(cells)} columns, {brief(cells)}, but the first row has "
                f"{_size(first)}; give every row the same columns, or add a header row that "
                "names them all",
            )
        return cells

    def batches(self) -> Iterator[Batch]:
        if not self.is_bare:
            yield from self._batches(self.source.pieces(ROWS), MAX_SENTENCE)
            return
        for piece in self.source.pieces(PARAGRAPHS):
            if self._only_tokens(piece):
                words = [block.split("\n") for block in piece.text.rstrip("\n").split("\n\n")]
                yield Batch(words, continues=piece.continues)
            else:
                *whole, last = self._batches([piece], float("inf"))
                yield from whole
                yield last._replace(continues=piece.continues)

    def _only_tokens(self, piece: Piece) -> bool:
        """Whether no line needs a look."""
        text = piece.text
        return not (
            text[0] == "\n"
            or any(mark in text for mark in _NOT_BARE)
            or any(mark in text and re.search(p, text) for mark, p in _MAYBE_NOT_BARE.items())
        )

    def _batches(self, pieces: Iterable[Piece], most: float) -> Iterator[Batch]:
        layout, word = self.layout, self.layout.word
        for blocks, continues in self._blocks(pieces, most):
            words = [[cells[word] for _, _, cells in block.rows] for block in blocks if block.rows]
            if layout.header or self.output == "csv":
                for block in blocks:
                    for _, number, cells in block.rows:
                        self._check_one_line(number, cells[word].strip())
                        if layout.header and any(cells[layout.width :]):
                            raise self.source.error(
                                number,
                                f"found {_size(cells)} cells under {layout.width} headings; add a "
                                "heading, or quote the cell that holds the separator",
                            )
                words = [list(map(one_line, sentence)) for sentence in words]
            yield Batch(words, continues=continues, kept=blocks)

    def writer(self, target: Target) -> Writer | None:
        return (
            TableWriter(self.layout, self.is_bare, target)
            if target.format in ("tsv", "csv")
            else None
        )


def _unescaped(cell: str) -> str:
    return re.sub(r"&\w+;", lambda match: _ENTITIES.get(match[0], match[0]), cell)


def _size(cells: list[str]) -> int:
    return max((i for i, cell in enumerate(cells, 1) if cell), default=0)


def _tree_tagger_sentences(sentence: Sentence) -> Iterator[Sentence]:
    """TreeTagger writes no line between sentences: the tag SENT ends one."""
    ends = [i for i, token in enumerate(sentence[:-2], 1) if token[1] == "SENT"]
    if not ends:
        yield sentence
        return
    for part in map(slice, [0, *ends], [*ends, None]):
        lemmas = sentence.lemmas and sentence.lemmas[part]
        yield Sentence(
            sentence[part], lemmas=lemmas, file=sentence.file, lines=sentence.lines[part]
        )
