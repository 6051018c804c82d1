from collections.abc import Sequence

from hmm_pos.kernel.lookup import StateSets
from hmm_pos.kernel.words import Words
from hmm_pos.options import Options

class Engine:
    def __init__(
        self,
        words: Words,
        fine_words: Words | None,
        groups: list[Sequence[int]],
        lexicon: StateSets | None,
        options: Options,
    ) -> None: ...

class Workers:
    def __init__(self, engine: Engine) -> None: ...
