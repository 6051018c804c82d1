from hmm_pos.options import Options
from hmm_pos.tag.emissions.candidates import StateSets
from hmm_pos.tag.emissions.word_tables import WordTables

class TaggingTables:
    def __init__(
        self,
        words: WordTables,
        groups: tuple[int, ...],
        lexicon: StateSets | None,
        options: Options,
        rescorer: BaseTagRescorer | None,
    ) -> None: ...

class MorphologyTables:
    def __init__(
        self, words: WordTables, groups: list[list[int]], rescorer: BaseTagRescorer | None
    ) -> None: ...

class WorkerPool:
    def __init__(self, tagging: TaggingTables) -> None: ...

class BaseSplitRescorer: ...
class BaseTagRescorer: ...
