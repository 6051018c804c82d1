from collections.abc import Callable

from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables
from hmm_pos.options import Options
from hmm_pos.unknown.features import SpellingFeatures

ONLY_UNTAGGED: int

def all_traits(features: SpellingFeatures, words: list[str]) -> Array: ...

class WordTables:
    def __init__(
        self, tables: Tables, options: Options, spellings: Callable[[str], tuple[str, ...]] | None
    ) -> None: ...
    def states_of(self, word: str) -> list[int]: ...
