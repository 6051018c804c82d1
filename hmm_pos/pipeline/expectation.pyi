from enum import IntEnum

from hmm_pos._util.arrays import Array, Table
from hmm_pos.pipeline.worker import Workers

class Place(IntEnum):
    FIRST = 1
    LAST = 2

def expected_counts(
    workers: Workers,
    sentences: list[list[str]],
    word_ids: dict[str, int],
    order: int,
    strict: bool,
) -> tuple[float, Table, Table]: ...
def emitted(workers: Workers, words: list[str], known_only: bool) -> tuple[Array, Array, Array]: ...
