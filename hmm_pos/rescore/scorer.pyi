from collections.abc import Sequence

from hmm_pos.rescore.rescorer import Rescorer

SCALE: int
N_LABELS: int
BLOCK: int

class Scorer:
    def __init__(self, rescorer: Rescorer, atoms: Sequence[str]) -> None: ...
