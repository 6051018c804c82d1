from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.rescore.train import Fitting

def fit(tables: Tables, examples: list[tuple[str, int, bool, str]], fitting: Fitting) -> Array: ...
