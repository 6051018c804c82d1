from collections.abc import Sequence

from hmm_pos.rescore.rescorer import Rescorer

SCALE: int
N_LABELS: int
BLOCK: int

class Templates:
    def __init__(self, templates: Sequence[str], atoms: Sequence[str], n_weights: int) -> None: ...

class Scorer:
    def __init__(self, rescorer: Rescorer, atoms: Sequence[str]) -> None: ...
