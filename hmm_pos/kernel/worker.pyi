from hmm_pos.kernel.lookup import StateSets
from hmm_pos.kernel.words import Words
from hmm_pos.options import Options

class Engine:
    def __init__(
        self, words: Words, groups: tuple[int, ...], lexicon: StateSets | None, options: Options
    ) -> None: ...

class Refinement:
    def __init__(self, words: Words, groups: list[list[int]]) -> None: ...

class Workers:
    def __init__(self, engine: Engine) -> None: ...
