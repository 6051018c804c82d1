"""What readers and writers exchange: a file becomes batches, and tagged batches become bytes."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from hmm_pos.corpus.sentence import Sentence
from hmm_pos.formats.core.source import Source

if TYPE_CHECKING:
    from hmm_pos.annotation.table import Part
    from hmm_pos.formats.core.grid import ByteGrid
    from hmm_pos.formats.markup.text import TextRuns
    from hmm_pos.formats.table.line_parser import Line
    from hmm_pos.phrases.finder import PhraseFinder

MAX_SENTENCE = 50_000  # tokens; a file with no sentence breaks is read in parts this long
_BATCH_WORDS = 8192  # enough to make the cost of a call to the tagger negligible
T = TypeVar("T")
# What a file has: raw "texts", and not words; "records", so that its batches have `ids`; a column
# or field of "ids" for those; "string ids", which are not numbers.
InputTraits = frozenset[Literal["texts", "records", "ids", "string ids"]]


@dataclass(frozen=True)
class ReadOptions:
    """What the user has said about a file. A column is a heading, or a number from 1."""

    format: str | None = None
    column: str | int | None = None  # the column of tags
    word_column: str | int | None = None
    text_column: str | None = None
    id_column: str | None = None
    lines: bool = False  # each line of raw text is one sentence
    tagging: bool = False  # the file is read for its words, and need not have tags
    select: tuple[str, ...] = ()  # the elements of HTML or XML to read; all, if empty


class Batch(NamedTuple):
    """Some input to tag: sentences of `words`, or else raw `texts` in UTF-8."""

    words: Iterable[list[str]] = ()
    texts: Sequence[bytes] = ()
    ids: Sequence[Any] | None = None  # for each sentence or text, the id of its record
    continues: bool = False  # the last sentence goes on in the next batch
    doc: int = 0  # the number of the batch's first record, or else of its file
    start: int = 0  # where the batch's text starts in the file's text, in code points
    runs: "TextRuns | None" = None  # if the file has markup: where its text stands in it
    source: str = ""  # the file's name
    # What surrounds the words, for a writer that gives it back. A reader fills one of these.
    grid: "ByteGrid | None" = None  # the lines of CoNLL-U, or of a simple table
    lines: "Sequence[Line]" = ()  # the lines of any other table, or of one that is read in full
    records: Sequence[dict[str, Any] | None] = ()  # of JSON; None for a bad one
    marks: Sequence[tuple[int, str]] = ()  # each tag, after its offset in a text read in full


@dataclass(frozen=True)
class Target:
    """What a writer is told of the output and of the model."""

    format: str
    layers: Collection[str] = ("tag",)  # the annotator's columns that the model can fill
    tags: Collection[str] = ()
    conllu_column: str = "xpos"  # where the tags belong: xpos, upos or upos+feats
    force: bool = False  # old tags and lemmas are replaced
    only_copy: bool = False  # the output replaces the input, so a writer may lose nothing of it
    chosen: tuple[str, ...] | None = None  # the columns that the user has asked for
    names_sources: bool = False  # several inputs share the output, so it names each word's file
    inputs: InputTraits = frozenset()  # the traits of all the inputs together
    adds_columns: bool = True  # a table or a record of words is copied, with our columns added
    keeps_tags: bool = False  # the input's tags are used, and only lemmas are predicted
    phrases: "PhraseFinder | None" = None  # if given, the output has phrases and not words
    counts_phrases: bool = False

    def having(self, columns: Iterable[str]) -> tuple[str, ...]:
        """Those of the columns that the model can fill."""
        return tuple(name for name in columns if name in self.layers)

    def columns(self, usual: Iterable[str]) -> tuple[str, ...]:
        """The user's columns, or else those of a format's `usual` ones that can be filled."""
        if self.chosen is not None:
            return self.chosen
        shown = {"source": self.names_sources, "id": "records" in self.inputs}
        return tuple(name for name in usual if shown.get(name, name in self.layers))


class Writer:
    """Turns tagged batches, in their order, into bytes. Only an `Adder` gets empty sentences."""

    # The annotator's columns that are written. Only raw text has start, end and flags.
    columns: tuple[str, ...] = ()
    copies_input = False  # the output has each non-blank line of the input, with its cells
    needs_full_input = False  # the batches must be read `in_full`
    in_element = False  # the file's output is to stand in <text source="...">

    def needs(self, batch: Batch) -> tuple[str, ...]:
        """The annotator's columns that are needed to write this batch."""
        return self.columns

    def __call__(self, batch: Batch, tagged: "Part") -> bytes:
        raise NotImplementedError

    def end(self, last: bool) -> bytes:
        """The bytes that follow a file's last batch. `last` says that no other file follows."""
        return b""


class Adder(Writer):
    """A writer that adds columns to its input, except for those that the input has already."""

    present: Collection[str] = ()  # our columns that the input has already, cell for cell
    may_be_present = False  # the input has columns that could be ours, so `equals` is of use
    copies_input = True

    def equals(self, batch: Batch, tagged: "Part") -> set[tuple[str, object]]:
        """Pairs of our column and the input's that are the same in this batch."""
        raise NotImplementedError


class Reader:
    """A file whose layout has been decided. It is read once, by `sentences` or by `batches`."""

    output = "slash"  # the output format that is most like the file's
    traits: InputTraits = frozenset()

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self.source, self.options = source, options

    def sentences(self) -> Iterator[Sentence]:
        """The tagged sentences."""
        raise self.source.error(None, "this file has no tags; give a tagged corpus")

    def batches(self, in_full: bool = False) -> Iterator[Batch]:
        """The words or texts to tag, as soon as they have arrived.

        `in_full` is slower, and keeps each tag of a marked-up text and each cell of a table.
        """
        sentences = ([token[0] for token in sentence] for sentence in self.sentences())
        least = _BATCH_WORDS if self.source.is_file else 0  # a pipe's writer may be waiting
        return map(Batch, in_groups(sentences, len, least))


def in_groups(items: Iterable[T], size_of: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """The items in groups, each of which ends once its items' sizes add up to `least`."""
    group, size = [], 0
    for item in items:
        group.append(item)
        if (size := size + size_of(item)) >= least:
            yield group
            group, size = [], 0
    if group:
        yield group


def one_line(value: object) -> str:
    """A word or an id, for a format in which tabs and newlines have a meaning."""
    text = "" if value is None else str(value)
    return text.replace("\t", " ").replace("\r\n", " ").replace("\n", " ").replace("\r", " ")


def each_on_one_line(words: list[str]) -> list[str]:
    """The words after `one_line`. Few need it, so they are first tested together."""
    joined = "".join(words)
    return words if one_line(joined) == joined else list(map(one_line, words))


class WouldLoseError(ValueError):
    """Writing the output would lose something of the file that it replaces."""


def lemmas_of(
    sentence: Sentence, cells: Sequence[str], missing: Collection[str]
) -> list[str] | None:
    """The lemmas, with "" for a mark that stands for none. None if no word has a lemma."""
    if not any(mark in cells for mark in missing):
        return list(cells)
    if all(cell in missing for cell in cells):
        return None
    pairs = zip(sentence, cells, strict=True)
    return ["" if cell in missing and cell != token[0] else cell for token, cell in pairs]


def in_parts(sentence: Sentence) -> Iterator[Sentence]:
    """The sentence, unless it is empty; in parts, if it is overlong."""
    if 0 < len(sentence) <= MAX_SENTENCE:
        yield sentence
        return
    for start in range(0, len(sentence), MAX_SENTENCE):
        yield sentence.part(start, start + MAX_SENTENCE)
