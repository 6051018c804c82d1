from collections.abc import Sequence

from hmm_pos._util.arrays import Array
from hmm_pos.rescore.train import Decisions, Fitting

class RescorerLearner:
    weights: Array
    def __init__(
        self, templates: Sequence[str], atoms: Sequence[str], weights: Array, fitting: Fitting
    ) -> None: ...
    def fit(self, examples: Decisions, order: Array) -> None: ...
    def contributions(self, examples: Decisions) -> Array: ...
