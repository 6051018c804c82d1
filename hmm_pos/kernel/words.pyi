from collections.abc import Callable

from hmm_pos._util.arrays import Array
from hmm_pos.kernel.features import Features
from hmm_pos.model.tables import Tables
from hmm_pos.options import Options

def all_traits(features: Features, words: list[str]) -> Array: ...

class Words:
    def __init__(
        self, tables: Tables, options: Options, spellings: Callable[[str], tuple[str, ...]] | None
    ) -> None: ...
    def states_of(self, word: str) -> list[int]: ...
