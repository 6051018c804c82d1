from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

def fit(
    tables: Tables, examples: list[tuple[str, int, bool, str]], passes: int, rate: float, l2: float
) -> Array: ...
