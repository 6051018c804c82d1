from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.options import Options

def interleave(lengths: Array, columns: Array) -> Array: ...

class EdgeTables:
    def __init__(self, tables: Tables, options: Options) -> None: ...
