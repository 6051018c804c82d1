from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.options import Options

class Guesser:
    def __init__(self, tables: Tables, options: Options) -> None: ...
    def choose_all(
        self, words: list[str], caseless: bool, starts: Array, states: Array, counts: Array
    ) -> tuple[Array, Array, Array]: ...
