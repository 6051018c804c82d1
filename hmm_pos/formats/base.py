"""What readers and writers exchange: a file becomes batches, and tagged batches become text."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from hmm_pos.formats.source import Source
from hmm_pos.model.sentence import Sentence

MAX_SENTENCE = 50_000  # tokens; a file with no sentence breaks is read in parts this long


@dataclass(frozen=True)
class Choices:
    """What the user has said about a file. A column is a heading, or a number from 1."""

    format: str | None = None
    column: str | int | None = None  # of the tags
    word_column: str | int | None = None
    text_column: str | None = None
    id_column: str | None = None
    lines: bool = False  # each line of raw text is one sentence
    tagging: bool = False  # the file is read for its words, and need not have tags


class Batch(NamedTuple):
    """Some input to tag: sentences of `words`, or else raw `texts`."""

    words: Sequence[list[str]] = ()
    texts: Sequence[str] = ()
    ids: Sequence[Any] | None = None  # of the record that each sentence or text came from
    continues: bool = False  # the last sentence goes on in the next batch
    kept: Any = None  # all that surrounds the words, for the same format's writer


class Tagged(NamedTuple):
    """A batch's result, by sentence. What the model lacks, or no one asked for, is None."""

    words: Sequence[list[str]]
    tags: Sequence[list[str]]
    upos: Sequence[list[str]] | None = None
    feats: Sequence[list[str]] | None = None
    probabilities: Sequence[list[float]] | None = None
    spaces: Sequence[list[bool]] | None = None  # of raw text: whether space follows each word
    texts: Sequence[int] | None = None  # of raw text: which of the batch's texts it is from

    def cells(self) -> dict[str, Sequence[list[str]]]:
        """The columns that follow the word in a table, by heading."""
        columns = {"tag": self.tags}
        if self.probabilities is not None:
            columns["probability"] = [[f"{p:.4f}" for p in row] for row in self.probabilities]
        return columns

    def ids(self, batch: Batch) -> Sequence[Any] | None:
        """Each sentence's record."""
        if batch.ids is None or self.texts is None:
            return batch.ids
        return [batch.ids[i] for i in self.texts]


@dataclass(frozen=True)
class Target:
    """What a writer is told of the output and of the model."""

    format: str
    headings: tuple[str, ...] = ("tag",)  # of `Tagged.cells`
    tags: Collection[str] = ()
    conllu_column: str = "xpos"  # where the tags belong: xpos, upos or upos+feats
    force: bool = False  # an old column of tags is replaced


class Writer:
    """Turns tagged batches, in their order, into text."""

    layers = False  # whether it writes UPOS and features

    @property
    def only_copies(self) -> bool:
        """Whether it has no use for tags, as its input has them all."""
        return False

    def __call__(self, batch: Batch, tagged: Tagged) -> str:
        raise NotImplementedError

    def joiner(self, batch: Batch) -> str | None:
        """What to put between a word and its tag, if `joined` can write this batch."""
        return None

    def joined(self, batch: Batch, tokens: Sequence[list[str]]) -> str:
        """The fast way for plain output, from sentences of words already joined to their tags."""
        raise NotImplementedError

    def end(self, last: bool) -> str:
        """What follows its last batch. `last` says that no other file follows."""
        return ""


class Adder(Writer):
    """A writer that adds columns to its input, except for those that the input has already."""

    present: Collection[str] = ()  # our columns that are there, cell for cell
    may_be_present = False

    def equals(self, batch: Batch, tagged: Tagged) -> set[tuple[str, object]]:
        """Pairs of our column and the input's that are the same in this batch."""
        raise NotImplementedError


class Reader:
    """A file whose layout has been decided. It is read once, by `sentences` or by `batches`."""

    output = "slash"  # the output format that is most like it
    is_raw = False  # its batches have texts
    has_ids = False  # and ids
    only_words = False  # it holds nothing that any output format would lose

    def __init__(self, source: Source, choices: Choices) -> None:
        self.source, self.choices = source, choices

    def sentences(self) -> Iterator[Sentence]:
        """The tagged sentences."""
        raise NotImplementedError

    def batches(self) -> Iterator[Batch]:
        """What there is to tag, as soon as it has arrived."""
        return (Batch([[token[0] for token in sentence]]) for sentence in self.sentences())

    def writer(self, target: Target) -> Writer | None:
        """The writer that puts the tags back into this file, if the output format allows it."""
        return None


def one_line(value: object) -> str:
    """A word or an id, for a format in which tabs and newlines have a meaning."""
    return str(value).replace("\t", " ").replace("\n", " ")


def lemmas_of(
    sentence: Sentence, cells: Sequence[str], missing: Collection[str]
) -> list[str] | None:
    """The lemmas, with "" for a mark that stands for none. None if all are such."""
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
        part = slice(start, start + MAX_SENTENCE)
        yield Sentence(
            sentence[part],
            lemmas=sentence.lemmas and sentence.lemmas[part],
            spaces=sentence.spaces and sentence.spaces[part],
            multiwords=[
                token._replace(start=token.start - start, end=token.end - start)
                for token in sentence.multiwords
                if start <= token.start and token.end <= part.stop
            ],
            file=sentence.file,
            lines=sentence.lines[part],
            starts_paragraph=sentence.starts_paragraph and not start,
        )
