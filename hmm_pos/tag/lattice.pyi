from hmm_pos._util.tables import Tables
from hmm_pos.options import Options

class EdgeTables:
    def __init__(self, tables: Tables, options: Options) -> None: ...
