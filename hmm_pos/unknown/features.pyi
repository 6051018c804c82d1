from hmm_pos._util.arrays import Array
from hmm_pos._util.tables import Tables

ENDINGS: int
ENDINGS_BY_CAPITAL: int
ENDINGS_BY_HYPHEN: int
SPELLING: int
MORPHEMES: int
MAX_ENDING: int
MAX_EXTENSIONS: int

class SpellingFeatures:
    def __init__(self, tables: Tables) -> None: ...
    def extract_all(self, words: list[str], caseless: bool) -> tuple[Array, Array]: ...
