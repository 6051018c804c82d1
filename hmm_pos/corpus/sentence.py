"""A tagged sentence, with what a corpus says of it beyond its tags."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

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
