from collections.abc import Sequence

from hmm_pos.rescore.rescorer import Rescorer

SCALE: int

class Templates:
    def __init__(self, templates: Sequence[str], atoms: Sequence[str]) -> None: ...

class Scorer:
    def __init__(self, rescorer: Rescorer, atoms: Sequence[str]) -> None: ...
