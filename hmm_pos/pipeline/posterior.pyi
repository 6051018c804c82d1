from collections.abc import Iterable
from typing import TypeVar

from hmm_pos._util.arrays import Array
from hmm_pos.pipeline.lemma_lookup import LemmaLookup
from hmm_pos.pipeline.worker import MorphologyTables, WorkerPool

_T = TypeVar("_T")
_Labels = list[tuple[str, str, str]]

class Posterior:
    @property
    def log_total(self) -> float: ...
    def __init__(
        self,
        workers: WorkerPool,
        morphology: MorphologyTables | None,
        sentence: Iterable[str],
        allowed: dict[int, tuple[int, ...]] | None = None,
        exact: bool = False,
        narrow: bool = False,
    ) -> None: ...
    def states(self) -> list[int]: ...
    def tokens(
        self,
        token_type: type[_T],
        words: list[str],
        labels: _Labels,
        classes: list[str] | None,
        lookup: LemmaLookup | None,
    ) -> list[_T]: ...
    def best_sequences(self, n: int, labels: _Labels) -> list[tuple[list[str], float]]: ...
    def edges(self, i: int, order: int) -> tuple[list[int], int, Array]: ...
    def terms(self) -> list[tuple[float, float, float, float]]: ...
