from hmm_pos._util.arrays import Array
from hmm_pos.unknown.guesser import Guesser

def guess_all(guesser: Guesser, words: list[str]) -> Array: ...
def fit_softmax(
    examples: tuple[Array, Array],
    targets: tuple[Array, Array, Array],
    rows: tuple[Array, Array],
    links: Array,
    n_states: int,
    width: int,
    order: Array,
    rate: float,
    l2: float,
    dropout: float,
) -> Array: ...
