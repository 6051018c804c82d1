from hmm_pos._util.arrays import Array

UNCASED: int
LOWER: int
TITLE: int
UPPER: int
MIXED: int
SMALL: int
CAPITAL: int
HIDDEN: int

def describe(words: list[str]) -> tuple[Array, Array, Array, Array, Array, Array]: ...
def not_plain(words: list[str]) -> list[int]: ...
