from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

LONGEST: int
CHECK_BITS: int

class Dictionary:
    def __init__(self, tables: Tables) -> None: ...
    def keys_of(self, forms: list[str]) -> Array: ...
    def lemma_of(self, word: str) -> str: ...

def describe_pairs(
    forms: list[str], lemma_ids: Array, lemmas: list[str], dotless: bool
) -> tuple[Array, Array, Array, Array]: ...
