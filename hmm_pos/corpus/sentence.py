"""A tagged sentence, with what a corpus says of it beyond its tags."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, InitVar, dataclass, replace
from typing import Any, NamedTuple

TYPO, ABBREVIATION = "Typo=Yes", "Abbr=Yes"  # the features with which UD marks such words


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


@dataclass(eq=False, repr=False, slots=True)
class Sentence(list[tuple[str, ...]]):
    """A list of tokens, each (word, tag) or (word, tag, upos, feats), and what else is known."""

    tokens: InitVar[Iterable[tuple[str, ...]]] = ()
    _: KW_ONLY
    lemmas: Sequence[str] | None = None  # by word, with "" for a missing one
    # By word, whether whitespace follows. In a multiword token, only the last word may have it.
    spaces: Sequence[bool] | None = None
    multiwords: Sequence[MultiwordToken] = ()
    # (position, TYPO or ABBREVIATION), for the words whose features do not say so.
    marks: Sequence[tuple[int, str]] = ()
    starts_paragraph: bool = False  # or a document
    tags_are_xpos: bool = False  # whether the tags come from CoNLL-U's XPOS column
    file: str = ""
    lines: Sequence[int] = ()  # by word, its line in the file

    def __post_init__(self, tokens: Iterable[tuple[str, ...]]) -> None:
        self.extend(tokens)

    def check_lengths(self, number: int) -> None:
        """Refuse a sentence whose tokens were edited. `number` counts from 1, for the message."""
        for name, values in ("lemmas", self.lemmas), ("spaces", self.spaces):
            if values is not None and len(values) != len(self):
                raise ValueError(
                    f"sentence {number:,} has {len(self)} tokens but {len(values)} {name}; "
                    "change them too, or pass list(sentence) to do without them"
                )

    def part(self, start: int, stop: int) -> "Sentence":
        """The words `start:stop` as a sentence."""
        return replace(
            self,
            tokens=self[start:stop],
            lemmas=self.lemmas and self.lemmas[start:stop],
            spaces=self.spaces and self.spaces[start:stop],
            multiwords=[
                token._replace(start=token.start - start, end=token.end - start)
                for token in self.multiwords
                if start <= token.start and token.end <= stop
            ],
            marks=[(i - start, mark) for i, mark in self.marks if start <= i < stop],
            starts_paragraph=self.starts_paragraph and not start,
            lines=self.lines[start:stop],
        )


def place_of(sentence: Any, position: int) -> tuple[str, int | None]:
    """The file and line of a word, or "" and None if they are not known."""
    if isinstance(sentence, Sentence) and len(sentence.lines) == len(sentence):
        return sentence.file, sentence.lines[position]
    return "", None


def in_tags_of(states: Sequence[tuple[str, str, str]], sentences: Any) -> Any:
    """The sentences as a model with these states reads them: without XPOS, if it has none."""
    has_only_upos = all(tag == upos for tag, upos, _ in states)
    is_stream = isinstance(sentences, list | Iterator)
    return map(_without_xpos, sentences) if has_only_upos and is_stream else sentences


def _without_xpos(sentence: Any) -> Any:
    if not (isinstance(sentence, Sentence) and sentence.tags_are_xpos):
        return sentence
    tokens = [(token[0], token[2], *token[2:]) if len(token) > 2 else token for token in sentence]
    return replace(sentence, tokens=tokens, tags_are_xpos=False)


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
