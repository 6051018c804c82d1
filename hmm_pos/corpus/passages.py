"""A bounded sample of a corpus's passages, for rescorers to learn from. It is never saved.

A passage is some consecutive sentences. Where passages end, and which are kept, both depend on a
hash of their words, so the samples of two parts of a corpus merge into a sample of the whole.
"""

import marshal
import zlib
from collections.abc import Iterable
from copy import copy
from typing import Any, NamedTuple

from hmm_pos.corpus.sentence import MultiwordToken, Sentence, written

MOST_TOKENS = 400_000  # the most tokens in a sample
_USUAL_SENTENCES, _MOST_PASSAGE_TOKENS = 16, 2000  # the usual and the greatest size of a passage


class Passage(NamedTuple):
    """Text, and the offsets at which its sentences and its multiword tokens start."""

    text: str
    starts: list[int]
    multiword_starts: set[int] | None = None  # None if only the sentences are known

    @classmethod
    def of(cls, sentences: Iterable[Sentence]) -> "Passage":
        text, placed = written(sentences)
        multiwords = {token.start for tokens in placed for token in tokens if token.is_multiword}
        return cls(text, [tokens[0].start for tokens in placed], multiwords)


class PackedPassage(NamedTuple):
    """A passage, compressed. As Python objects, it would take twenty times the memory."""

    content: bytes
    n_tokens: int
    repeats: int  # how often the corpus has it

    def sentences(self) -> list[Sentence]:
        return [
            Sentence(
                tokens,
                lemmas=lemmas,
                spaces=spaces,
                multiwords=[MultiwordToken(*token) for token in multiwords],
                starts_paragraph=starts_paragraph,
            )
            for tokens, lemmas, spaces, multiwords, starts_paragraph in marshal.loads(
                zlib.decompress(self.content)
            )
        ]


Sample = dict[int, PackedPassage]  # by hash, from the lowest


def merged(passages: Iterable[tuple[int, PackedPassage]], n_reserved: int = 0) -> Sample:
    """The passages with the lowest hashes, as many as a sample holds beside other tokens."""
    sample: Sample = {}
    n_tokens = 0
    for key, passage in sorted(passages):
        if key in sample:
            sample[key] = sample[key]._replace(repeats=sample[key].repeats + passage.repeats)
        elif n_tokens < MOST_TOKENS - n_reserved:
            sample[key], n_tokens = passage, n_tokens + passage.n_tokens
    return sample


class PassageSampler:
    """Takes a corpus's sentences in order. In one passage, all have their spacing or none has."""

    def __init__(self) -> None:
        self._kept: list[tuple[int, PackedPassage]] = []
        self._n_kept_tokens, self._highest_key = 0, 1 << 64
        self._open: list[Sentence] = []  # the sentences of the passage at hand
        self._n_tokens = self._checksum = 0

    def add(self, tokens: list[Any]) -> None:
        sentence = copy(tokens) if isinstance(tokens, Sentence) else Sentence(tokens)
        if self._open and (self._open[0].spaces is None) != (sentence.spaces is None):
            self._end_passage()
        crc = zlib.crc32(" ".join([token[0] for token in tokens]).encode("utf-8", "surrogatepass"))
        self._open.append(sentence)
        self._n_tokens += len(tokens)
        self._checksum = (self._checksum + crc + 1) * 0x9E3779B97F4A7C15 % (1 << 64)
        if crc % _USUAL_SENTENCES == 0 or self._n_tokens >= _MOST_PASSAGE_TOKENS:
            self._end_passage()

    def sample(self) -> Sample:
        self._end_passage()
        return merged(self._kept)

    def _end_passage(self) -> None:
        if self._open and self._checksum <= self._highest_key:
            content = zlib.compress(marshal.dumps(list(map(_as_plain_data, self._open)), 2), 1)
            self._kept.append((self._checksum, PackedPassage(content, self._n_tokens, 1)))
            self._n_kept_tokens += self._n_tokens
        self._open, self._n_tokens, self._checksum = [], 0, 0
        if self._n_kept_tokens > 2 * MOST_TOKENS:
            self._kept = list(merged(self._kept).items())
            self._n_kept_tokens = sum(passage.n_tokens for _, passage in self._kept)
            if self._n_kept_tokens >= MOST_TOKENS:
                self._highest_key = self._kept[-1][0]


def _as_plain_data(sentence: Sentence) -> tuple[object, ...]:
    """What `PackedPassage` unpacks. `marshal` takes no subclass, such as NumPy's `str_`."""
    return (
        [tuple([None if field is None else str(field) for field in token]) for token in sentence],
        sentence.lemmas and list(map(str, sentence.lemmas)),
        None if sentence.spaces is None else list(map(bool, sentence.spaces)),
        [(int(start), int(end), str(form)) for start, end, form in sentence.multiwords],
        bool(sentence.starts_paragraph),
    )
