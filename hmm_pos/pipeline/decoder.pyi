from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

from hmm_pos.pipeline.lemma_lookup import LemmaLookup
from hmm_pos.pipeline.worker import MorphologyTables, WorkerPool

_R = TypeVar("_R")

class Decoder(Generic[_R]):
    def __init__(
        self,
        workers: WorkerPool,
        render: Callable[[str, int, str], _R] | tuple[object, ...],
        morphology: MorphologyTables | None,
        lemmas: LemmaLookup | None,
    ) -> None: ...
    def tag(
        self, sentence: Iterable[str], allowed: dict[int, tuple[int, ...]] | None = None
    ) -> list[_R]: ...
    def tag_sents(self, sentences: Iterable[Iterable[str]]) -> list[list[_R]]: ...
