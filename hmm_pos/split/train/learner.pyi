from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

class SplitLearner:
    weights: Array
    def __init__(
        self, tables: Tables, weights: Array, rate: float, l2: float, damping: float
    ) -> None: ...
    def gap_examples(
        self,
        stretches: list[tuple[str, tuple[str, ...], str, bool, float]],
        stage: int,
        pairs_only: bool,
    ) -> Array: ...
    def fit_gaps(self, examples: Array, order: Array) -> None: ...
    def run_examples(self, runs: list[tuple[str, bool]]) -> Array: ...
    def fit_ends(self, runs: Array, gaps: Array) -> None: ...
