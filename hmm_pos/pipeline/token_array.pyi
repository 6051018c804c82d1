from collections.abc import Callable, Mapping

from hmm_pos._util.arrays import Array
from hmm_pos.pipeline.worker import WorkerPool
from hmm_pos.split.scanner import Splitter

class Label:
    state: int
    tag: str
    pos: int
    morph: int
    lemma: str
    def __init__(self, state: int, tag: str, pos: int, morph: int, lemma: str) -> None: ...

class TokenArray:
    array: Array
    labelled: bool
    has_boundaries: bool
    def __init__(self, array: Array, known: Mapping[int, tuple[str, bool]]) -> None: ...
    @staticmethod
    def of_sentence(tokens: list[str]) -> TokenArray: ...
    def sentences(
        self, workers: WorkerPool, splitter: Splitter, mark: bool, cut: bool
    ) -> list[list[str]]: ...
    def places(self) -> list[list[tuple[int, int]]]: ...
    def write(
        self,
        sentences: list[list[Label]],
        blank: Label,
        id_of: Callable[[str], int],
        keep_ids: bool,
        overwrite: bool,
        lemmas: bool,
    ) -> None: ...
