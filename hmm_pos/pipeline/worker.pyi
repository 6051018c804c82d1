from hmm_pos.options import Options
from hmm_pos.tag.emissions.candidates import StateSets
from hmm_pos.tag.emissions.word_tables import Words

class Engine:
    def __init__(
        self, words: Words, groups: tuple[int, ...], lexicon: StateSets | None, options: Options
    ) -> None: ...

class Refinement:
    def __init__(self, words: Words, groups: list[list[int]]) -> None: ...

class Workers:
    def __init__(self, engine: Engine) -> None: ...
