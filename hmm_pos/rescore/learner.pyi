from hmm_pos._util.arrays import Array
from hmm_pos.rescore.scorer import Templates
from hmm_pos.rescore.train import Examples, Fitting

class RescorerLearner:
    def __init__(self, templates: Templates, weights: Array, fitting: Fitting) -> None: ...
    def fit(self, examples: Examples, order: Array) -> None: ...
