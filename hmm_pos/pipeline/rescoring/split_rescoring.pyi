from collections.abc import Mapping, Sequence

from hmm_pos.corpus.passages import Passage
from hmm_pos.corpus.states import State
from hmm_pos.pipeline.worker import GapJudge, WorkerPool
from hmm_pos.rescore.rescorer import Rescorer
from hmm_pos.split.scanner import Splitter

ATOMS: tuple[str, ...]
APART: int

class SplitRescorer(GapJudge):
    def __init__(
        self,
        states: Sequence[State],
        classes: Sequence[str],
        sentences: Rescorer,
        tokens: Rescorer | None,
    ) -> None: ...

class GapRecorder(GapJudge):
    atoms: bytearray
    priors: list[float]
    answers: list[bool]
    are_tokens: list[bool]
    def __init__(
        self, states: Sequence[State], classes: Sequence[str], inner_gaps: Mapping[str, float]
    ) -> None: ...
    def read(self, workers: WorkerPool, splitter: Splitter, passage: Passage) -> None: ...
