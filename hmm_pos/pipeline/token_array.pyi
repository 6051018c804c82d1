from collections.abc import Callable, Sized

from hmm_pos.pipeline.worker import WorkerPool
from hmm_pos.split.scanner import Splitter

class Layout:
    kind: type | None
    def __init__(self, kind: type | None, **offsets: int) -> None: ...

class Label:
    state: int
    tag: str
    pos: int
    morph: int
    lemma: str
    def __init__(self, state: int, tag: str, pos: int, morph: int, lemma: str) -> None: ...

class Words:
    def __init__(self, describe: Callable[[int], tuple[str, bool]]) -> None: ...

class TokenArray:
    labelled: bool
    def __init__(self, layout: Layout, owner: Sized, known: Words) -> None: ...
    def sentences(self, workers: WorkerPool, splitter: Splitter, mark: bool) -> list[list[str]]: ...
    def positions(self) -> list[int]: ...
    def write(
        self,
        sentences: list[list[Label]],
        blank: Label,
        number_of: Callable[[str], int],
        lasting: bool,
        overwrite: bool,
        lemmas: bool,
    ) -> None: ...
