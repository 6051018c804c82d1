from hmm_pos.corpus.passages import Passage
from hmm_pos.pipeline.rescoring.state_atoms import SearchedState
from hmm_pos.pipeline.worker import BaseSplitRescorer, WorkerPool
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.split.scanner import Splitter

ATOMS: tuple[str, ...]
APART: int

class SplitRescorer(BaseSplitRescorer):
    def __init__(
        self, searched: list[SearchedState], sentences: Rescorer, tokens: Rescorer | None
    ) -> None: ...

class GapRecorder(BaseSplitRescorer):
    atoms: bytearray
    gaps: list[tuple[float, bool, bool]]
    def __init__(self, searched: list[SearchedState], inner_gaps: dict[str, float]) -> None: ...
    def read(self, workers: WorkerPool, splitter: Splitter, passage: Passage) -> None: ...
