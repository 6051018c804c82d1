from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from hmm_pos.kernel.words import Words
from hmm_pos.options import Options

_R = TypeVar("_R")

class Decoder(Generic[_R]):
    def __init__(
        self,
        words: Words,
        options: Options,
        lexicon: dict[str, tuple[int, ...]],
        render: Callable[[str, int], _R],
    ) -> None: ...
    def tag(
        self, sentence: Iterable[str], allowed: dict[int, tuple[int, ...]] | None = None
    ) -> list[_R]: ...
    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[_R]]: ...
