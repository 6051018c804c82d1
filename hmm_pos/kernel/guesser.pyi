from hmm_pos.arrays import Array
from hmm_pos.options import Options
from hmm_pos.tables import Tables

class Guesser:
    def __init__(self, tables: Tables, options: Options) -> None: ...
    def choose_all(
        self, words: list[str], caseless: bool, starts: Array, states: Array, counts: Array
    ) -> tuple[Array, Array, Array]: ...
