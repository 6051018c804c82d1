from collections.abc import Mapping, Sequence

from hmm_pos.corpus.states import State
from hmm_pos.lemmatize.lemmatizer import Lemmatizer

class LemmaLookup:
    def __init__(
        self,
        lemmatizer: Lemmatizer | None,
        listed: Mapping[str, Mapping[str, str]],
        states: Sequence[State],
        auxiliaries: Sequence[tuple[str, int, str, list[int]]],
    ) -> None: ...
