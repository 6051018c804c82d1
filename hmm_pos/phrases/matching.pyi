from hmm_pos._util.arrays import Array
from hmm_pos.phrases.pattern import Pattern

def longest_matches(pattern: Pattern, terms: Array, stops: Array) -> tuple[Array, Array]: ...
