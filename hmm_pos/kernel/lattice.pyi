from hmm_pos.options import Options
from hmm_pos.tables import Tables

class Transitions:
    def __init__(self, tables: Tables, options: Options) -> None: ...

class Lattice:
    def __init__(self, transitions: Transitions) -> None: ...
