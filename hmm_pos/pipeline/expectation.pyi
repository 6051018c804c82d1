from enum import IntEnum

from hmm_pos._util.arrays import Array, CountTable
from hmm_pos.pipeline.worker import WorkerPool

class SentencePosition(IntEnum):
    FIRST = 1
    LAST = 2

def expected_counts(
    workers: WorkerPool,
    sentences: list[list[str]],
    word_ids: dict[str, int],
    strict: bool,
) -> tuple[float, CountTable, CountTable]: ...
def emission_masses(
    workers: WorkerPool, words: list[str], known_only: bool
) -> tuple[Array, Array, Array]: ...
