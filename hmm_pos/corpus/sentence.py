"""A tagged sentence, with what a corpus says of it beyond its tags."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from typing import Any, NamedTuple

SLIP, ABBREVIATION = "Typo=Yes", "Abbr=Yes"  # the features with which UD marks such words


class MultiwordToken(NamedTuple):
    """One written token that stands for the words `start:end`, as French "au" for "à le"."""

    start: int
    end: int
    form: str


class WrittenToken(NamedTuple):
    """A token's span in a text, in code points, and its words among those of its sentence."""

    start: int
    end: int
    words: slice
    is_multiword: bool


class Sentence(list[tuple[str, ...]]):
    """A list of tokens, each (word, tag) or (word, tag, upos, feats), that also carries:

    - `lemmas`, by word, with "" for a missing one; None if the corpus has none;
    - `marks`: (position, SLIP or ABBREVIATION) for the words whose own features do not say so;
    - `spaces`, by word: whether whitespace follows it. Inside a multiword token that is False,
      and its last word answers for the token. None if the corpus does not keep its spacing;
    - `multiwords`, in order;
    - `starts_paragraph`: whether the corpus marks a new paragraph or document before it;
    - `tags_are_xpos`: whether its tags come from CoNLL-U's XPOS column, however they are named;
    - `file` and `lines`, by word: where it was read.
    """

    __slots__ = (
        "file",
        "lemmas",
        "lines",
        "marks",
        "multiwords",
        "spaces",
        "starts_paragraph",
        "tags_are_xpos",
    )

    def __init__(
        self,
        tokens: Iterable[tuple[str, ...]] = (),
        *,
        lemmas: Sequence[str] | None = None,
        spaces: Sequence[bool] | None = None,
        multiwords: Sequence[MultiwordToken] = (),
        starts_paragraph: bool = False,
        file: str = "",
        lines: Sequence[int] = (),
    ) -> None:
        super().__init__(tokens)
        self.lemmas, self.spaces, self.multiwords = lemmas, spaces, multiwords
        self.starts_paragraph, self.file, self.lines = starts_paragraph, file, lines
        self.tags_are_xpos = False
        self.marks: Sequence[tuple[int, str]] = ()

    def part(self, start: int, stop: int) -> "Sentence":
        """The words `start:stop` as a sentence of their own."""
        part = Sentence(
            self[start:stop],
            lemmas=self.lemmas and self.lemmas[start:stop],
            spaces=self.spaces and self.spaces[start:stop],
            multiwords=[
                token._replace(start=token.start - start, end=token.end - start)
                for token in self.multiwords
                if start <= token.start and token.end <= stop
            ],
            starts_paragraph=self.starts_paragraph and not start,
            file=self.file,
            lines=self.lines[start:stop],
        )
        part.tags_are_xpos = self.tags_are_xpos
        part.marks = [(i - start, mark) for i, mark in self.marks if start <= i < stop]
        return part


def in_tags_of(states: Sequence[tuple[str, str, str]], sentences: Any) -> Any:
    """The sentences as a model with these states reads them: without XPOS, if it has none."""
    has_only_upos = all(tag == upos for tag, upos, _ in states)
    is_stream = isinstance(sentences, list | Iterator)
    return map(_without_xpos, sentences) if has_only_upos and is_stream else sentences


def _without_xpos(sentence: Any) -> Any:
    if not (isinstance(sentence, Sentence) and sentence.tags_are_xpos):
        return sentence
    simpler = copy(sentence)
    simpler[:] = [(own[0], own[2], *own[2:]) if len(own) > 2 else own for own in sentence]
    simpler.tags_are_xpos = False
    return simpler


def written(sentences: Iterable[Sentence]) -> tuple[str, list[list[WrittenToken]]]:
    """The text of sentences that have their spacing, and each one's tokens in it.

    A blank line stands before a new paragraph.
    """
    parts: list[str] = []
    placed: list[list[WrittenToken]] = []
    at, space = 0, ""
    for sentence in sentences:
        assert sentence.spaces is not None
        multiwords = {token.start: token for token in sentence.multiwords}
        space, i = "\n\n" if sentence.starts_paragraph and at else space, 0
        placed.append([])
        while i < len(sentence):
            _, stop, form = multiwords.get(i) or (i, i + 1, sentence[i][0])
            start, at = at + len(space), at + len(space) + len(form)
            parts += space, form
            placed[-1].append(WrittenToken(start, at, slice(i, stop), i in multiwords))
            space, i = " " * sentence.spaces[stop - 1], stop
    return "".join(parts), placed
